#include "kernels/photoacoustic/backproject_math.h"
#include "kernels/runtime/parallel.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels {
namespace {

// A patch of pixels reads a short piece of each trace, which stays in the first-level cache.
constexpr int mostPixels = 1024, mostLayers = 8;

template <class T>
using PerPixel = std::array<T, mostPixels>;

struct Patch {
  int count = 0;
  PerPixel<float> x, y, z, fraction, weight;
  PerPixel<int> sample;
  PerPixel<Aperture> aperture;
};

template <bool plain>
struct LayerSums {
  PerPixel<std::conditional_t<plain, float, Sums>> of{};
};

template <bool interpolates, bool plain>
DIPTYCH_VECTORISED void sumPatch(const Backprojection& work, Patch& __restrict patch, int firstLayer, int layers,
                                 LayerSums<plain>* __restrict sums) {
  const BackprojectParameters given = work.parameters;
  const int length = work.signals.front().box.size(0), count = patch.count;
  for (int d = 0; d < std::ssize(work.detectors); ++d) {
    const Detector detector = work.detectors[d];
    int first = length, last = 0;
    for (int i = 0; i < count; ++i) {
      const Delay delay = delayOf({patch.x[i], patch.y[i], patch.z[i]}, detector, given.firstSampleDelay, length);
      patch.sample[i] = delay.sample;
      if constexpr (interpolates) patch.fraction[i] = delay.fraction;
      first = smaller(first, delay.sample);
      last = larger(last, delay.sample);
    }
    if (given.hasAperture) {
      for (int i = 0; i < count; ++i) patch.weight[i] = patch.aperture[i].weightOf(detector, given.apodization);
    }
    for (int layer = 0; layer < layers; ++layer) {
      const View& signals = work.signals[firstLayer + layer];
      const float* __restrict trace = signals.as<float>() + d * signals.rowPitch;
      auto& __restrict sum = sums[layer].of;
      const auto addAll = [&](auto mayLeave) {
        for (int i = 0; i < count; ++i) {
          const float value = sampleOf<interpolates, mayLeave()>(trace, length, {patch.sample[i], patch.fraction[i]});
          if constexpr (plain) {
            sum[i] += value;
          } else {
            sum[i].template add<false>(value * patch.weight[i]);
          }
        }
      };
      first >= 0 && last + 1 < length ? addAll(std::false_type{}) : addAll(std::true_type{});
    }
  }
}

template <class Visit>
void forEachPixel(const Box& box, const Visit& visit) {
  int i = 0;
  for (int z = box.begin[2]; z < box.end[2]; ++z) {
    for (int y = box.begin[1]; y < box.end[1]; ++y) {
      for (int x = box.begin[0]; x < box.end[0]; ++x) visit(i++, x, y, z);
    }
  }
}

template <bool interpolates, bool plain>
void backprojectBox(const Backprojection& work, const Box& box) {
  const BackprojectParameters& given = work.parameters;
  const int detectors = work.detectors.size();
  const auto patch = std::make_unique<Patch>();
  patch->count = box.cells();
  patch->weight.fill(1);
  forEachPixel(box, [&](int i, int x, int y, int z) {
    const Float3 pixel = pixelAt(given, x, y, z);
    patch->x[i] = pixel[0];
    patch->y[i] = pixel[1];
    patch->z[i] = pixel[2];
    if (given.hasAperture) patch->aperture[i] = Aperture(given, pixel, work.detectors.data(), detectors);
  });

  for (int first = 0; first < std::ssize(work.images); first += mostLayers) {
    std::vector<LayerSums<plain>> sums(smaller<int>(mostLayers, work.images.size() - first));
    sumPatch<interpolates, plain>(work, *patch, first, sums.size(), sums.data());
    for (std::size_t layer = 0; layer < sums.size(); ++layer) {
      const View& image = work.images[first + layer];
      forEachPixel(box, [&](int i, int x, int y, int z) {
        const int inUse = given.hasAperture ? patch->aperture[i].count : detectors;
        image.as<float>()[image.offset(x, y, z)] = Sums{sums[layer].of[i]}.result(given, inUse);
      });
    }
  }
}

}  // namespace

void backproject(Stream& stream, const Backprojection& work) {
  if (work.images.empty() || work.images.front().box.cells() == 0) return;
  if (stream.isGpu()) return backprojectOnGpu(stream, work);
  const Box& box = work.images.front().box;
  const Tiling patches(box, compactShape(box, mostPixels));
  withVariant(work.parameters, [&](auto interpolates, auto plain) {
    parallelFor(patches.bricks(), 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t i = first; i < last; ++i) {
        backprojectBox<decltype(interpolates)::value, decltype(plain)::value>(work, patches.brick(i));
      }
    });
  });
}

}  // namespace diptych::kernels

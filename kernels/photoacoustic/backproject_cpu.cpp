#include "kernels/photoacoustic/backproject_math.h"
#include "kernels/runtime/parallel.h"
#include "kernels/runtime/run.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels {
namespace {

// A patch of pixels reads a short piece of each trace, which stays in the first-level cache.
constexpr int mostPixels = 1024, mostLayers = 8;
// A sum stays in a register for this many of its terms.
constexpr int detectorsTogether = 4;

template <class T>
using PerPixel = std::array<T, mostPixels>;

struct Delays {
  PerPixel<int> sample;
  PerPixel<float> fraction, weight;
};

struct Patch {
  int count = 0;
  PerPixel<float> x, y, z;
  PerPixel<Aperture> aperture;
  std::array<Delays, detectorsTogether> delays;
};

template <bool plain>
struct LayerSums {
  PerPixel<std::conditional_t<plain, float, Sums>> of{};
};

/// Returns false if some delay reaches beyond the trace.
template <bool interpolates, detail::Couplant::Surface surface>
bool findDelays(const Patch& __restrict patch, const Detector detector, const BackprojectParameters& given, int length,
                Delays& __restrict delays) {
  unsigned last = 0;
  const detail::Couplant couplant = given.couplant;
  for (int i = 0; i < patch.count; ++i) {
    const Delay delay =
        delayOf<surface>({patch.x[i], patch.y[i], patch.z[i]}, detector, given.firstSampleDelay, length, couplant);
    delays.sample[i] = delay.sample;
    if constexpr (interpolates) delays.fraction[i] = delay.fraction;
    last = larger<unsigned>(last, delay.sample);
  }
  if (given.hasAperture) {
    for (int i = 0; i < patch.count; ++i) delays.weight[i] = patch.aperture[i].weightOf(detector, given.apodization);
  }
  return last < length - 1U;
}

template <bool interpolates, bool plain, int detectors, bool mayLeave>
void addDetectors(const Patch& __restrict patch, const Delays* __restrict delays, const View& signals, int first,
                  LayerSums<plain>& __restrict sums) {
  const float* __restrict traces = signals.as<float>() + first * signals.rowPitch;
  const int length = signals.box.size(0);
  const std::int64_t pitch = signals.rowPitch;
  for (int i = 0; i < patch.count; ++i) {
    auto sum = sums.of[i];
    repeat<detectors>([&](int d) {
      const float value =
          sampleOf<interpolates, mayLeave>(traces + d * pitch, length, {delays[d].sample[i], delays[d].fraction[i]});
      if constexpr (plain) {
        sum += value;
      } else {
        sum.template add<false>(value * delays[d].weight[i]);
      }
    });
    sums.of[i] = sum;
  }
}

template <bool interpolates, bool plain>
DIPTYCH_VECTORISED void sumPatch(const Backprojection& work, Patch& patch, int firstLayer, int layers,
                                 LayerSums<plain>* sums) {
  const BackprojectParameters given = work.parameters;
  const int length = work.signals.front().box.size(0), detectors = work.detectors.size();
  for (int first = 0; first < detectors; first += detectorsTogether) {
    const int count = smaller(detectorsTogether, detectors - first);
    bool together = count == detectorsTogether;
    for (int d = 0; d < count; ++d) {
      together &= detail::withSurface(given.couplant, [&](auto surface) {
        return findDelays<interpolates, decltype(surface)::value>(patch, work.detectors[first + d], given, length,
                                                                  patch.delays[d]);
      });
    }
    for (int layer = 0; layer < layers; ++layer) {
      const View& signals = work.signals[firstLayer + layer];
      if (together) {
        addDetectors<interpolates, plain, detectorsTogether, false>(patch, patch.delays.data(), signals, first,
                                                                    sums[layer]);
        continue;
      }
      for (int d = 0; d < count; ++d) {
        addDetectors<interpolates, plain, 1, true>(patch, &patch.delays[d], signals, first + d, sums[layer]);
      }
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
  for (Delays& delays : patch->delays) delays.weight.fill(1);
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

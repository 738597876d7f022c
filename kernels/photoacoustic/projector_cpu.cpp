// Neither the scattering nor the gathering vectorises across pixels. So a cell holds the two samples around a delay for
// all layers, and each term is one load, product and sum of such a cell.
#include <algorithm>
#include <numeric>

#include "kernels/photoacoustic/projector_math.h"
#include "kernels/runtime/parallel.h"
#include "kernels/runtime/run.h"
#include "kernels/runtime/tiling.h"
#include "kernels/spectrum/floats.h"

namespace diptych::kernels::detail {
namespace {

constexpr int mostLayers = 4;
/// A patch reads a short piece of each trace, which stays in the first-level cache.
constexpr int patchSide = 16, patchPixels = patchSide * patchSide;
/// Neighbouring pixels often share a cell, and one sum would wait for the other.
constexpr int detectorsTogether = 4;
/// A filter takes two traces as one complex line, and several of those side by side.
constexpr int linesTogether = 8, tracesTogether = 2 * linesTogether;
using Lines = std::vector<Complex<Floats<linesTogether>>>;

float& traceIn(Lines& lines, int trace, int sample) {
  return reinterpret_cast<float*>(lines.data())[std::size_t{tracesTogether} * sample + trace];
}

struct Delays {
  std::array<int, patchPixels> cell;
  std::array<float, std::size_t{2} * patchPixels> shares;  ///< Of the earlier sample and of the later.
};

struct Places {
  std::array<float, patchPixels> x, y;
};

template <Couplant::Surface surface>
void findDelaysOf(const ModelShape shape, const TraceWindow window, const Places& __restrict places, int firstCell,
                  Delays& __restrict delays) {
  for (std::size_t i = 0; i < patchPixels; ++i) {
    const Delay delay = delayIn<surface>(shape, window, places.x[i], places.y[i]);
    delays.cell[i] = firstCell + delay.sample;
    delays.shares[2 * i] = 1 - delay.fraction;
    delays.shares[2 * i + 1] = delay.fraction;
  }
}

template <int lanes>
class CpuProjector final : public Projector {
 public:
  CpuProjector(const AcousticModel& model, int layers)
      : model_(model),
        shape_(model.shape),
        layers_(layers),
        bundles_((shape_.detectors + tracesTogether - 1) / tracesTogether),
        patches_({.end = {shape_.width, shape_.height, 1}}, {patchSide, patchSide, 1}),
        roots_(rootsOfUnity(shape_.lineLength)),
        fft_{roots_.data(), shape_.lineLength},
        pixels_(std::size_t{patchPixels} * patches_.bricks()),
        cells_(std::size_t{tracesTogether} * bundles_ * shape_.windowLength) {}

  void weigh(const std::vector<View>& signals, float* data) override {
    eachBundle([&](int first, Lines& lines) {
      for (int layer = 0; layer < layers_; ++layer) weighBundle(signals[layer], first, lines, data + startOf(layer));
    });
  }

  void explain(const float* images, const float* data, float* rest) override {
    pack(images);
    eachBundle([&](int first, Lines& lines) { project(first, lines, data, rest, false); });
  }

  void descend(const Descent& descent) override {
    if (!descent.fromZero) pack(descent.ahead);
    eachBundle([&](int first, Lines& lines) { project(first, lines, descent.data, nullptr, descent.fromZero); });
    parallelFor(patches_.bricks(), 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t patch = first; patch < last; ++patch) gather(patch, descent);
    });
  }

 private:
  /// [layer][earlier, later].
  using Cell = Floats<2 * lanes>;

  static Cell forEachLayer(const float* shares) {
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias
    typedef std::uint64_t Pairs __attribute__((vector_size(sizeof(Cell))));
    std::uint64_t pair = 0;
    std::memcpy(&pair, shares, sizeof pair);
    return {reinterpret_cast<decltype(Cell::lanes)>(Pairs{} + pair)};
  }

  std::size_t startOf(int layer) const { return layer * shape_.samples(); }
  std::size_t rowOf(int detector) const { return static_cast<std::size_t>(detector) * shape_.windowLength; }
  int tracesFrom(int first) const { return smaller(tracesTogether, shape_.detectors - first); }

  template <class Work>
  void eachBundle(const Work& work) const {
    parallelFor(bundles_, 1, [&](std::int64_t first, std::int64_t last) {
      Lines lines(shape_.lineLength);
      for (std::int64_t bundle = first; bundle < last; ++bundle) work(bundle * tracesTogether, lines);
    });
  }

  /// Calls `visit(place in the patch, layer, place in the images)`.
  template <class Visit>
  void eachPixel(unsigned patch, const Visit& visit) const {
    const Box box = patches_.brick(patch);
    for (int layer = 0; layer < layers_; ++layer) {
      for (int y = box.begin[1]; y < box.end[1]; ++y) {
        const std::size_t row = layer * shape_.pixels() + static_cast<std::size_t>(y) * shape_.width;
        for (int x = box.begin[0]; x < box.end[0]; ++x)
          visit(y % patchSide * patchSide + x % patchSide, layer, row + x);
      }
    }
  }

  void pack(const float* images) {
    parallelFor(patches_.bricks(), 32, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t patch = first; patch < last; ++patch) {
        eachPixel(patch, [&](int i, int layer, std::size_t at) {
          Cell& pixel = pixels_[patch * patchPixels + i];
          pixel.lanes[2 * layer] = pixel.lanes[2 * layer + 1] = images[at];
        });
      }
    });
  }

  Places placesOf(unsigned patch) const {
    const Int3 corner = patches_.corner(patch);
    Places places;
    for (int i = 0; i < patchPixels; ++i) {
      const int row = i / patchSide;
      places.x[i] = (corner[0] + i - row * patchSide) * shape_.stepX;
      places.y[i] = (corner[1] + row) * shape_.stepY;
    }
    return places;
  }

  /// Detectors beyond the last repeat it, with cells of their own that stay unused.
  void findDelays(const Places& places, int first, std::array<Delays, detectorsTogether>& all) const {
    withSurface(shape_.couplant, [&](auto surface) {
      for (int d = 0; d < detectorsTogether; ++d) {
        findDelaysOf<decltype(surface)::value>(shape_, model_.windows[smaller(first + d, shape_.detectors - 1)], places,
                                               d * shape_.windowLength, all[d]);
      }
    });
  }

  DIPTYCH_VECTORISED void scatter(int first) {
    std::array<Delays, detectorsTogether> delays;
    for (unsigned patch = 0; patch < patches_.bricks(); ++patch) {
      const Places places = placesOf(patch);
      const Cell* __restrict pixels = &pixels_[std::size_t{patch} * patchPixels];
      for (int detector = first; detector < first + tracesFrom(first); detector += detectorsTogether) {
        findDelays(places, detector, delays);
        Cell* __restrict cells = &cells_[rowOf(detector)];
        for (std::size_t i = 0; i < patchPixels; ++i) {
          const Cell pixel = pixels[i];
          repeat<detectorsTogether>([&](int d) {
            Cell& cell = cells[delays[d].cell[i]];
            cell = cell + pixel * forEachLayer(&delays[d].shares[2 * i]);
          });
        }
      }
    }
  }

  DIPTYCH_VECTORISED void gather(unsigned patch, const Descent& descent) const {
    std::array<Delays, detectorsTogether> delays;
    std::array<Cell, patchPixels> sums{};
    const Places places = placesOf(patch);
    for (int detector = 0; detector < shape_.detectors; detector += detectorsTogether) {
      findDelays(places, detector, delays);
      const Cell* __restrict cells = &cells_[rowOf(detector)];
      for (std::size_t i = 0; i < patchPixels; ++i) {
        Cell sum = sums[i];
        repeat<detectorsTogether>(
            [&](int d) { sum = sum + cells[delays[d].cell[i]] * forEachLayer(&delays[d].shares[2 * i]); });
        sums[i] = sum;
      }
    }
    eachPixel(patch, [&](int i, int layer, std::size_t at) {
      descent(at, sums[i].lanes[2 * layer] + sums[i].lanes[2 * layer + 1]);
    });
  }

  /// Calls `visit(window, sample, value in the lines, place among a layer's windows)`.
  template <class Visit>
  void eachSample(int first, Lines& lines, const Visit& visit) const {
    constexpr int samplesTogether = 64;
    for (int from = 0; from < shape_.windowLength; from += samplesTogether) {
      for (int trace = 0; trace < tracesFrom(first); ++trace) {
        const TraceWindow window = model_.windows[first + trace];
        for (int n = from; n < smaller(from + samplesTogether, shape_.windowLength); ++n)
          visit(window, n, traceIn(lines, trace, n), rowOf(first + trace) + n);
      }
    }
  }

  DIPTYCH_VECTORISED void weighBundle(const View& signals, int first, Lines& lines, float* data) const {
    std::ranges::fill(lines, Lines::value_type{});
    const int length = signals.box.size(0);
    for (int trace = 0; trace < tracesFrom(first); ++trace) {
      const float* samples = signals.as<float>() + (first + trace) * signals.rowPitch;
      const double mean = std::accumulate(samples, samples + length, 0.) / length;
      for (int place = 0; place < shape_.lineLength; ++place) {
        const int sample = sampleInLine(shape_, model_.windows[first + trace], place);
        if (sample >= 0 && sample < length) traceIn(lines, trace, place) = samples[sample] - mean;
      }
    }
    fft_.convolve<false>(lines.data(), model_.weighting.data());
    eachSample(first, lines, [&](const TraceWindow& window, int n, float value, std::size_t at) {
      data[at] = maskAt(shape_, window, n) * value;
    });
  }

  /// Writes the `rest` if there is one, and else leaves the cells ready to be gathered.
  void project(int first, Lines& lines, const float* data, float* rest, bool fromZero) {
    std::fill_n(&cells_[rowOf(first)], rowOf(tracesTogether), Cell{});
    if (!fromZero) scatter(first);
    std::fill_n(cells_.begin() + rowOf(first + tracesFrom(first)), rowOf(tracesTogether - tracesFrom(first)), Cell{});
    for (int layer = 0; layer < layers_; ++layer) filter(first, layer, lines, data, rest);
  }

  DIPTYCH_VECTORISED void filter(int first, int layer, Lines& lines, const float* data, float* rest) {
    const int earlier = 2 * layer, later = earlier + 1;
    std::ranges::fill(lines, Lines::value_type{});
    eachSample(first, lines, [&](const TraceWindow& window, int n, float& value, std::size_t at) {
      if (n > 0) value = spreadingAt(shape_, window, n) * (cells_[at].lanes[earlier] + cells_[at - 1].lanes[later]);
    });
    fft_.convolve<false>(lines.data(), model_.response.data());
    eachSample(first, lines, [&](const TraceWindow& window, int n, float& value, std::size_t at) {
      const float mask = maskAt(shape_, window, n), misfit = mask * value - (data ? data[startOf(layer) + at] : 0);
      if (rest) rest[startOf(layer) + at] = -misfit;
      value = mask * misfit;
    });
    if (rest) return;
    std::fill(lines.begin() + shape_.windowLength, lines.end(), Lines::value_type{});
    fft_.convolve<true>(lines.data(), model_.response.data());
    eachSample(first, lines, [&](const TraceWindow& window, int n, float value, std::size_t at) {
      cells_[at].lanes[earlier] = spreadingAt(shape_, window, n) * value;
      if (n > 0) cells_[at - 1].lanes[later] = cells_[at].lanes[earlier];
    });
  }

  const AcousticModel& model_;
  const ModelShape shape_;
  const int layers_, bundles_;
  const Tiling patches_;
  const std::vector<Complex<float>> roots_;
  const Butterflies<InTurn> fft_;
  std::vector<Cell> pixels_;  ///< By patch, with 0 beyond the image.
  std::vector<Cell> cells_;   ///< [detector][sample].
};

}  // namespace

int layersTogether(const Stream& stream) { return stream.isGpu() ? 16 : mostLayers; }

std::unique_ptr<Projector> makeProjector(Stream& stream, const AcousticModel& model, int layers) {
  if (stream.isGpu()) return makeGpuProjector(stream, model, layers);
  if (layers == 1) return std::make_unique<CpuProjector<1>>(model, layers);
  return std::make_unique<CpuProjector<mostLayers>>(model, layers);
}

}  // namespace diptych::kernels::detail

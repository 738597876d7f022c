#include "kernels/photoacoustic/solver.h"

#include <numeric>

#include "kernels/photoacoustic/cells.h"
#include "kernels/photoacoustic/solver_cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::kernels::detail {
namespace {

/// A projector, and the arrays that it works on.
class Workspace {
  std::array<Buffer, 4> buffers_;
  Stream& stream_;

  float* array(int number) const { return reinterpret_cast<float*>(buffers_[number].get()); }

 public:
  Workspace(Stream& stream, const AcousticModel& model, int layers)
      : buffers_{stream.allocate(layers * model.shape.pixels() * sizeof(float)),
                 stream.allocate(layers * model.shape.pixels() * sizeof(float)),
                 stream.allocate(layers * model.shape.samples() * sizeof(float)),
                 stream.allocate(layers * model.shape.samples() * sizeof(float))},
        stream_(stream),
        shape(model.shape),
        projector(makeProjector(stream, model, layers)) {}

  /// The arrays must not go while a kernel uses them, even if the work throws.
  template <class Work>
  void finish(const Work& work) {
    try {
      work();
    } catch (...) {
      stream_.wait();
      throw;
    }
    stream_.wait();
  }

  double squaresOfImage(const float* image) { return squares(image, shape.width, shape.height); }
  double squaresOfWindows(const float* windows) { return squares(windows, shape.windowLength, shape.detectors); }
  View viewOf(float* image) const { return View::dense(image, {.end = {shape.width, shape.height, 1}}); }

  const ModelShape& shape;
  const std::unique_ptr<Projector> projector;
  float *const images = array(0), *const ahead = array(1), *const data = array(2), *const rest = array(3);

 private:
  double squares(const float* values, int width, int height) {
    const Box box{.end = {width, (height + SquaresOfColumns::rowsTogether - 1) / SquaresOfColumns::rowsTogether, 1}};
    auto* sums = stream_.scratch<double>(box.cells());
    forEachCell(stream_, box, SquaresOfColumns{values, width, height, sums});
    const std::vector<double> parts = stream_.receive(sums, box.cells());
    return std::accumulate(parts.begin(), parts.end(), 0.);
  }
};

void iterate(Workspace& work, const Inversion& inversion, const Checkpoint& checkpoint) {
  // The power steps approach the norm from below.
  const float bound = 1.1F + inversion.regularization;
  Descent descent{.images = work.images,
                  .ahead = work.ahead,
                  .data = work.data,
                  .fromZero = true,
                  .keep = 1 - inversion.regularization / bound,
                  .rate = inversion.norm > 0 ? 1 / (inversion.norm * bound) : 0,
                  .nonNegative = inversion.nonNegative};
  double t = 1;
  for (int i = 0; i < inversion.iterations; ++i) {
    checkpoint();
    const double next = (1 + std::sqrt(1 + 4 * t * t)) / 2;
    descent.momentum = (t - 1) / next;
    work.projector->descend(descent);
    descent.fromZero = false;
    t = next;
  }
}

/// For x = A'y, clamped or not, <A x, y> is |x|^2, and so the best scale is |x|^2 / |A x|^2.
void backprojectToScale(Stream& stream, Workspace& work, int layers, bool nonNegative) {
  work.projector->descend({work.images, work.ahead, work.data, true, 0, 1, 0, nonNegative});
  work.projector->explain(work.images, nullptr, work.rest);
  for (int layer = 0; layer < layers; ++layer) {
    const View image = work.viewOf(work.images + layer * work.shape.pixels());
    const double modelled = work.squaresOfWindows(work.rest + layer * work.shape.samples());
    const float scale = modelled > 0 ? work.squaresOfImage(image.as<float>()) / modelled : 0;
    forEachCell(stream, image.box, AddWeighted{image, image, scale, false});
  }
}

}  // namespace

float normOf(Stream& stream, const AcousticModel& model, const Checkpoint& checkpoint) {
  constexpr int steps = 12;
  Workspace work(stream, model, 1);
  double norm = 1;
  work.finish([&] {
    const View noise = work.viewOf(work.ahead);
    forEachCell(stream, noise.box, SeededNoise{noise});
    stream.copy(work.images, work.ahead, model.shape.pixels() * sizeof(float));
    norm = std::sqrt(work.squaresOfImage(work.ahead));
    for (int i = 0; i < steps && norm > 0; ++i) {
      checkpoint();
      work.projector->descend({.images = work.images, .ahead = work.ahead, .rate = static_cast<float>(-1 / norm)});
      norm = std::sqrt(work.squaresOfImage(work.ahead));
    }
  });
  return static_cast<float>(norm);
}

void invert(Stream& stream, const AcousticModel& model, const Inversion& inversion, const std::vector<View>& signals,
            const std::vector<View>& images, const Checkpoint& checkpoint) {
  for (std::ptrdiff_t first = 0; first < std::ssize(signals); first += layersTogether(stream)) {
    const int layers = smaller<int>(layersTogether(stream), signals.size() - first);
    Workspace work(stream, model, layers);
    work.finish([&] {
      work.projector->weigh({signals.begin() + first, signals.begin() + first + layers}, work.data);
      inversion.iterations > 0 ? iterate(work, inversion, checkpoint)
                               : backprojectToScale(stream, work, layers, inversion.nonNegative);
      const std::size_t pixels = model.shape.pixels();
      for (int layer = 0; layer < layers; ++layer)
        stream.copy(images[first + layer].data, work.images + layer * pixels, pixels * sizeof(float));
    });
  }
}

double residualOf(Stream& stream, const AcousticModel& model, const View& signals, const View& image,
                  const View* rest) {
  Workspace work(stream, model, 1);
  double residual = 0;
  work.finish([&] {
    work.projector->weigh({signals}, work.data);
    work.projector->explain(image.as<float>(), work.data, work.rest);
    if (rest)
      forEachCell(stream, rest->box,
                  WindowsToTraces{stream.send(model.windows), work.rest, model.shape.windowLength, *rest});
    residual = std::sqrt(work.squaresOfWindows(work.rest) / work.squaresOfWindows(work.data));
  });
  return residual;
}

}  // namespace diptych::kernels::detail

#pragma once

#include <memory>
#include <vector>

#include "kernels/photoacoustic/couplant.h"
#include "kernels/runtime/stream.h"
#include "kernels/spectrum/butterflies.h"

// The operator A = M F S from a plane of pixels to traces, and its transpose. S shares each pixel between the two
// samples around its delay and divides by their distance, F filters, and M keeps the samples that count. Lengths are in
// samples, from the first pixel.
namespace diptych::kernels::detail {

/// The part of one detector's trace that the model deals with.
struct alignas(16) TraceWindow {
  Float3 detector;
  float start;      ///< The path that ends on its sample 0.
  int first;        ///< The trace's sample there.
  int begin, end;   ///< Its samples that were recorded and that some pixel reaches.
  float spreading;  ///< Distance for each unit of path.
};

struct ModelShape {
  int width = 1, height = 1;
  float stepX = 1, stepY = 1;
  Couplant couplant;
  int detectors = 0, windowLength = 0;
  int lineLength = 0;   ///< Of the filters: a power of two, and at least twice the window.
  float nearField = 0;  ///< Samples from nearer than this count for less, since 1 / R would let them outweigh the rest.

  DIPTYCH_PORTABLE std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  DIPTYCH_PORTABLE std::size_t samples() const { return static_cast<std::size_t>(detectors) * windowLength; }
};

struct AcousticModel {
  ModelShape shape;
  std::vector<TraceWindow> windows;
  /// The gains of F, and those of the filter for measured traces, as `Butterflies::convolve` takes them.
  std::vector<Complex<float>> response, weighting;
};

/// One step down the gradient g = A'(A ahead - data), with momentum.
struct Descent {
  float *images, *ahead;
  const float* data = nullptr;  ///< Null stands for zeros.
  bool fromZero = false;        ///< Neither `images` nor `ahead` is read.
  float keep = 0, rate = 0, momentum = 0;
  bool nonNegative = false;

  DIPTYCH_PORTABLE void operator()(std::size_t at, float gradient) const {
    const float moved = fmaf(-rate, gradient, fromZero ? 0 : keep * ahead[at]);
    const float next = nonNegative ? larger(moved, 0.F) : moved;
    ahead[at] = fmaf(momentum, fromZero ? next : next - images[at], next);
    images[at] = next;
  }
};

/// Works on the images of several layers, [layer][y][x], and on their windows, [layer][detector][sample], in the
/// stream's device. A layer's values depend on no other layer, and on no count of threads.
class Projector {
 public:
  virtual ~Projector() = default;

  /// data = M W p, for whole traces of plain floats less their means.
  virtual void weigh(const std::vector<View>& signals, float* data) = 0;
  /// rest = data - A images. Null data stands for zeros.
  virtual void explain(const float* images, const float* data, float* rest) = 0;
  virtual void descend(const Descent& descent) = 0;
};

/// The most layers that gain from going together.
int layersTogether(const Stream& stream);

/// The stream and the model must outlive it, and the stream must be waited for before it goes.
std::unique_ptr<Projector> makeProjector(Stream& stream, const AcousticModel& model, int layers);

}  // namespace diptych::kernels::detail

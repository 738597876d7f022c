#pragma once

#include <functional>

#include "kernels/photoacoustic/projector.h"

// Model-based reconstruction. Views are whole and of plain floats, and images are dense. Each call waits for the
// stream.
namespace diptych::kernels::detail {

/// Called between iterations. It may throw.
using Checkpoint = std::function<void()>;

/// The norm of A'A, by 12 power steps on seeded noise.
float normOf(Stream& stream, const AcousticModel& model, const Checkpoint& checkpoint);

struct Inversion {
  float norm = 0, regularization = 0;
  /// With none, the image is the backprojection A'y at the scale that fits best, and the norm is not used.
  int iterations = 0;
  bool nonNegative = true;
};

/// Minimises |A x - y|^2 + regularization norm |x|^2 by FISTA (Beck and Teboulle, 2009), for each layer.
void invert(Stream& stream, const AcousticModel& model, const Inversion& inversion, const std::vector<View>& signals,
            const std::vector<View>& images, const Checkpoint& checkpoint);

/// |y - A x| / |y|. If `rest` is not null, it takes y - A x as traces.
double residualOf(Stream& stream, const AcousticModel& model, const View& signals, const View& image, const View* rest);

}  // namespace diptych::kernels::detail

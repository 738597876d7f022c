#pragma once

#include "core/steps/photoacoustic/acoustic_model.h"

// The passes of a model-based reconstruction. Their keys hold only what their values depend on, so a slider repeats no
// more than it must.
namespace diptych::detail {

struct Regularity {
  double regularization = 0;
  int iterations = 0;
  bool nonNegative = true;
};

/// It can only make whole planes; see `inAnyRegion`.
PassPtr solutionPass(const ModelSettings& settings, const Regularity& regularity);
/// The traces less what a solution explains of them, within the band. The same holds.
PassPtr unexplainedPass(const ModelSettings& settings, const PassPtr& solution);
/// One cell for each image: the norm of that over the norm of the traces.
PassPtr residualPass(const ModelSettings& settings, const PassPtr& solution);

/// The same values, of a pass that makes whole planes.
PassPtr inAnyRegion(const PassPtr& planes, Key key);

}  // namespace diptych::detail

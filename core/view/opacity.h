#pragma once

#include <optional>
#include <string>

#include "core/view/frame.h"
#include "core/view/solid_look.h"

// In 3D a value's place in the contrast's range is its density, and a curve gives each density an opacity.
namespace diptych::detail {

using OpacityCurve = std::vector<SolidLook::Opacity>;

class Density {
 public:
  explicit Density(const Legend& legend);

  /// From 0 to 1.
  double of(double value) const;
  /// The values that have the densities 0 and 1.
  Interval ends() const { return ends_; }
  /// Zero means that nothing is there, as with a pressure or a change, and so either sign is something.
  bool ignoresSign() const { return ignoresSign_; }

 private:
  bool ignoresSign_, byRatios_;
  Interval ends_;
};

/// The legend's histogram over the densities, in `count` bins, without what lies beyond the range.
std::vector<double> densityHistogram(const Legend& legend, int count);

struct OpacityPreset {
  std::string title;
  OpacityCurve curve;
  std::optional<Interval> range;  ///< The contrast that goes with it.
};

/// Those for CT only if the values look like Hounsfield units.
std::vector<OpacityPreset> opacityPresets(const Legend& legend);

/// The look's own, or else surfaces for a body and a haze for what glows or has changed.
OpacityCurve opacityCurveOf(const SolidLook& look, const Description& data);

}  // namespace diptych::detail

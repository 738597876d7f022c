#include "core/view/opacity.h"

#include <algorithm>
#include <cmath>

#include "core/data/logarithmic.h"
#include "core/data/microscopic.h"

namespace diptych::detail {
namespace {

/// In the window for bone, from -500 to 1300 HU, it starts above the soft tissues, at 148 HU.
OpacityCurve surfaces() { return {{0, 0}, {0.36, 0}, {0.44, 0.6}, {1, 0.95}}; }
OpacityCurve haze() { return {{0, 0}, {0.14, 0}, {0.4, 0.08}, {1, 0.85}}; }

bool isBody(const Description& data) { return data.grid.space == Space::patient && !isMicroscopic(data.grid); }

}  // namespace

Density::Density(const Legend& legend)
    : ignoresSign_(legend.colouring.range.low < 0 &&
                   (legend.description.display.centredOnZero || legend.description.grid.space == Space::scanner)),
      byRatios_(isLogarithmic(legend.description, legend.colouring.range)),
      ends_(legend.colouring.range) {
  if (ignoresSign_) ends_ = {0, std::max(-ends_.low, ends_.high)};
}

double Density::of(double value) const {
  if (ignoresSign_) value = std::abs(value);
  if (!(value > ends_.low)) return 0;
  return std::min(byRatios_ ? std::log(value / ends_.low) / std::log(ends_.high / ends_.low)
                            : (value - ends_.low) / (ends_.high - ends_.low),
                  1.0);
}

std::vector<double> densityHistogram(const Legend& legend, int count) {
  constexpr int samplesPerBin = 256;
  const Density density(legend);
  const auto [low, high] = legend.histogram.extent;
  const std::vector<int>& bins = legend.histogram.bins;
  const bool byRatios = isLogarithmic(legend.description, {low, high});
  std::vector<double> heights(count);
  for (std::size_t sample = 0; sample < bins.size() * samplesPerBin; ++sample) {
    const double share = (sample + 0.5) / (bins.size() * samplesPerBin);
    const double at = density.of(byRatios ? low * std::pow(high / low, share) : std::lerp(low, high, share));
    if (at > 0 && at < 1) heights[static_cast<int>(at * count)] += 1.0 / samplesPerBin * bins[sample / samplesPerBin];
  }
  return heights;
}

std::vector<OpacityPreset> opacityPresets(const Legend& legend) {
  std::vector<OpacityPreset> presets{
      {"Surfaces", surfaces()},
      {"Haze", haze()},
      {"Glass around a core", {{0, 0}, {0.15, 0}, {0.25, 0.02}, {0.6, 0.005}, {0.7, 0.6}, {1, 0.95}}}};
  constexpr double aboveAir = -700;
  if (!isBody(legend.description) || legend.description.display.centredOnZero || legend.histogram.extent.low > aboveAir)
    return presets;
  presets.push_back({"CT skeleton", {{0, 0}, {0.44, 0}, {0.6, 0.7}, {1, 1}}, Interval{-200, 600}});
  presets.push_back({"CT skin", {{0, 0}, {0.45, 0}, {0.6, 0.9}, {1, 1}}, Interval{-1000, 200}});
  presets.push_back({"CT lungs", {{0, 0}, {0.1, 0}, {0.3, 0.05}, {0.7, 0.1}, {0.9, 0}, {1, 0}}, Interval{-1000, -400}});
  return presets;
}

OpacityCurve opacityCurveOf(const SolidLook& look, const Description& data) {
  if (!look.curve.empty()) return look.curve;
  return isBody(data) && !data.display.centredOnZero ? surfaces() : haze();
}

}  // namespace diptych::detail

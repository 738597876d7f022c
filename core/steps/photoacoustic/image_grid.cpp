#include "core/steps/photoacoustic/image_grid.h"

#include <algorithm>

#include "core/steps/geometry/geometry.h"
#include "core/steps/photoacoustic/detector_array.h"
#include "core/steps/photoacoustic/reconstruction.h"
#include "core/steps/photoacoustic/signals.h"

namespace diptych::detail {
namespace {

FieldOfView usualField(const Description& signals) {
  const Acquisition& acquisition = acquisitionOf(signals);
  const double delaySeconds = 1e-6 * std::max(timeSpanOf(signals).low, 0.);
  return usualFieldOfView(acquisition, delaySeconds + signals.grid.size[xAxis] / acquisition.samplingHertz);
}

Vec3 usualExtent(const Description& signals) {
  const FieldOfView field = usualField(signals);
  return field.highMillimetres - field.lowMillimetres;
}

Vec3 usualCentre(const Description& signals) { return usualField(signals).lowMillimetres + usualExtent(signals) * 0.5; }

bool looksOneWay(const Outlook& outlook) {
  return outlook.shape == Outlook::Shape::flat || outlook.shape == Outlook::Shape::convex;
}

/// Square pixels: 333 across an image, or more for a probe that looks one way; 129 across a volume.
Vec3 pixelsFor(Vec3 extent, const Acquisition& acquisition, double samplesPerPixel) {
  const bool isVolume = std::min({extent.x, extent.y, extent.z}) > 0;
  const double longest = std::max({extent.x, extent.y, extent.z, 1e-9});
  double intervals = isVolume ? 128 : 332;
  if (!isVolume && looksOneWay(outlookOf(acquisition))) {
    const double millimetres = samplesPerPixel * 1e3 * waterMetresPerSecond / acquisition.samplingHertz;
    intervals = std::clamp(std::round(longest / millimetres), intervals, 2048.);
  }
  Vec3 pixels;
  for (int axis = 0; axis < 3; ++axis) pixels[axis] = std::round(intervals * extent[axis] / longest) + 1;
  return pixels;
}

/// The axis that a third number is for, if the first two are for the array's own plane.
std::optional<int> ownAxisAcross(const StepContext& step) {
  return step.arguments.is("plane", "array") ? axisAcross(acquisitionOf(step.input)) : std::nullopt;
}

/// Three numbers; or one for each of the axes that the array resolves, or one for all of those.
Vec3 perImageAxis(const StepContext& step, const std::string& name, Vec3 usual) {
  if (!step.arguments.isGiven(name)) return usual;
  const std::vector<double>& given = step.arguments.numbers(name);
  std::vector<int> axes{0, 1, 2};
  if (given.size() < 3) std::erase_if(axes, [extent = usualExtent(step.input)](int axis) { return extent[axis] == 0; });
  if (given.size() != 1 && given.size() != axes.size()) refuse(name + " needs three numbers: x, y and z.");
  if (const std::optional<int> across = ownAxisAcross(step))
    std::ranges::stable_partition(axes, [&](int axis) { return axis != *across; });
  for (std::size_t i = 0; i < axes.size(); ++i) usual[axes[i]] = given[given.size() == 1 ? 0 : i];
  return usual;
}

/// In the array's own plane, a centre of 0 puts the field into that plane, and just before a probe that looks one way.
Vec3 centreOf(const StepContext& step, Vec3 extent) {
  Vec3 centre = perImageAxis(step, "center", usualCentre(step.input));
  const std::optional<int> across = ownAxisAcross(step);
  if (!across || !step.arguments.isGiven("center")) return centre;
  const Acquisition& acquisition = acquisitionOf(step.input);
  if (step.arguments.numbers("center").size() == 3)
    centre[*across] += acquisition.detectorsMillimetres.front()[*across];
  const Outlook outlook = outlookOf(acquisition);
  if (!looksOneWay(outlook)) return centre;
  return centre + outlook.forward * dot(outlook.apex + extent * 0.5, outlook.forward);
}

/// A vector whose default the array decides.
Parameter gridParameter(Parameter parameter, std::function<Vec3(const Description&)> usual) {
  parameter.count = 3;
  parameter.advanced = true;
  parameter.adapt = [usual = std::move(usual)](Parameter& fitted, const Description& input) {
    if (!input.acquisition) return;
    const Vec3 value = usual(input);
    const auto shown = [](double number) { return toText(std::round(number * 1e4) / 1e4 + 0.); };
    fitted.initial = join({shown(value.x), shown(value.y), shown(value.z)}, ",");
  };
  return parameter;
}

}  // namespace

std::vector<Parameter> gridParameters(double samplesPerPixel) {
  return {
      gridParameter({.name = "pixels",
                     .type = ParameterType::integers,
                     .help = "Along x, y and z",
                     .slider = {1, 1024},
                     .limits = {1, 65536}},
                    [samplesPerPixel](const Description& input) {
                      return pixelsFor(usualExtent(input), acquisitionOf(input), samplesPerPixel);
                    }),
      gridParameter(
          {.name = "fov",
           .type = ParameterType::numbers,
           .help = "From the first pixel's centre to the last's; by default the file's, or what suits the array",
           .unit = "mm",
           .slider = {0, 100},
           .limits = {0, 1e4}},
          usualExtent),
      gridParameter({.name = "center",
                     .type = ParameterType::numbers,
                     .help = "Of the field of view",
                     .unit = "mm",
                     .slider = {-50, 50},
                     .limits = {-1e4, 1e4}},
                    usualCentre),
      choiceOf("plane", "With array, the first two numbers of those three are for the plane that the array looks in",
               {"xy", "array"}, true)};
}

Grid imageGridOf(const StepContext& step, double samplesPerPixel) {
  Vec3 extent = perImageAxis(step, "fov", usualExtent(step.input));
  const Vec3 centre = centreOf(step, extent);
  const Vec3 pixels = perImageAxis(step, "pixels", pixelsFor(extent, acquisitionOf(step.input), samplesPerPixel));
  Vec3 spacing;
  double finest = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    if (pixels[axis] == 1) continue;
    if (extent[axis] == 0)
      refuse("fov is 0 along " + std::string(1, "xyz"[axis]) + ", which has several pixels; give fov=.");
    spacing[axis] = extent[axis] / (pixels[axis] - 1);
    finest = std::min(finest, spacing[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (pixels[axis] > 1) continue;
    extent[axis] = 0;
    spacing[axis] = std::isfinite(finest) ? finest : 1;
  }
  return {checkedSize(pixels), Affine::translation(centre - extent * 0.5) * Affine::scaling(spacing), Space::scanner};
}

}  // namespace diptych::detail

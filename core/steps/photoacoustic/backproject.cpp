#include <algorithm>

#include "core/steps/geometry/geometry.h"
#include "core/steps/photoacoustic/detector_array.h"
#include "core/steps/photoacoustic/reconstruction.h"
#include "core/steps/photoacoustic/signals.h"

namespace diptych {
namespace {

constexpr double waterMetresPerSecond = 1500;

FieldOfView usualField(const Description& signals) {
  const Acquisition& acquisition = acquisitionOf(signals);
  return usualFieldOfView(acquisition, signals.grid.size[xAxis] / acquisition.samplingHertz);
}

Vec3 usualExtent(const Description& signals) {
  const FieldOfView field = usualField(signals);
  return field.highMillimetres - field.lowMillimetres;
}

Vec3 usualCentre(const Description& signals) { return usualField(signals).lowMillimetres + usualExtent(signals) * 0.5; }

/// Square pixels: 333 across an image, 129 across a volume.
Vec3 pixelsFor(Vec3 extent) {
  const double intervals = std::min({extent.x, extent.y, extent.z}) > 0 ? 128 : 332;
  const double longest = std::max({extent.x, extent.y, extent.z, 1e-9});
  Vec3 pixels;
  for (int axis = 0; axis < 3; ++axis) pixels[axis] = std::round(intervals * extent[axis] / longest) + 1;
  return pixels;
}

/// Three numbers; or one for each of the axes that the array resolves, or one for all of those.
Vec3 perImageAxis(const StepContext& step, const std::string& name, Vec3 usual) {
  if (!step.arguments.isGiven(name)) return usual;
  const std::vector<double>& given = step.arguments.numbers(name);
  std::vector<int> axes{0, 1, 2};
  if (given.size() < 3) std::erase_if(axes, [extent = usualExtent(step.input)](int axis) { return extent[axis] == 0; });
  if (given.size() != 1 && given.size() != axes.size()) refuse(name + " needs three numbers: x, y and z.");
  for (std::size_t i = 0; i < axes.size(); ++i) usual[axes[i]] = given[given.size() == 1 ? 0 : i];
  return usual;
}

Grid gridOf(const StepContext& step) {
  Vec3 extent = perImageAxis(step, "fov", usualExtent(step.input));
  const Vec3 centre = perImageAxis(step, "center", usualCentre(step.input));
  const Vec3 pixels = perImageAxis(step, "pixels", pixelsFor(extent));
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

Reconstruction reconstructionOf(StepContext& step) {
  const Arguments& given = step.arguments;
  Reconstruction reconstruction{.image = filtered(step.input, "pressure"), .delayMicroseconds = given.number("delay")};
  reconstruction.image.kind = Kind::volume;
  reconstruction.image.grid = gridOf(step);
  reconstruction.image.unit.clear();
  reconstruction.image.display = {"gray"};

  kernels::BackprojectParameters& parameters = reconstruction.parameters;
  parameters.interpolates = given.is("lookup", "linear");
  parameters.method = given.choice<kernels::Beamformer>("method");
  parameters.weighsCoherence = given.is("weighting", "coherence");
  parameters.apodization = given.choice<kernels::Apodization>("apodization");
  const bool limited = given.has("f-number") && given.number("f-number") > 0;
  if (limited) parameters.halfWidthPerDepth = 0.5 / given.number("f-number");
  parameters.hasAperture = limited || !given.is("apodization", "box");
  if (parameters.hasAperture && !lineOf(*step.input.acquisition)) {
    refuse("f-number and apodization are for line arrays, and these detectors do not lie on a line.");
  }

  reconstruction.key = step.chain.key();
  reconstruction.signals = plainFloats(step.chain.image());
  return reconstruction;
}

double speedOf(StepContext& step, const Reconstruction& reconstruction) {
  const std::optional<double> stated = step.input.acquisition->speedMetresPerSecond;
  if (stated && step.arguments.is("speed", "file")) return *stated;
  if (!step.arguments.is("speed", "auto") && !step.arguments.is("speed", "file")) {
    if (!step.arguments.isGiven("speed") && !stated) {
      step.warn("the file gives no speed of sound, so 1500 m/s is used; speed=auto finds the sharpest image.");
    }
    return step.arguments.number("speed");
  }
  if (std::ranges::count_if(reconstruction.image.grid.size, [](auto size) { return size >= 3; }) < 2) {
    refuse("speed=auto needs an image of at least 3 by 3 pixels.");
  }
  if (!step.measures()) return waterMetresPerSecond;
  const auto read = [&](const PassPtr& pass, const Region& region) { return step.read(pass, region); };
  const Finding& found =
      step.outcome.findings.emplace_back(step.remembered("focus", [&] { return sharpestSpeed(reconstruction, read); }));
  if (found.value <= 1400 || found.value >= 1600)
    step.warn("the sharpest image is at the end of the 1400 to 1600 m/s tried.");
  step.recordValue("speed", toText(found.value));
  return found.value;
}

void addOverlays(StepContext& step, const Reconstruction& reconstruction, double speed) {
  const Grid& grid = reconstruction.image.grid;
  Overlay field = boxOverlay(grid, {{}, sizeOf(grid)}, "field of view");
  field.side = Side::after;
  step.outcome.overlays = {
      {"detectors", Side::after, Overlay::Shape::points, step.input.acquisition->detectorsMillimetres}, field};
  step.outcome.pointedAt = [acquisition = step.input.acquisition, toSinogram = step.input.grid.indexToWorld,
                            delay = 1e-6 * reconstruction.delayMicroseconds, speed](Vec3 pixel) {
    Overlay curve{"delays", Side::before, Overlay::Shape::polyline};
    for (const Vec3 detector : acquisition->detectorsMillimetres) {
      const double seconds = 1e-3 * length(pixel - detector) / speed - delay;
      curve.points.push_back(toSinogram({seconds * acquisition->samplingHertz, 1. * curve.points.size(), 0}));
    }
    return std::vector{curve};
  };
}

void build(StepContext& step) {
  const Reconstruction reconstruction = reconstructionOf(step);
  const double speed = speedOf(step, reconstruction);
  addOverlays(step, reconstruction, speed);
  step.chain.continueFrom(backprojectionPass(reconstruction, speed));
}

Parameter speedParameter() {
  return {.name = "speed",
          .help =
              "Of sound: by default the file's, else 1500; auto finds the sharpest image, and file does so if the file "
              "has none",
          .unit = "m/s",
          .slider = {1400, 1600},
          .limits = {100, 20000},
          .choices = {"auto", "file"},
          .role = Role::searchable,
          .adapt = [](Parameter& speed, const Description& input) {
            const auto stated = input.acquisition ? input.acquisition->speedMetresPerSecond : std::nullopt;
            speed.initial = toText(stated.value_or(waterMetresPerSecond));
          }};
}

/// A vector whose default the array decides.
Parameter gridParameter(Parameter parameter, Vec3 (*usual)(const Description&)) {
  parameter.count = 3;
  parameter.advanced = true;
  parameter.adapt = [usual](Parameter& fitted, const Description& input) {
    if (!input.acquisition) return;
    const Vec3 value = usual(input);
    const auto shown = [](double number) { return toText(std::round(number * 1e4) / 1e4 + 0.); };
    fitted.initial = join({shown(value.x), shown(value.y), shown(value.z)}, ",");
  };
  return parameter;
}

Parameter forLineArrays(Parameter parameter) {
  parameter.advanced = true;
  parameter.adapt = [](Parameter& fitted, const Description& input) {
    fitted.advanced = !input.acquisition || !lineOf(*input.acquisition);
  };
  return parameter;
}

}  // namespace

StepType backprojectStep() {
  return {
      .name = "backproject",
      .title = "Backproject",
      .family = "photoacoustic",
      .help = "Reconstructs an image or a volume from the signals of any array",
      .kinds = {Kind::signals},
      .parameters =
          {speedParameter(),
           choiceOf("method", "Delay and sum; delay, multiply and sum; or that with the sum's sign",
                    {"das", "dmas", "sdmas"}),
           choiceOf("weighting", "Coherence darkens where the detectors disagree", {"none", "coherence"}),
           forLineArrays({.name = "f-number",
                          .help = "For line arrays: depth over the width of the detectors in use",
                          .slider = {0, 4},
                          .limits = {0, 100}}),
           forLineArrays(choiceOf("apodization", "For line arrays: a window over the detectors in use",
                                  {"box", "hann", "hamming"})),
           gridParameter({.name = "pixels",
                          .type = ParameterType::integers,
                          .help = "Along x, y and z",
                          .slider = {1, 1024},
                          .limits = {1, 65536}},
                         [](const Description& input) { return pixelsFor(usualExtent(input)); }),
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
           choiceOf("lookup", "Between samples; floor is PATATO's", {"linear", "floor"}, true),
           {.name = "delay",
            .help = "The time of sample 0 after the pulse",
            .unit = "µs",
            .initial = "0",
            .slider = {-5, 5},
            .limits = {-1e4, 1e4},
            .advanced = true}},
      .build = build};
}

}  // namespace diptych

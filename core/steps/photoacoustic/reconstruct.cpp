#include <algorithm>

#include "core/steps/photoacoustic/imaging.h"
#include "core/steps/photoacoustic/model_passes.h"
#include "core/steps/photoacoustic/signals.h"

namespace diptych {
namespace {

using detail::ModelSettings;

/// The model keeps to the band that the grid holds, which is then a quarter of the sampling rate.
constexpr double samplesPerPixel = 2;

void requireOnePlane(const Grid& grid) {
  constexpr std::int64_t mostPixels = 1 << 26;
  if (std::ranges::count(grid.size, 1) != 1)
    refuse("it models one plane, so pixels= must have exactly one 1. For a volume, use `backproject`.");
  if (grid.size[0] * grid.size[1] * grid.size[2] > mostPixels) refuse("it takes at most 8192 by 8192 pixels.");
}

Interval bandOf(const StepContext& step, const ModelSettings& settings) {
  const Arguments& given = step.arguments;
  const Interval band{given.has("low") ? given.number("low") : 0, given.has("high") ? given.number("high") : INFINITY};
  const double highest = std::min(settings.highestHertz(), acquisitionOf(step.input).samplingHertz / 2);
  if (band.low >= band.high) refuse("low must be below high.");
  if (band.low >= highest)
    refuse("low must be below " + toText(highest, 3) + " Hz, the most that the pixels and the samples hold.");
  if (band.high < acquisitionOf(step.input).samplingHertz / step.input.grid.size[xAxis])
    refuse("the band ends below the lowest frequency that a trace resolves; frequencies are in Hz, as in high=7e6.");
  return band;
}

/// Of the first wavelength of the first frame.
double firstResidual(StepContext& step, const ModelSettings& settings, const PassPtr& solution) {
  const PassPtr residuals = detail::residualPass(settings, solution);
  const auto read = [&] { return Finding{.value = *step.read(residuals, {}).firstView().as<float>()}; };
  return detail::rememberedBy(step, residuals->key, read).value;
}

/// Only an image that cannot be negative tells a phase from its opposite.
double phaseOf(StepContext& step, ModelSettings settings) {
  if (!step.arguments.is("phase", "auto")) return step.arguments.number("phase");
  if (!step.measures()) return 0;
  constexpr detail::Regularity brief{.regularization = 0.01, .iterations = 8};
  Finding found{"phase", 0, "°", "residual", {0, 90, 180, 270}};
  for (const double degrees : found.tried) {
    settings.phaseDegrees = degrees;
    found.scores.push_back(firstResidual(step, settings, detail::solutionPass(settings, brief)));
  }
  found.value = found.tried[std::ranges::min_element(found.scores) - found.scores.begin()];
  step.recordValue("phase", toText(found.value));
  return step.outcome.findings.emplace_back(std::move(found)).value;
}

void remarkOnResidual(StepContext& step, double residual) {
  if (!std::isfinite(residual)) return;
  const Description& input = step.input;
  std::vector<std::string> which;
  if (input.frames > 1) which.emplace_back("in the first frame");
  if (input.wavelengths > 1) {
    which.push_back(input.wavelengthsNanometres.empty()
                        ? "at the first wavelength"
                        : "at " + toText(input.wavelengthsNanometres.front(), 6) + " nm");
  }
  which.insert(which.begin(), "residual = " + toText(residual, 3));
  step.outcome.remarks.push_back(join(which, " "));
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  ModelSettings settings{detail::imagingOf(step, samplesPerPixel)};
  requireOnePlane(settings.reconstruction.image.grid);
  settings.speedMetresPerSecond = detail::speedOf(step, settings.reconstruction);
  settings.bandHertz = bandOf(step, settings);
  settings.phaseDegrees = phaseOf(step, settings);
  const detail::Regularity regularity{given.number("regularization"), static_cast<int>(given.number("iterations")),
                                      given.flag("non-negative")};
  const PassPtr solution = detail::solutionPass(settings, regularity);
  if (step.measures() && regularity.iterations > 0) remarkOnResidual(step, firstResidual(step, settings, solution));
  const bool givesImage = given.is("output", "image");
  if (givesImage) detail::addOverlays(step, settings.reconstruction, settings.speedMetresPerSecond);
  step.chain.continueFrom(
      detail::inAnyRegion(givesImage ? solution : detail::unexplainedPass(settings, solution), step.chain.key()));
}

std::vector<Parameter> parameters() {
  std::vector<Parameter> all{
      detail::speedParameter(),
      {.name = "regularization",
       .help = "More gives less noise and a fainter image; it is a share of the model's norm",
       .initial = "0.01",
       .slider = {1e-4, 1},
       .limits = {0, 1e3},
       .logarithmic = true},
      {.name = "iterations",
       .type = ParameterType::integer,
       .help = "With none, the image is the model's backprojection",
       .initial = "20",
       .slider = {0, 100},
       .limits = {0, 1e4}},
      flagOf("non-negative", "No pixel falls below 0", true),
      {.name = "phase",
       .help = "By which the detectors turn the signal, beyond their impulse response; auto tries the four quarters",
       .unit = "°",
       .initial = "0",
       .slider = {0, 360},
       .limits = {-360, 360},
       .choices = {"auto"},
       .role = Role::searchable},
      detail::advanced(frequencyParameter("low", "The lowest frequency that counts in full", "")),
      detail::advanced(frequencyParameter("high", "The highest; by default all that the pixels can hold", ""))};
  std::ranges::copy(detail::gridParameters(samplesPerPixel), std::back_inserter(all));
  std::ranges::copy(detail::pathParameters(), std::back_inserter(all));
  all.push_back(
      choiceOf("output", "The image, or the traces less what it explains of them", {"image", "unexplained"}, true));
  return all;
}

}  // namespace

StepType reconstructStep() {
  return {
      .name = "reconstruct",
      .title = "Model-based reconstruction",
      .family = "photoacoustic",
      .help = "The image whose sound best explains the signals",
      .kinds = {Kind::signals},
      .parameters = parameters(),
      .telling =
          [](const Description& input) {
            return input.acquisition && input.acquisition->speedMetresPerSecond ? Values{} : Values{{"speed", "auto"}};
          },
      .objection = [](const Description& input) -> std::string {
        const std::string by = detail::derivedBy(input);
        return by.empty()
                   ? ""
                   : "it models the pressure as it was recorded, which `" + by + "` has replaced; remove that step.";
      },
      .build = build,
      .standIn =
          [](Step step) {
            step.values["iterations"] = "0";
            return std::vector{step};
          }};
}

}  // namespace diptych

#include "core/steps/photoacoustic/signals.h"
#include "kernels/photoacoustic/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

using kernels::View;

void buildRemoveMean(StepContext& step) {
  if (detail::isRasterScan(step.input)) {
    const auto allButMean = [length = detail::samplesOf(step.input)] {
      kernels::Spectrum gains(length, 1);
      gains.front() = 0;
      return gains;
    };
    return addLineFilter(step, filtered(step.input), {.axis = zAxis, .design = allButMean});
  }
  step.chain.append({.description = filtered(step.input),
                     .needs = allOf(step.input, {xAxis}),
                     .run = eachImage([](Stream& stream, const View& input, const View& output) {
                       kernels::Box traces = output.box;
                       traces.end[0] = traces.begin[0] + 1;
                       kernels::forEachCell(stream, traces, kernels::RemoveMean{input, output});
                     })});
}

/// A type of its own, by which `withDelay` knows the pass.
struct UniversalTermRun {
  float firstSampleDelay;

  UniversalTermRun(const Description& signals, double microseconds)
      : firstSampleDelay(signals.acquisition ? 1e-6 * microseconds * signals.acquisition->samplingHertz : 0) {}

  void operator()(Stream& stream, const Tiles& inputs, const Tile& tile) const {
    eachImage([this](Stream& same, const View& input, const View& output) {
      kernels::forEachCell(same, output.box, kernels::UniversalTerm{input, output, firstSampleDelay});
    })(stream, inputs, tile);
  }
};

void buildUniversalTerm(StepContext& step) {
  Description output = filtered(step.input);
  detail::markAsDerived(output, "ubp-filter");
  step.chain.append({.description = output,
                     .needs = around(1, 0, 0),
                     .run = UniversalTermRun(output, detail::timeSpanOf(output).low)});
}

void buildGate(StepContext& step) {
  const Arguments& given = step.arguments;
  const double perMicrosecond = 1e-6 * acquisitionOf(step.input).samplingHertz;
  const Interval recorded = detail::timeSpanOf(step.input);
  const Interval open{given.has("start") ? given.number("start") : -INFINITY,
                      given.has("end") ? given.number("end") : INFINITY};
  if (open.low >= open.high) refuse("start must be before end.");
  if (open.low > recorded.high || open.high < recorded.low) {
    refuse("it leaves nothing of the traces, which run from " + toText(recorded.low, 5) + " to " +
           toText(recorded.high, 5) + " µs.");
  }
  const double taper =
      given.isGiven("taper") ? given.number("taper") : std::min(given.number("taper"), (open.high - open.low) / 4);
  const kernels::detail::Gate common{.axis = detail::timeAxisOf(step.input),
                                     .first = static_cast<float>((open.low - recorded.low) * perMicrosecond),
                                     .last = static_cast<float>((open.high - recorded.low) * perMicrosecond),
                                     .taper = static_cast<float>(taper * perMicrosecond)};
  step.chain.append({.description = filtered(step.input),
                     .run = eachImage([common](Stream& stream, const View& input, const View& output) {
                       kernels::detail::Gate gate = common;
                       gate.input = input;
                       gate.output = output;
                       kernels::forEachCell(stream, output.box, gate);
                     })});
}

Parameter timeParameter(std::string name, std::string help) {
  return {.name = std::move(name),
          .help = std::move(help),
          .unit = "µs",
          .slider = {0, 100},
          .limits = {-1e6, 1e6},
          .adapt = [](Parameter& time, const Description& input) {
            if (input.acquisition) time.slider = detail::timeSpanOf(input);
          }};
}

void buildCorrectEnergy(StepContext& step) {
  Pass pass{.description = filtered(step.input)};
  const std::vector<double> energies = takeEnergies(pass.description);
  if (energies.empty()) return step.warn("the pulses' energies are unknown or already applied, so nothing changes.");
  pass.run = [energies, wavelengths = step.input.wavelengths](Stream& stream, const Tiles& inputs, const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const View output = tile.view(wavelength, frame);
      const float gain = 1 / energies[frame * wavelengths + wavelength];
      kernels::forEachCell(stream, output.box,
                           kernels::AddWeighted{inputs[0].view(wavelength, frame), output, gain, false});
    });
  };
  step.chain.append(std::move(pass));
}

StepType traceStep(std::string name, std::string title, std::string help, void (*build)(StepContext&)) {
  return {.name = std::move(name),
          .title = std::move(title),
          .family = "photoacoustic",
          .help = std::move(help),
          .kinds = {Kind::signals},
          .skippable = true,
          .build = build};
}

}  // namespace

PassPtr detail::withDelay(const PassPtr& signals, double microseconds) {
  Pass pass = *signals;
  for (PassPtr& input : pass.inputs) input = withDelay(input, microseconds);
  const bool needsTime = pass.run.target<UniversalTermRun>() != nullptr;
  if (!needsTime && pass.inputs == signals->inputs) return signals;
  if (needsTime) pass.run = UniversalTermRun(pass.description, microseconds);
  pass.key = pass.key.with("delayed", microseconds);
  return std::make_shared<Pass>(std::move(pass));
}

StepType removeMeanStep() {
  return detail::alsoForRasterScans(
      traceStep("remove-mean", "Remove mean", "Subtracts each trace's mean", buildRemoveMean));
}

StepType gateStep() {
  StepType type = traceStep("gate", "Gate", "Zeroes the traces outside a span of time", buildGate);
  type.parameters = {
      timeParameter("start", "After the pulse; by default the first sample"),
      timeParameter("end", "By default the last"),
      {.name = "taper",
       .help = "How long the traces take to fade in and out, within the span; unless given, at most a quarter of it",
       .unit = "µs",
       .initial = "0.5",
       .slider = {0, 5},
       .limits = {0, 1e6}}};
  type.telling = [](const Description& input) {
    const Interval span = input.acquisition ? detail::timeSpanOf(input) : Interval{};
    return Values{{"start", toText(std::lerp(span.low, span.high, 0.1), 3)}};
  };
  return detail::alsoForRasterScans(std::move(type));
}

StepType ubpFilterStep() {
  return traceStep("ubp-filter", "Universal backprojection term",
                   "Xu and Wang's 2 (p - t dp/dt), which fills absorbers in", buildUniversalTerm);
}

StepType correctEnergyStep() {
  return traceStep("correct-energy", "Correct pulse energy", "Divides by each laser pulse's energy",
                   buildCorrectEnergy);
}

}  // namespace diptych

#include "core/steps/photoacoustic/signals.h"

#include <algorithm>
#include <mutex>

#include "core/data/derived_signals.h"

namespace diptych {

const Acquisition& acquisitionOf(const Description& signals) {
  const auto& acquisition = signals.acquisition;
  if (detail::isRasterScan(signals)) return *acquisition;
  if (!acquisition || std::ssize(acquisition->detectorsMillimetres) != signals.grid.size[yAxis] ||
      signals.channels != 1) {
    refuse("the signals need a sampling rate and a position for each detector.");
  }
  return *acquisition;
}

Description filtered(const Description& input, std::string quantity) {
  Description output = input;
  output.encoding = {};
  output.quantity = std::move(quantity);
  output.display.range.reset();
  return output;
}

decltype(Pass::needs) allOf(const Description& input, std::vector<int> axes) {
  return [whole = input.whole(), axes = std::move(axes)](std::size_t, Region region) {
    for (const int axis : axes) region = region.with(axis, 0, whole.end[axis]);
    return region;
  };
}

std::vector<double> binFrequencies(std::int64_t length, double samplingHertz) {
  std::vector<double> frequencies(length);
  for (std::int64_t k = 0; k < length; ++k) frequencies[k] = (2 * k < length ? k : k - length) * samplingHertz / length;
  return frequencies;
}

kernels::Spectrum trapezoid(const std::vector<double>& frequencies, double low, double high, double taper) {
  kernels::Spectrum gains(frequencies.size());
  std::ranges::transform(frequencies, gains.begin(), [&](double frequency) {
    const double f = std::abs(frequency);
    const double beyond = f < low ? 1 - f / low : f > high ? f / high - 1 : 0;
    return beyond == 0 ? 1 : beyond < taper ? 1 - beyond / taper : 0;
  });
  return gains;
}

kernels::Spectrum analyticResponse(std::int64_t length) {
  kernels::Spectrum gains(length);
  for (std::int64_t k = 0; k < length; ++k) gains[k] = k == 0 || 2 * k == length ? 1 : 2 * k < length ? 2 : 0;
  return gains;
}

kernels::Spectrum shifted(const std::vector<double>& values) {
  kernels::Spectrum result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) result[(i + values.size() / 2) % values.size()] = values[i];
  return result;
}

void addLineFilter(StepContext& step, const Description& output, LineFilter filter) {
  struct Designed {
    std::once_flag once;
    std::vector<std::complex<float>> response;
  };
  Pass pass{.description = output, .needs = allOf(step.input, {filter.axis}), .effortPerCell = 30};
  pass.run = [filter = std::move(filter), designed = std::make_shared<Designed>(), wavelengths = output.wavelengths](
                 Stream& stream, const Tiles& inputs, const Tile& tile) {
    std::call_once(designed->once, [&] {
      const kernels::Spectrum exact = filter.design();
      designed->response.assign(exact.begin(), exact.end());
    });
    kernels::SpectralFilter spectral{filter.axis, designed->response, filter.part};
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      if (!filter.divisors.empty()) spectral.gain = 1 / filter.divisors[frame * wavelengths + wavelength];
      kernels::filterSpectrum(stream, inputs.front().view(wavelength, frame), tile.view(wavelength, frame), spectral);
    });
  };
  step.chain.append(std::move(pass));
}

std::vector<double> takeEnergies(Description& output) {
  auto acquisition = std::make_shared<Acquisition>(acquisitionOf(output));
  std::vector<double> energies;
  std::swap(energies, acquisition->pulseEnergies);
  for (std::int64_t i = 0; i < std::ssize(energies); ++i) {
    if (energies[i] > 0 && std::isfinite(energies[i])) continue;
    refuse("a pulse of frame " + std::to_string(i / output.wavelengths) + " has the energy " + toText(energies[i]) +
           "; leave that frame out with `select frames=`.");
  }
  output.acquisition = std::move(acquisition);
  return energies;
}

Parameter frequencyParameter(std::string name, std::string help, std::string initial) {
  return {.name = std::move(name),
          .help = std::move(help),
          .unit = "Hz",
          .initial = std::move(initial),
          .slider = {1e3, 2e7},
          .limits = {0, 1e12},
          .logarithmic = true};
}

Interval passBand(StepContext& step) {
  const Interval band{step.arguments.number("low"), step.arguments.number("high")};
  const double rate = acquisitionOf(step.input).samplingHertz;
  if (band.low >= band.high) refuse("low must be below high.");
  if (band.low >= rate / 2) refuse("low must be below half the sampling rate, which is " + toText(rate / 2) + " Hz.");
  if (band.high < rate / detail::samplesOf(step.input)) {
    step.warn("the band ends below the lowest frequency that a trace resolves; frequencies are in Hz, as in high=7e6.");
  }
  return band;
}

StepType detail::alsoForRasterScans(StepType type) {
  type.kinds.push_back(Kind::volume);
  type.objection = [](const Description& input) -> std::string {
    if (input.kind == Kind::signals || isRasterScan(input)) return {};
    return "it takes signals or a raster scan, but gets a volume. Check the order of the steps.";
  };
  return type;
}

void detail::markAsDerived(Description& signals, const std::string& step) { signals.metadata[derivedKey] = step; }

std::string detail::derivedBy(const Description& signals) {
  return signals.metadata.contains(derivedKey) ? signals.metadata.at(derivedKey) : "";
}

void detail::forgetDerivation(Description& image) { image.metadata.erase(derivedKey); }

Finding detail::rememberedBy(StepContext& step, Key key, const std::function<Finding()>& search) {
  const Chain own = step.chain;
  step.chain = own.startedFrom(std::make_shared<Pass>(Pass{.key = key}));
  Finding found = step.remembered("search", search);
  step.chain = own;
  return found;
}

}  // namespace diptych

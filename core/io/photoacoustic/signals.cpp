#include "core/io/photoacoustic/signals.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/arrays/array_axes.h"
#include "core/io/storage/file.h"
#include "core/io/storage/raw_array.h"

namespace diptych {
namespace {

void warn(Traces& traces, const std::filesystem::path& path, const std::string& rest) {
  traces.warnings.add({path, rest});
}

}  // namespace

std::vector<int> findTraceAxes(const std::vector<std::int64_t>& shape, std::int64_t detectors,
                               const std::filesystem::path& path) {
  const std::size_t rank = shape.size();
  if (rank < 2 || rank > 4)
    throw fileError(path, "has traces on " + std::to_string(rank) + " axes; 2 to 4 can be read.");
  const auto samplesIf = [&](std::size_t pair) {
    return shape[pair] == detectors ? shape[pair + 1] : shape[pair + 1] == detectors ? shape[pair] : -1;
  };
  const std::size_t pair = samplesIf(0) > samplesIf(rank - 2) ? 0 : rank - 2;
  if (samplesIf(pair) < 0) {
    throw fileError(path,
                    "has traces of " + detail::shapeText(shape) + ", and no axis fits its " +
                        std::to_string(detectors) + " detectors.",
                    {"Check the detector positions."});
  }
  if (samplesIf(pair) == detectors) {
    throw fileError(
        path, "has as many samples as detectors (" + std::to_string(detectors) + "), so its axes cannot be told apart.",
        {"For a bare array, give --time-axis."});
  }
  std::vector<int> axes{shape[pair] == detectors ? yAxis : xAxis, shape[pair] == detectors ? xAxis : yAxis};
  for (const int axis : {wavelengthAxis, frameAxis}) {
    if (axes.size() < rank) axes.insert(pair == 0 ? axes.end() : axes.begin(), axis);
  }
  return axes;
}

Description describeTraces(const std::vector<std::int64_t>& shape, const std::vector<int>& axes, ValueType type) {
  Description description{
      .kind = Kind::signals, .grid = {.space = Space::sinogram}, .encoding = {.type = type}, .quantity = "pressure"};
  for (std::size_t i = 0; i < axes.size(); ++i) setSize(description, axes[i], shape[i]);
  return description;
}

void attachAcquisition(Traces& traces, Acquisition acquisition, const std::filesystem::path& path) {
  Description& description = traces.description;
  if (!(acquisition.samplingHertz > 0 && std::isfinite(acquisition.samplingHertz))) {
    throw fileError(path, "has a sampling rate of " + toText(acquisition.samplingHertz) + " Hz.",
                    {"It must be positive."});
  }
  const auto isFinite = [](double value) { return std::isfinite(value); };
  for (const Vec3 position : acquisition.detectorsMillimetres) {
    if (!isFinite(length(position))) throw fileError(path, "has a detector position that is not a number.");
  }
  if (!(acquisition.speedMetresPerSecond > 0 && isFinite(*acquisition.speedMetresPerSecond)))
    acquisition.speedMetresPerSecond.reset();

  std::vector<double>& energies = acquisition.pulseEnergies;
  if (std::ranges::count(energies, 0) == std::ssize(energies)) energies.clear();
  const bool positive = std::ranges::all_of(energies, [&](double energy) { return energy > 0 && isFinite(energy); });
  if (!energies.empty() && (!positive || std::ssize(energies) != description.frames * description.wavelengths)) {
    warn(traces, path, "lacks a positive energy for some pulses, so none is used.");
    energies.clear();
  }
  std::vector<double>& response = acquisition.impulseResponse;
  if (!response.empty() &&
      (std::ssize(response) != description.grid.size[0] || !std::ranges::all_of(response, isFinite))) {
    warn(traces, path, "has an impulse response that is not one number for each sample, so it is not used.");
    response.clear();
  }
  description.grid.indexToWorld = Affine::scaling({1e6 / acquisition.samplingHertz, 1, 1});
  description.acquisition = std::make_shared<Acquisition>(std::move(acquisition));
}

void attachWavelengths(Traces& traces, std::vector<double> wavelengths, const std::filesystem::path& path) {
  if (wavelengths.empty()) return;
  for (double& wavelength : wavelengths) {
    if (wavelength < 1e-3) wavelength = std::round(wavelength * 1e12) / 1e3;
  }
  const bool light =
      std::ranges::all_of(wavelengths, [](double nanometres) { return nanometres >= 100 && nanometres <= 1e5; });
  if (light && std::ssize(wavelengths) == traces.description.wavelengths) {
    traces.description.wavelengthsNanometres = std::move(wavelengths);
  } else {
    warn(traces, path, "lists wavelengths that do not fit its traces or are not those of light, so they are not used.");
  }
}

std::vector<double> perFrame(const std::vector<double>& values, const Description& description) {
  const std::int64_t each = std::ssize(values) == description.frames ? 1 : description.wavelengths;
  if (std::ssize(values) != description.frames * each) return {};
  std::vector<double> firsts(description.frames);
  for (std::int64_t frame = 0; frame < description.frames; ++frame) firsts[frame] = values[frame * each];
  return std::ranges::all_of(firsts, [](double value) { return std::isfinite(value); }) ? firsts
                                                                                        : std::vector<double>();
}

std::vector<double> secondsSinceFirst(std::vector<double> readings, double secondsPerTick) {
  const double first = readings.empty() ? 0 : readings.front();
  for (double& reading : readings) reading = (reading - first) * secondsPerTick;
  return readings;
}

}  // namespace diptych

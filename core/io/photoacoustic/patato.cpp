#include <algorithm>

#include "core/io/photoacoustic/hdf5_layouts.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace {

std::optional<double> setting(const Hdf5File& file, const std::string& name) {
  for (const char* object : {patatoArray, "/"}) {
    if (const std::vector<double> values = file.attribute(object, name); !values.empty()) return values.front();
  }
  return std::nullopt;
}

std::vector<Vec3> detectorsOf(const Hdf5File& file) {
  const Hdf5File::Shape shape = file.shape("/GEOMETRY");
  const std::vector<double> metres = file.numbers("/GEOMETRY");
  if (shape.size() != 2 || shape[1] != 3 || metres.empty())
    throw fileError(file.path(), "lacks rows of x, y, z in /GEOMETRY.");
  std::vector<Vec3> detectors;
  for (std::size_t i = 0; i < metres.size(); i += 3)
    detectors.push_back(Vec3{metres[i], metres[i + 1], metres[i + 2]} * 1000);
  return detectors;
}

}  // namespace

Traces describePatato(const Hdf5File& file) {
  const std::optional<double> rate = setting(file, "fs");
  if (!rate) throw fileError(file.path(), "has no sampling rate: /raw_data lacks the attribute fs.");
  Acquisition acquisition{.samplingHertz = *rate,
                          .detectorsMillimetres = detectorsOf(file),
                          .speedMetresPerSecond = setting(file, "speedofsound"),
                          .impulseResponse = file.numbers("/irf"),
                          .pulseEnergies = file.numbers("/OverallCorrectionFactor")};
  const auto isNan = [](double value) { return std::isnan(value); };
  if ((acquisition.pulseEnergies.empty() || std::ranges::any_of(acquisition.pulseEnergies, isNan)) &&
      file.has("/POWER")) {
    acquisition.pulseEnergies = file.numbers("/POWER");
  }

  const Hdf5File::Shape shape = file.shape(patatoArray);
  const std::int64_t detectors = std::ssize(acquisition.detectorsMillimetres);
  Traces traces{.axes = shape.size() == 4 && shape[2] == detectors
                            ? std::vector<int>{frameAxis, wavelengthAxis, yAxis, xAxis}
                            : findTraceAxes(shape, detectors, file.path())};
  Description& description = traces.description = describeTraces(shape, traces.axes, file.valueType(patatoArray));
  description.frameZMillimetres = perFrame(file.numbers("/Z-POS"), description);
  // The scanner's clock counts tenths of a microsecond; some files have seconds instead.
  const std::vector<double> clock = perFrame(file.numbers("/timestamp"), description);
  description.frameSeconds = secondsSinceFirst(clock, !clock.empty() && clock.front() > 1e15 ? 1e-7 : 1);
  attachAcquisition(traces, std::move(acquisition), file.path());
  attachWavelengths(traces, file.numbers("/wavelengths"), file.path());
  return traces;
}

}  // namespace diptych

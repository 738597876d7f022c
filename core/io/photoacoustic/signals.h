#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/data/acquisition.h"
#include "core/data/description.h"
#include "core/data/warnings.h"

// What the readers of photoacoustic signals share.
namespace diptych {

/// An array of traces in a file, and what is known about them.
struct Traces {
  Description description;
  std::vector<int> axes;  ///< What each of the array's axes is, slowest first.
  Warnings warnings;
};

/// Tells an array's axes apart by the number of detectors. The detectors and the samples are its first two axes or
/// its last two, either way round; next to them come the wavelengths, and then the frames. Throws if the count fits
/// no axis, or both.
std::vector<int> findTraceAxes(const std::vector<std::int64_t>& shape, std::int64_t detectors,
                               const std::filesystem::path& path);

/// Signals of this shape, with no acquisition yet.
Description describeTraces(const std::vector<std::int64_t>& shape, const std::vector<int>& axes, ValueType type);

/// Gives signals their acquisition, and with it their time axis. Throws if the rate or a position is not a number.
/// Energies and an impulse response that do not fit are dropped with a warning.
void attachAcquisition(Traces& traces, Acquisition acquisition, const std::filesystem::path& path);

/// Takes them if there is one for each and they are wavelengths of light, in metres or nanometres.
void attachWavelengths(Traces& traces, std::vector<double> wavelengths, const std::filesystem::path& path);

/// The first of each frame's values, from a list with one for each frame or for each pulse; else none.
std::vector<double> perFrame(const std::vector<double>& values, const Description& description);
/// Clock readings as seconds since the first.
std::vector<double> secondsSinceFirst(std::vector<double> readings, double secondsPerTick);

}  // namespace diptych

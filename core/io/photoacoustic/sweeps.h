#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The pulses of a scan, sorted into sweeps of its wavelengths.
namespace diptych::detail {

struct Pulse {
  double nanometres = 0;  ///< NaN if the pulse names none.
  std::string sweep;      ///< Anything that differs from one sweep to the next, if the file has such.
};

/// The numbers of the pulses that make up whole sweeps, as [sweep][wavelength].
std::vector<std::int64_t> wholeSweeps(const std::vector<Pulse>& pulses, const std::vector<double>& wavelengths);

}  // namespace diptych::detail

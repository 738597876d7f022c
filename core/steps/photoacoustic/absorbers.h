#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace diptych {

/// An extinction spectrum, at ascending wavelengths.
struct Absorber {
  std::string name;
  std::vector<double> nanometres, extinction;

  /// Interpolated linearly. Throws a usage error outside the table.
  double at(double wavelengthNanometres) const;
};

/// "hb" and "hbo2", in 1/(cm M).
std::vector<Absorber> haemoglobins();

/// A table whose heading names the columns: the wavelength in nm, then one for each absorber.
std::vector<Absorber> loadAbsorbers(const std::filesystem::path& path);

}  // namespace diptych

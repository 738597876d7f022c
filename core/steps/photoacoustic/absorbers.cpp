#include "core/steps/photoacoustic/absorbers.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/data/text.h"
#include "core/io/write.h"
#include "core/steps/arguments.h"

namespace diptych {

double Absorber::at(double wavelengthNanometres) const {
  // Wavelengths that were stored in metres come back a hair off.
  const double wanted = std::round(wavelengthNanometres * 1e3) / 1e3;
  if (!(wanted >= nanometres.front() && wanted <= nanometres.back())) {
    refuse("the spectrum of " + name + " runs from " + toText(nanometres.front()) + " to " + toText(nanometres.back()) +
           " nm, and the input has " + toText(wanted) + "; leave that out with wavelengths=.");
  }
  const std::size_t next = std::ranges::lower_bound(nanometres, wanted) - nanometres.begin();
  if (nanometres[next] == wanted) return extinction[next];
  const double share = (wanted - nanometres[next - 1]) / (nanometres[next] - nanometres[next - 1]);
  return std::lerp(extinction[next - 1], extinction[next], share);
}

std::vector<Absorber> loadAbsorbers(const std::filesystem::path& path) {
  const std::vector<std::string> lines = split(readTextFile(path), "\n");
  const auto fail = [&](const std::string& why) { refuse(path.string() + ": " + why); };
  std::vector<std::string> heading;
  std::map<double, std::vector<double>> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    std::string line = trimmed(lines[i]);
    const char* separator = line.find('\t') != std::string::npos  ? "\t"
                            : line.find(';') != std::string::npos ? ";"
                                                                  : ",";
    if (*separator != ',') std::ranges::replace(line, ',', '.');
    std::vector<std::string> cells = split(line, separator);
    std::vector<double> numbers;
    for (std::string& cell : cells) {
      std::erase(cell, '"');
      cell = lowercase(trimmed(cell));
      if (const auto number = toNumber(cell); number && std::isfinite(*number)) numbers.push_back(*number);
    }
    if (std::ranges::all_of(cells, &std::string::empty)) continue;
    if (rows.empty() && !toNumber(cells.front())) {
      heading = cells;
    } else if (heading.size() < 2) {
      fail("it needs a heading that names its columns, such as wavelength,melanin.");
    } else if (numbers.size() != heading.size() || !rows.emplace(numbers.front(), numbers).second) {
      fail("line " + toText(i + 1) + " must hold a new wavelength and " + toText(heading.size() - 1) +
           " more numbers.");
    }
  }
  if (rows.empty()) fail("it holds no spectra.");

  std::vector<Absorber> absorbers;
  for (std::size_t column = 1; column < heading.size(); ++column) {
    Absorber& absorber = absorbers.emplace_back(heading[column]);
    for (const auto& [wavelength, numbers] : rows) {
      absorber.nanometres.push_back(wavelength);
      absorber.extinction.push_back(numbers[column]);
    }
  }
  return absorbers;
}

}  // namespace diptych

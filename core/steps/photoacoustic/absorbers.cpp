#include "core/steps/photoacoustic/absorbers.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/number_table.h"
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
  NumberTable table;
  try {
    table = readNumberTable(path);
  } catch (const Error& error) {
    throw Error(error.message(), ErrorCode::usage);
  }
  if (table.headings.empty())
    throw Error({path, "needs a heading that names its columns, such as nm,melanin."}, ErrorCode::usage);
  // A line of units such as 1/cm may follow the names.
  const auto givesUnits = [](const std::vector<std::string>& line) {
    return line.back().find_first_of("/([") != std::string::npos;
  };
  if (table.headings.size() > 1 && givesUnits(table.headings.back())) table.headings.pop_back();
  const std::vector<std::string>& names = table.headings.back();
  std::ranges::sort(table.rows);
  const auto wavelengthOf = [](const std::vector<double>& row) { return row.front(); };
  if (const auto twice = std::ranges::adjacent_find(table.rows, {}, wavelengthOf); twice != table.rows.end()) {
    throw Error({path, "has two rows for " + toText(twice->front()) + " nm.", {"Remove one."}}, ErrorCode::usage);
  }

  std::vector<Absorber> absorbers;
  for (std::size_t column = 1; column < names.size(); ++column) {
    Absorber& absorber = absorbers.emplace_back(lowercase(names[column]));
    for (const std::vector<double>& row : table.rows) {
      absorber.nanometres.push_back(wavelengthOf(row));
      absorber.extinction.push_back(row[column]);
    }
  }
  return absorbers;
}

}  // namespace diptych

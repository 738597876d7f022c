#include "core/data/length_unit.h"

#include <algorithm>
#include <map>

#include "core/data/text.h"

namespace diptych {

std::optional<double> millimetresPerUnit(const std::string& name) {
  // Micro has two signs in Unicode, and ImageJ spells one of them out.
  static const std::map<double, std::vector<std::string>> units{
      {1e-9, {"pm", "picometre", "picometer"}},
      {1e-7, {"angstrom", "\u00C5", "\u212B", "\\u00c5"}},
      {1e-6, {"nm", "nanometre", "nanometer"}},
      {1e-3, {"um", "\u00B5m", "\u03BCm", "\\u00b5m", "micron", "micrometre", "micrometer"}},
      {1, {"mm", "millimetre", "millimeter"}},
      {10, {"cm", "centimetre", "centimeter"}},
      {25.4, {"inch", "inche"}},
      {1000, {"m", "metre", "meter"}},
  };
  std::string singular = lowercase(trimmed(name));
  if (singular.size() > 3 && singular.ends_with('s')) singular.pop_back();
  for (const auto& [millimetres, names] : units) {
    if (std::ranges::count(names, singular) > 0) return millimetres;
  }
  return std::nullopt;
}

}  // namespace diptych

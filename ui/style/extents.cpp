#include "ui/style/extents.h"

#include <cmath>

#include "core/data/microscopic.h"
#include "ui/style/text.h"

namespace diptych {

QString extentText(double extent, int dimensions, const Grid& grid) {
  if (std::isnan(extent)) return {};
  const auto in = [&](double factor, const QString& unit) {
    return numberText(extent * std::pow(factor, dimensions)) + " " + unit + QStringList{"", "²", "³"}[dimensions - 1];
  };
  const QString unit = toQt(grid.lengthUnit());
  if (detail::isMicroscopic(grid)) return in(detail::micronsPerMillimetre, "µm");
  if (unit == "m" && std::abs(extent) >= std::array{1e4, 1e5, 1e8}[dimensions - 1]) return in(1e-3, "km");
  if (unit == "mm" && dimensions == 3 && extent >= 1000) return numberText(extent / 1000) + " mL";
  return in(1, unit);
}

QString crsText(const Crs& crs) { return crs.name == "unnamed" || crs.name == "unknown" ? QString() : toQt(crs.name); }

}  // namespace diptych

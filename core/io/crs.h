#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/data/grid.h"

namespace diptych {

/// Reads an authority's code such as "EPSG:4326", WKT or a PROJ string. Throws a usage error.
Crs parseCrs(const std::string& definition);

/// True if a position means the same in both, however they are spelt. Heights and the order of axes do not count.
bool isSameCrs(const Crs& a, const Crs& b);

/// Metres per unit of a name such as "m", "feet" or "US survey foot"; nothing for any other quantity.
std::optional<double> metresPerHeightUnit(const std::string& name);
/// "m", "ft" or "cm"; empty for a unit with no short name.
std::string heightUnitName(double metres);

/// In degrees north and east, on the CRS's own datum.
struct LatitudeLongitude {
  double latitude = 0, longitude = 0;
};

/// Finds where world coordinates lie on the globe. Making one takes milliseconds, so keep it. Thread-safe.
class GlobeLocator {
 public:
  explicit GlobeLocator(const Crs& crs);

  /// Nothing if the CRS is unknown or local, or the position is outside its projection.
  std::optional<LatitudeLongitude> locate(Vec3 world) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace diptych

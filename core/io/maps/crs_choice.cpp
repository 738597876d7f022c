#include "core/io/maps/crs_choice.h"

#include <ogr_spatialref.h>

#include "core/data/description_key.h"
#include "core/data/text.h"
#include "core/io/crs.h"
#include "core/io/maps/recent.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

double eastOf(double meridian, double longitude) { return std::fmod(longitude - meridian + 720, 360); }

std::string utmZoneAt(const std::optional<LatitudeLongitude>& centre) {
  if (!centre) throw usageError("the map's centre has no place on the globe, and so no UTM zone.");
  if (centre->latitude > 84 || centre->latitude < -80) {
    throw usageError("UTM does not reach the map's latitude of " + toText(centre->latitude, 4) + "°.",
                     {std::string("Give a polar CRS, such as crs=EPSG:") + (centre->latitude > 0 ? "3413." : "3031.")});
  }
  const int zone = static_cast<int>(eastOf(-180, centre->longitude) / 6) + 1;
  return "EPSG:" + std::to_string((centre->latitude >= 0 ? 32600 : 32700) + zone);
}

bool isFarOutside(const OGRSpatialReference& reference, const LatitudeLongitude& place) {
  constexpr double marginDegrees = 6;
  double west = 0, south = 0, east = 0, north = 0;
  if (!reference.GetAreaOfUse(&west, &south, &east, &north, nullptr) || west < -180) return false;
  const double width = east - west + (east < west ? 360 : 0);
  return place.latitude < south - marginDegrees || place.latitude > north + marginDegrees ||
         eastOf(west - marginDegrees, place.longitude) > width + 2 * marginDegrees;
}

CrsChoice choose(const std::string& definition, const Grid& map) {
  const auto centre = GlobeLocator(map.crs).locate(map.indexToWorld(map.centreIndex()));
  CrsChoice choice{.definition = lowercase(definition) == "utm" ? utmZoneAt(centre) : definition};
  choice.crs = parseCrs(choice.definition);
  const OGRSpatialReference reference(choice.crs.wkt.c_str());
  if (!reference.IsProjected() && !reference.IsGeographic()) {
    throw usageError(choice.crs.name + " holds no map: it is neither projected nor geographic.",
                     {"Give a CRS such as EPSG:3857, or utm."});
  }
  choice.hasHeights = reference.IsVertical();
  choice.isFarFromItsArea = centre && isFarOutside(reference, *centre);
  return choice;
}

}  // namespace

CrsChoice chooseCrs(const std::string& definition, const Grid& map) {
  return *recent(keyOf(map).with(definition), [&] { return choose(definition, map); });
}

}  // namespace diptych::detail

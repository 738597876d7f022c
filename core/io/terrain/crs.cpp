#include "core/io/crs.h"

#include <ogr_spatialref.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "core/data/text.h"
#include "core/io/terrain/gdal.h"

namespace diptych {

Crs crsOf(OGRSpatialReferenceH handle) {
  const OGRSpatialReference* reference = OGRSpatialReference::FromHandle(handle);
  if (!reference || reference->IsEmpty()) return {};
  const std::array<const char*, 2> format{"FORMAT=WKT2_2019", nullptr};
  Crs crs{.wkt = reference->exportToWkt(format.data()), .name = reference->GetName() ? reference->GetName() : ""};
  const char* authority = reference->GetAuthorityName(nullptr);
  const char* code = reference->GetAuthorityCode(nullptr);
  if (authority && code) crs.name += std::string(" (") + authority + ":" + code + ")";

  crs.geographic = reference->IsGeographic();
  crs.unit = crs.geographic ? reference->GetAngularUnits() / radiansPerDegree : reference->GetLinearUnits();
  if (std::abs(crs.unit - 1) < 1e-12) crs.unit = 1;  // WKT rounds the size of a degree.
  if (crs.geographic || reference->IsProjected()) {
    crs.semiMajorMetres = reference->GetSemiMajor();
    crs.flattening = 1 - reference->GetSemiMinor() / crs.semiMajorMetres;
  }
  return crs;
}

Crs parseCrs(const std::string& definition) {
  startGdal();
  OGRSpatialReference reference;
  if (reference.SetFromUserInput(definition.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) !=
      OGRERR_NONE) {
    throw usageError("unknown CRS '" + definition + "'; give a code such as EPSG:4326, WKT or a PROJ string.");
  }
  return crsOf(OGRSpatialReference::ToHandle(&reference));
}

bool isSameCrs(const Crs& a, const Crs& b) {
  if (a.wkt == b.wkt) return true;
  // A comparison takes milliseconds, and every move of a slider asks for the same one.
  thread_local std::map<std::pair<std::string, std::string>, bool> compared;
  if (const auto known = compared.find({a.wkt, b.wkt}); known != compared.end()) return known->second;

  startGdal();
  OGRSpatialReference first, second;
  const auto read = [](OGRSpatialReference& reference, const Crs& crs) {
    return reference.importFromWkt(crs.wkt.c_str()) == OGRERR_NONE && reference.DemoteTo2D(nullptr) == OGRERR_NONE;
  };
  const std::array<const char*, 3> leniently{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                             "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
  return compared[{a.wkt, b.wkt}] = read(first, a) && read(second, b) && first.IsSame(&second, leniently.data());
}

std::optional<double> metresPerHeightUnit(const std::string& name) {
  static const std::map<double, std::vector<std::string>> units{
      {1, {"m", "metre", "meter", "metres", "meters"}},
      {0.1, {"dm", "decimetre", "decimeter", "decimetres", "decimeters"}},
      {0.01, {"cm", "centimetre", "centimeter", "centimetres", "centimeters"}},
      {0.001, {"mm", "millimetre", "millimeter", "millimetres", "millimeters"}},
      {1000, {"km", "kilometre", "kilometer", "kilometres", "kilometers"}},
      {0.0254, {"in", "inch", "inches"}},
      {0.9144, {"yd", "yard", "yards"}},
      {1.8288, {"fathom", "fathoms"}},
      {0.3048, {"ft", "foot", "feet", "international foot"}},
      {metresPerSurveyFoot, {"us survey foot", "us survey feet", "us-ft", "ftus", "foot_us", "us_survey_foot"}},
  };
  for (const auto& [metres, names] : units) {
    if (std::ranges::count(names, lowercase(trimmed(name))) > 0) return metres;
  }
  return std::nullopt;
}

std::string heightUnitName(double metres) {
  for (const char* name : {"m", "ft", "dm", "cm", "mm", "km", "in", "yd", "fathom"}) {
    if (std::abs(metres / *metresPerHeightUnit(name) - 1) < 1e-4) return name;
  }
  return {};
}

struct GlobeLocator::State {
  std::mutex mutex;
  std::unique_ptr<OGRCoordinateTransformation> toGlobe;
  double degreesPerUnit = 1;
  double primeMeridian = 0;
};

GlobeLocator::GlobeLocator(const Crs& crs) : state_(std::make_shared<State>()) {
  if (crs.wkt.empty()) return;
  startGdal();
  OGRSpatialReference world;
  OGRSpatialReference globe;
  if (world.importFromWkt(crs.wkt.c_str()) != OGRERR_NONE || globe.CopyGeogCSFrom(&world) != OGRERR_NONE) return;
  world.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  globe.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  state_->toGlobe.reset(OGRCreateCoordinateTransformation(&world, &globe));
  state_->degreesPerUnit = globe.GetAngularUnits() / radiansPerDegree;
  state_->primeMeridian = globe.GetPrimeMeridian();
}

std::optional<LatitudeLongitude> GlobeLocator::locate(Vec3 world) const {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->toGlobe || !state_->toGlobe->Transform(1, &world.x, &world.y)) return std::nullopt;
  return LatitudeLongitude{world.y * state_->degreesPerUnit, world.x * state_->degreesPerUnit + state_->primeMeridian};
}

}  // namespace diptych

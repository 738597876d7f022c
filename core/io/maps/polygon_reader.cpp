#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>

#include "core/data/text.h"
#include "core/io/crs.h"
#include "core/io/maps/polygons.h"
#include "core/io/maps/vector_files.h"
#include "core/io/series.h"
#include "core/io/storage/file.h"
#include "core/io/terrain/gdal.h"
#include "core/io/terrain/raster_reader.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// The longer side of the grid that polygons have by themselves.
constexpr double ownCells = 2048;

std::vector<std::string> shapefilesInZip(const fs::path& path) {
  const std::string root = "/vsizip/" + fs::absolute(path).string() + "/";
  std::vector<std::string> names;
  for (const char* member : CPLStringList(VSIReadDirRecursive(root.c_str()))) {
    if (extensionOf(member) == ".shp" && !stemOf(member).starts_with('.')) names.push_back(root + member);
  }
  std::ranges::sort(names);
  return names;
}

/// The layers of a file that may hold polygons, open.
class VectorFile {
 public:
  explicit VectorFile(const fs::path& path) {
    startGdal();
    takeGdalLoss();
    const std::string extension = extensionOf(path);
    // The extension picks the one driver that may look at it.
    const std::array<const char*, 2> driver{extension == ".gpkg"      ? "GPKG"
                                            : extension == ".geojson" ? "GeoJSON"
                                                                      : "ESRI Shapefile"};
    for (const std::string& name :
         extension == ".zip" ? shapefilesInZip(path) : std::vector{fs::absolute(path).string()}) {
      CPLErrorReset();
      GDALDatasetUniquePtr file(GDALDataset::Open(name.c_str(), GDAL_OF_VECTOR, driver.data()));
      if (!file) throw whyUnreadable(path);
      for (OGRLayer* layer : file->GetLayers()) {
        const OGRwkbGeometryType type = wkbFlatten(layer->GetGeomType());
        if (type == wkbUnknown || type == wkbGeometryCollection || OGR_GT_IsSurface(type) ||
            OGR_GT_IsSubClassOf(type, wkbMultiSurface))
          layers.push_back(layer);
      }
      for (const char* part : CPLStringList(file->GetFileList())) {
        if (extension == ".shp") parts.emplace_back(part);
      }
      files_.push_back(std::move(file));
    }
  }

  std::vector<SeriesChoice> choices() const {
    std::vector<SeriesChoice> all(layers.size());
    std::ranges::transform(layers, all.begin(),
                           [](OGRLayer* one) { return SeriesChoice{one->GetName(), one->GetName()}; });
    return all;
  }

  std::vector<OGRLayer*> layers;
  std::vector<fs::path> parts;

 private:
  static Error whyUnreadable(const fs::path& path) {
    const std::string cause = takeGdalLoss();
    if (cause.find(".shx") != std::string::npos && cause.starts_with("Unable to open"))
      return fileError(path, "needs the .shx of the same name beside it.");
    return cause.empty() ? fileError(path, "is cut short, or not what its name says.") : cutShortError(path, cause);
  }

  std::vector<GDALDatasetUniquePtr> files_;
};

void addPolygons(const OGRGeometry& geometry, std::int64_t label, std::vector<Polygon>& polygons) {
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
    for (const OGRGeometry* part : *geometry.toGeometryCollection()) addPolygons(*part, label, polygons);
  }
  if (!OGR_GT_IsSubClassOf(type, wkbCurvePolygon) || geometry.IsEmpty()) return;
  const std::unique_ptr<OGRPolygon> straight(geometry.toCurvePolygon()->CurvePolyToPoly());
  Polygon& polygon = polygons.emplace_back(Polygon{.label = label});
  for (const OGRLinearRing* ring : *straight) {
    Ring& points = polygon.rings.emplace_back();
    for (int i = 0; i < ring->getNumPoints(); ++i)
      polygon.extent.add(points.emplace_back(ring->getX(i), ring->getY(i)));
  }
}

int fieldNamed(const std::string& name, OGRLayer& layer, const fs::path& path) {
  const OGRFeatureDefn& definition = *layer.GetLayerDefn();
  if (const int index = definition.GetFieldIndex(name.c_str()); index >= 0) return index;
  std::vector<std::string> names(definition.GetFieldCount());
  for (int i = 0; i < std::ssize(names); ++i) names[i] = definition.GetFieldDefn(i)->GetNameRef();
  throw Error({path, "has no attribute '" + name + "'" + (names.empty() ? "." : ", only " + join(names, ", ") + ".")},
              ErrorCode::usage);
}

/// Gives each feature its label: its place in the file, the number in an attribute, or the rank of the text in one.
class Labeller {
 public:
  Labeller(OGRLayer& layer, const std::string& field, fs::path path)
      : path_(std::move(path)),
        field_(field.empty() ? -1 : fieldNamed(field, layer, path_)),
        nameField_(layer.GetLayerDefn()->GetFieldIndex("name")) {
    const OGRFieldType type = field_ < 0 ? OFTInteger : layer.GetLayerDefn()->GetFieldDefn(field_)->GetType();
    isText_ = type != OFTInteger && type != OFTInteger64 && type != OFTReal;
    if (!isText_) return;
    for (const auto& feature : layer) {
      if (feature->IsFieldSetAndNotNull(field_)) ranks_[feature->GetFieldAsString(field_)];
    }
    for (auto& [text, rank] : ranks_) names[rank = std::ssize(names) + 1] = {text};
  }

  /// Nothing if its attribute is not set.
  std::optional<std::int64_t> labelOf(const OGRFeature& feature) {
    ++count_;
    if (field_ >= 0 && !feature.IsFieldSetAndNotNull(field_)) return std::nullopt;
    if (isText_) return ranks_[feature.GetFieldAsString(field_)];
    const double number = field_ < 0 ? count_ : feature.GetFieldAsDouble(field_);
    if (number != std::round(number) || std::abs(number) > rangeOf(ValueType::int32).high) {
      throw fileError(path_,
                      "has " + toText(number, 12) + " in that attribute, and a label is a whole number of 32 bits.",
                      {"Choose another with --field."});
    }
    const std::int64_t label = std::llround(number);
    const std::string name = nameField_ < 0 ? "" : feature.GetFieldAsString(nameField_);
    // Polygons that share a label but not a name leave it without one.
    const auto [known, isNew] = names.try_emplace(label, LabelName{name});
    if (!isNew && known->second.name != name) known->second.name.clear();
    return label;
  }

  std::map<std::int64_t, LabelName> names;

 private:
  fs::path path_;
  int field_, nameField_;
  bool isText_ = false;
  std::int64_t count_ = 0;
  std::map<std::string, std::int64_t> ranks_;
};

Crs crsOfPolygons(OGRLayer& layer, const Extent& extent, const fs::path& path, const OpenOptions& options,
                  const std::string& loss) {
  if (!options.crs.empty()) return parseCrs(options.crs);
  const Remedy remedy{"Give it with --crs, as in --crs NAME=EPSG:32610 for the layer NAME.", Remedy::Setting::crs};
  Crs crs = crsOf(OGRSpatialReference::ToHandle(const_cast<OGRSpatialReference*>(layer.GetSpatialRef())));
  // GDAL takes a GeoJSON whose CRS it cannot look up to be in degrees.
  if (!loss.empty()) throw fileError(path, "has a CRS or another part that cannot be read (" + loss + ").", remedy);
  if (crs.wkt.empty() || crs.name.starts_with("Undefined"))
    throw fileError(path, "has no CRS, so nothing says where its polygons lie.", remedy);
  const auto farthest = [&](int axis) { return std::max(-extent.low[axis], extent.high[axis]) * crs.unit; };
  if (crs.geographic && (farthest(xAxis) > 361 || farthest(yAxis) > 91))
    throw fileError(path, "has no CRS that fits: its coordinates would be degrees, and are too large.", remedy);
  return crs;
}

Description describe(const std::vector<Polygon>& polygons, const Extent& extent, const Crs& crs) {
  const Vec3 size = extent.high - extent.low;
  const double cell = std::max(size.x, size.y) / ownCells;
  Grid grid{.indexToWorld = Affine::scaling({cell, -cell, 1}), .space = Space::ground, .crs = crs};
  grid.indexToWorld.origin = {extent.low.x + cell / 2, extent.high.y - cell / 2, 0};
  for (const int axis : {xAxis, yAxis}) grid.size[axis] = std::max(std::llround(size[axis] / cell), 1LL);
  const auto [least, most] = std::ranges::minmax_element(polygons, {}, &Polygon::label);
  const ValueType type = least->label < 0 || most->label >= UINT16_MAX ? ValueType::int32
                         : most->label >= UINT8_MAX                    ? ValueType::uint16
                                                                       : ValueType::uint8;
  return {.kind = Kind::labels, .grid = grid, .encoding = {type}};
}

}  // namespace

const std::vector<FileFormat>& vectorFormats() {
  static const std::vector<FileFormat> formats{
      {"GeoPackage", {".gpkg"}}, {"GeoJSON", {".geojson"}}, {"Shapefile", {".shp"}}};
  return formats;
}

bool namesVectorFormat(const fs::path& path) {
  return std::ranges::any_of(vectorFormats(), [&](const auto& one) { return one.extensions[0] == extensionOf(path); });
}

bool isVectorFile(const fs::path& path) {
  if (std::error_code ignored; fs::file_size(path, ignored) == 0) return false;
  if (extensionOf(path) == ".zip") return rastersIn(path).empty() && !shapefilesInZip(path).empty();
  return namesVectorFormat(path) && (extensionOf(path) != ".gpkg" || rastersIn(path).empty());
}

std::vector<SeriesChoice> polygonLayersOf(const fs::path& path) { return VectorFile(path).choices(); }

Dataset openPolygons(const fs::path& path, const OpenOptions& options) {
  const VectorFile file(path);
  const auto none = [&] { return fileError(path, "holds no raster and no polygons; points and lines are not read."); };
  if (file.layers.empty()) throw none();
  OGRLayer& layer = *file.layers[chooseSeries(file.choices(), options.series, path)];
  const std::string lostOnOpening = takeGdalLoss();

  Labeller labeller(layer, options.field, path);
  std::vector<Polygon> polygons;
  std::int64_t leftOut = 0;
  for (const auto& feature : layer) {
    const std::size_t before = polygons.size();
    const std::optional<std::int64_t> label = labeller.labelOf(*feature);
    if (label && feature->GetGeometryRef() != nullptr) addPolygons(*feature->GetGeometryRef(), *label, polygons);
    leftOut += polygons.size() == before ? 1 : 0;
  }
  if (const std::string loss = takeGdalLoss(); !loss.empty()) throw cutShortError(path, loss);
  if (polygons.empty()) throw none();
  Extent extent;
  for (const Polygon& polygon : polygons) {
    for (const Ring& ring : polygon.rings) {
      for (const Vec3 point : ring) {
        if (!std::isfinite(length(point))) throw fileError(path, "has a corner that is not finite.");
        extent.add(point);
      }
    }
  }
  if (!(length(extent.high - extent.low) > 1e-12)) throw fileError(path, "has polygons of no size.");

  const Crs crs = crsOfPolygons(layer, extent, path, options, lostOnOpening);
  Dataset dataset{.description = describe(polygons, extent, crs), .name = path, .files = {path}};
  std::erase_if(labeller.names, [](const auto& named) { return named.second.name.empty(); });
  dataset.description.labelNames = std::move(labeller.names);
  dataset.files.insert(dataset.files.end(), file.parts.begin(), file.parts.end());
  if (leftOut > 0) {
    dataset.warnings.add({path, "has " + toText(leftOut) + (leftOut == 1 ? " feature" : " features") +
                                    " with no polygon" + (options.field.empty() ? "" : " or no " + options.field) +
                                    ", left out."});
  }
  if (std::ranges::count(polygons, 0, &Polygon::label) > 0) {
    dataset.warnings.add({path,
                          "has polygons whose " + options.field + " is 0, and so count as the background.",
                          {"Without --field, each has a label of its own."}});
  }
  dataset.source =
      std::make_shared<PolygonSource>(std::make_shared<std::vector<Polygon>>(std::move(polygons)), dataset.description);
  return dataset;
}

}  // namespace diptych::detail

#include <cpl_vsi_virtual.h>
#include <gdal_alg.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>

#include "core/io/image_writer.h"
#include "core/io/maps/contour_lines.h"
#include "core/io/maps/vector_files.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// A folder in GDAL's memory. Its vector drivers do not all notice a full disk, so they write here.
class MemoryFolder {
 public:
  MemoryFolder() : name(VSIMemGenerateHiddenFilename("vectors")) { VSIMkdir(name.c_str(), 0700); }
  MemoryFolder(const MemoryFolder&) = delete;
  MemoryFolder& operator=(const MemoryFolder&) = delete;
  ~MemoryFolder() { VSIRmdirRecursive(name.c_str()); }

  /// Each file takes the name of `path`, with its own extension.
  void saveAs(const fs::path& path) const {
    for (const char* member : CPLStringList(VSIReadDir(name.c_str()))) {
      vsi_l_offset size = 0;
      const GByte* bytes = VSIGetMemFileBuffer((name + "/" + member).c_str(), &size, FALSE);
      const bool isMain = extensionOf(member) == extensionOf(path);
      File file(isMain ? path : fs::path(path).replace_extension(extensionOf(member)), File::Mode::create);
      file.write(0, bytes, size);
      file.close();
    }
  }

  const std::string name;
};

GDALDriver& driverNamed(const char* name) { return *GetGDALDriverManager()->GetDriverByName(name); }

class VectorWriter final : public WholeImageWriter {
 private:
  bool writesLines() const { return description().contours && !description().contours->heights; }

  /// GeoJSON can name a CRS only by its code.
  bool movesToDegrees() const {
    const std::string& wkt = description().grid.crs.wkt;
    return extensionOf(path()) == ".geojson" && !wkt.empty() &&
           OGRSpatialReference(wkt.c_str()).GetAuthorityCode(nullptr) == nullptr;
  }

  WritePlan plan() override {
    startGdal();
    const Description& data = description();
    if (!writesLines() && data.kind != Kind::labels) {
      throw unsuitable(
          "can hold labels as polygons, or contours, and this is neither. Add threshold, classify or "
          "contours, or use .tif.");
    }
    if (!isOnePlane(data) || data.channels > 1) throw unsuitable("can hold one plane of one channel only.");
    WritePlan plan{.encoding = data.encoding};
    if (writesLines()) plan.encoding = {bytesOf(data.encoding.type) > 4 ? ValueType::float64 : ValueType::float32};
    if (!writesLines() && !isInteger(data.encoding.type)) plan.encoding = {ValueType::int32};
    if (movesToDegrees())
      plan.losses.emplace_back(
          "is in longitude and latitude, since GeoJSON cannot name this CRS. Use .gpkg to keep it.");
    if (extensionOf(path()) == ".geojson" && data.grid.crs.wkt.empty())
      plan.losses.emplace_back("has no CRS, and other programs will take its coordinates for degrees.");
    if (extensionOf(path()) == ".shp") {
      for (const char* part : {".prj", ".qpj", ".qix", ".sbn", ".sbx"})
        plan.obsoleteSideCars.push_back(stemOf(path()) + part);
    }
    if (extensionOf(path()) == ".gpkg") {
      for (const char* journal : {"-wal", "-shm"})
        plan.obsoleteSideCars.push_back(path().filename().string() + journal);
    }
    return plan;
  }

  void check(bool succeeded) const {
    if (!succeeded) throw fileError(path(), "cannot be written: " + gdalCause() + ".");
  }

  void encode(std::byte* values, std::stop_token stop) override {
    CPLErrorReset();
    const MemoryFolder folder;
    const std::string extension = extensionOf(path());
    const bool isPackage = extension == ".gpkg", isShapefile = extension == ".shp";
    GDALDatasetUniquePtr file(driverNamed(isPackage     ? "GPKG"
                                          : isShapefile ? "ESRI Shapefile"
                                                        : "GeoJSON")
                                  .Create((folder.name + "/layer" + extension).c_str(), 0, 0, 0, GDT_Unknown, nullptr));
    check(file != nullptr);
    CPLStringList options;
    if (isShapefile) options.SetNameValue("ENCODING", "UTF-8");
    if (movesToDegrees()) options.SetNameValue("RFC7946", "YES");
    const std::string& wkt = description().grid.crs.wkt;
    OGRSpatialReference crs(wkt.c_str());
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    OGRLayer* layer = file->CreateLayer(writesLines() ? "contours" : "labels", wkt.empty() ? nullptr : &crs,
                                        writesLines() ? wkbLineString : wkbPolygon, options.List());
    check(layer != nullptr);
    if (isPackage) check(file->StartTransaction() == OGRERR_NONE);
    writesLines() ? addLines(*layer, values, stop) : addPolygons(*layer, values, stop);
    if (isPackage) check(file->CommitTransaction() == OGRERR_NONE);
    check(GDALClose(file.release()) == CE_None);
    folder.saveAs(path());
  }

  void addField(OGRLayer& layer, const char* name, OGRFieldType type) const {
    const OGRFieldDefn field(name, type);
    check(layer.CreateField(&field) == OGRERR_NONE);
  }

  void addLines(OGRLayer& layer, const std::byte* values, const std::stop_token& stop) const {
    addField(layer, "elev", OFTReal);
    addField(layer, "major", OFTInteger);
    for (ContourLine& line : traceContours(description(), values, description().contours->levels, stop)) {
      throwIfStopped(stop);
      auto geometry = std::make_unique<OGRLineString>();
      for (const Vec3 point : std::exchange(line.points, {})) geometry->addPoint(point.x, point.y);
      OGRFeature feature(layer.GetLayerDefn());
      feature.SetField("elev", line.height);
      feature.SetField("major", line.major ? 1 : 0);
      feature.SetGeometry(std::move(geometry));
      check(layer.CreateFeature(&feature) == OGRERR_NONE);
    }
  }

  /// The values as a band of GDAL's, in which both the background and nodata are masked.
  GDALDatasetUniquePtr rasterOver(std::byte* values) const {
    const Description& data = description();
    if (data.encoding.hasNodata) {
      withType(data.encoding.type, [&]<class T>(T) {
        T* labels = reinterpret_cast<T*>(values);
        std::replace(labels, labels + data.whole().cells(), static_cast<T>(data.encoding.nodata), T{});
      });
    }
    GDALDatasetUniquePtr raster(
        driverNamed("MEM").Create("", data.grid.size[0], data.grid.size[1], 0, GDT_Byte, nullptr));
    CPLStringList band;
    band.SetNameValue("DATAPOINTER", CPLSPrintf("%p", static_cast<void*>(values)));
    check(raster && raster->AddBand(gdalTypeOf(data.encoding.type), band.List()) == CE_None);
    GDALSetGeoTransform(raster.get(), geoTransformOf(data.grid.indexToWorld).data());
    raster->GetRasterBand(1)->SetNoDataValue(0);
    return raster;
  }

  void addPolygons(OGRLayer& layer, std::byte* values, std::stop_token stop) const {
    const GDALDatasetUniquePtr raster = rasterOver(values);
    GDALRasterBand* band = raster->GetRasterBand(1);
    OGRLayer* found = raster->CreateLayer("found", nullptr, wkbPolygon);
    check(found != nullptr);
    addField(*found, "label", OFTInteger64);
    const auto goOn = [](double, const char*, void* token) -> int {
      return !static_cast<std::stop_token*>(token)->stop_requested();
    };
    const CPLErr status = GDALPolygonize(band, band->GetMaskBand(), found, 0, nullptr, goOn, &stop);
    throwIfStopped(stop);
    check(status == CE_None);

    const auto& names = description().labelNames;
    addField(layer, "label", OFTInteger64);
    if (!names.empty()) addField(layer, "name", OFTString);
    for (const auto& polygon : *found) {
      throwIfStopped(stop);
      const GIntBig label = polygon->GetFieldAsInteger64(0);
      OGRFeature feature(layer.GetLayerDefn());
      feature.SetField("label", label);
      if (names.contains(label)) feature.SetField("name", names.at(label).name.c_str());
      feature.SetGeometryDirectly(polygon->StealGeometry());
      check(layer.CreateFeature(&feature) == OGRERR_NONE);
    }
  }
};

}  // namespace

WriterHandle newVectorWriter() { return makeImageIO<VectorWriter>(); }

std::vector<fs::path> shapefilePartsOf(const fs::path& path) {
  std::vector<fs::path> parts{path};
  for (const char* part : {".shx", ".dbf", ".prj", ".cpg"}) parts.push_back(fs::path(path).replace_extension(part));
  return parts;
}

}  // namespace diptych::detail

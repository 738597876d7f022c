#include <gdal_alg.h>
#include <gdal_priv.h>
#include <gdal_utils.h>
#include <ogrsf_frmts.h>

#include "core/data/text.h"
#include "core/io/terrain/gdal.h"
#include "tests/commands/support/program.h"
#include "tests/io/support/packed.h"

// From download to map, against GDAL's own programs.
namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;

std::string gridOf(const Raster& raster) {
  const auto& t = *raster.transform;
  return join({"-t_srs", raster.crs, "-te", toText(t[0]), toText(t[3] + raster.height * t[5]),
               toText(t[0] + raster.width * t[1]), toText(t[3]), "-ts", toText(raster.width), toText(raster.height)},
              " ");
}

/// The share of cells that differ by more than a tolerance, or in being valid.
double shareApart(const Values& a, const Values& b, double tolerance) {
  if (a.size() != b.size()) return 1;
  double apart = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    apart += std::isnan(a[i]) != std::isnan(b[i]) || std::abs(a[i] - b[i]) > tolerance ? 1 : 0;
  return apart / a.size();
}

GDALDatasetUniquePtr openVectors(const fs::path& path) {
  startGdal();
  return GDALDatasetUniquePtr(GDALDataset::Open(path.c_str(), GDAL_OF_VECTOR));
}

/// How many lines there are at each height, and how long they are together.
std::map<double, std::pair<int, double>> linesIn(OGRLayer& layer) {
  std::map<double, std::pair<int, double>> lines;
  for (const auto& feature : layer) {
    auto& [count, length] = lines[feature->GetFieldAsDouble("elev")];
    ++count;
    length += feature->GetGeometryRef()->toLineString()->get_Length();
  }
  return lines;
}

class MapJobs : public Program {
 protected:
  /// Hills in degrees, with a void.
  void SetUp() override {
    Raster hills{.width = 240,
                 .height = 200,
                 .transform = {{-72, 1. / 1200, 0, 45, 0, -1. / 1200}},
                 .crs = "EPSG:4326",
                 .nodata = -9999};
    for (int y = 0; y < hills.height; ++y) {
      for (int x = 0; x < hills.width; ++x)
        hills.values.push_back(std::hypot(x - 150, y - 60) < 9 ? -9999
                                                               : 503 + 300 * std::sin(x / 23.) * std::cos(y / 17.) + x);
    }
    writeRaster(folder / "degrees.tif", hills);
    map = gdalwarp("-t_srs EPSG:32619 -tr 60 60 -tap -r bilinear", folder / "degrees.tif", folder / "utm.tif");
  }

  /// In degrees: a wood with a clearing, a field that overlaps it and leaves the map, and a road.
  void writeParcels() const {
    writeFile(folder / "parcels.geojson", R"({"type": "FeatureCollection", "features": [
      {"type": "Feature", "properties": {"name": "Wood", "use": "trees", "code": 7}, "geometry": {"type": "Polygon", "coordinates": [
        [[-71.98, 44.98], [-71.88, 44.97], [-71.9, 44.87], [-71.97, 44.89], [-71.98, 44.98]],
        [[-71.95, 44.95], [-71.92, 44.95], [-71.93, 44.92], [-71.95, 44.95]]]}},
      {"type": "Feature", "properties": {"name": "Field", "use": "crops", "code": 300}, "geometry": {"type": "Polygon",
        "coordinates": [[[-71.91, 44.93], [-70, 44.93], [-70, 44], [-71.91, 44.93]]]}}]})");
  }

  void ogr2ogr(const std::string& arguments, const std::string& input, const std::string& output) const {
    GDALVectorTranslateOptions* options =
        GDALVectorTranslateOptionsNew(CPLStringList(split(arguments, " ")).List(), nullptr);
    const GDALDatasetUniquePtr source = openVectors(folder / input);
    GDALDatasetH handle = source.get();
    const GdalDataset made(GDALVectorTranslate((folder / output).c_str(), nullptr, 1, &handle, options, nullptr));
    GDALVectorTranslateOptionsFree(options);
    ASSERT_TRUE(made) << gdalCause();
  }

  /// What `gdal_rasterize` burns of an attribute onto the map's grid.
  Values burnt(const std::string& polygons, const std::string& attribute) const {
    Raster blank = map;
    blank.nodata.reset();
    std::ranges::fill(blank.values, 0);
    writeRaster(folder / "burnt.tif", blank);
    {
      const GdalDataset target(GDALOpen((folder / "burnt.tif").c_str(), GA_Update));
      GDALRasterizeOptions* options = GDALRasterizeOptionsNew(CPLStringList({"-a", attribute.c_str()}).List(), nullptr);
      GDALRasterize(nullptr, target.get(), openVectors(folder / polygons).get(), options, nullptr);
      GDALRasterizeOptionsFree(options);
    }
    return readRaster(folder / "burnt.tif").values;
  }

  Raster map;
};

TEST_F(MapJobs, ReprojectionIsGdalwarps) {
  const Raster ours = applied("degrees.tif reproject spacing=60");
  EXPECT_EQ(ours.crs, "EPSG:32619");
  const Raster theirs = gdalwarp("-t_srs EPSG:32619 -tr 60 60 -tap -r bilinear -et 0 -wo XSCALE=1 -wo YSCALE=1",
                                 folder / "degrees.tif", folder / "theirs.tif");
  EXPECT_EQ(ours.transform, theirs.transform);
  EXPECT_LT(shareApart(ours.valid(), theirs.valid(), 0.1), 1e-4);

  ASSERT_THAT(run("apply degrees.tif color-relief -o colours.tif classify breaks=400,600 -o classes.tif"), succeeds());
  const Raster colours = applied("colours.tif reproject spacing=60");
  EXPECT_LT(shareApart(colours.values,
                       gdalwarp("-r bilinear -et 0 -wo XSCALE=1 -wo YSCALE=1 " + gridOf(colours),
                                folder / "colours.tif", folder / "c.tif")
                           .values,
                       1),
            2e-3);
  const Raster classes = applied("classes.tif --kind labels reproject spacing=60");
  EXPECT_LT(shareApart(classes.values,
                       gdalwarp("-et 0 -srcnodata None -dstnodata None " + gridOf(classes), folder / "classes.tif",
                                folder / "d.tif")
                           .values,
                       0),
            1e-4);
}

TEST_F(MapJobs, ARealTileIsReprojectedAsByGdalwarp) {
  SKIP_WITHOUT_REAL_FILES();
  const Raster ours = applied("real:terrain/N44W072.hgt reproject spacing=60 --type float32 --memory 8M");
  const Raster theirs = gdalwarp("-ot Float32 -r bilinear -et 0 -wo XSCALE=1 -wo YSCALE=1 " + gridOf(ours),
                                 realFile("terrain/N44W072.hgt"), folder / "theirs.tif");
  EXPECT_LT(shareApart(ours.valid(), theirs.valid(), 0.5), 1e-5);
}

TEST_F(MapJobs, ALayerOrATileInAnotherCrsIsReprojected) {
  const Values theirs = gdalwarp("-r bilinear -et 0 -wo XSCALE=1 -wo YSCALE=1 " + gridOf(map), folder / "degrees.tif",
                                 folder / "theirs.tif")
                            .valid();
  EXPECT_THAT(run("apply utm.tif --with old=degrees.tif formula value=old -o a.tif"), failsWith(0, "is reprojected"));
  EXPECT_LT(shareApart(readRaster(folder / "a.tif").valid(), theirs, 0.1), 1e-4);
  EXPECT_LT(shareApart(applied("degrees.tif --with new=utm.tif resample like=new").valid(), theirs, 0.1), 1e-4);

  fs::create_directory(folder / "tiles");
  ASSERT_THAT(run("apply theirs.tif crop start=0,0 size=150,200 -o tiles/a.tif"), succeeds());
  ASSERT_THAT(
      run("apply degrees.tif crop start=0,0 size=240,100 -o tiles/b.tif crop start=0,100 size=240,100 -o tiles/c.tif"),
      succeeds());
  EXPECT_THAT(run("apply tiles --with new=utm.tif resample like=new -o joined.tif"),
              failsWith(0, "the mosaic reprojects"));
  const Values joined = readRaster(folder / "joined.tif").valid();
  // A tile is interpolated by itself, so along its edge it is off by up to half a cell's rise.
  EXPECT_LT(shareApart(joined, theirs, 0.1), 0.01);
  EXPECT_LT(shareApart(joined, theirs, 12), 1e-3);
  EXPECT_THAT(run("batch tiles --mosaic --out-dir slopes -- slope"), succeeds());
}

TEST_F(MapJobs, PolygonsAreLabelsByCellCentreThroughTheCrs) {
  writeParcels();
  ogr2ogr("-t_srs EPSG:32619 -segmentize 0.0005", "parcels.geojson", "same.gpkg");
  ogr2ogr("-t_srs EPSG:3857 -segmentize 0.0005", "parcels.geojson", "other.shp");
  std::map<std::string, std::string> parts;
  for (const std::string name : {"other.shp", "other.shx", "other.dbf", "other.prj"})
    parts["a/" + name] = readFile(folder / name);
  writeZip(folder / "other.zip", parts);
  const Values theirs = burnt("same.gpkg", "code");
  ASSERT_GT(std::ranges::count(theirs, 7), 10000);
  for (const std::string name : {"parcels.geojson", "same.gpkg", "other.shp", "other.zip"}) {
    EXPECT_EQ(applied("utm.tif --with p=" + name + " --field p=code formula value=p").values, theirs) << name;
    EXPECT_EQ(applied(name + " --field code --with dem=utm.tif resample like=dem --memory 1M").values, theirs) << name;
  }

  const Values all = map.valid(), kept = applied("utm.tif --with p=parcels.geojson mask with=p").valid();
  double wood = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    ASSERT_EQ(std::isnan(kept[i]), theirs[i] == 0 || std::isnan(all[i]));
    wood += theirs[i] == 7 && !std::isnan(all[i]) ? 1 : 0;
  }
  EXPECT_LT(applied("utm.tif --with p=parcels.geojson crop-foreground with=p").height, map.height);
  EXPECT_THAT(run("stats utm.tif --with p=parcels.geojson --zones p").out,
              AllOf(testing::ContainsRegex("utm.tif,1,[^\n]*,Wood,"), HasSubstr("," + toText(wood) + ",")));
  EXPECT_THAT(
      run("stats utm.tif --with p=parcels.geojson --field p=use --zones p").out,
      AllOf(testing::ContainsRegex("utm.tif,1,[^\n]*,crops,"), testing::ContainsRegex("utm.tif,2,[^\n]*,trees,")));
  fs::create_directory(folder / "areas");
  fs::copy(folder / "parcels.geojson", folder / "areas/utm.geojson");
  ASSERT_THAT(run("batch utm.tif --with p=areas --field p=code --out-dir out -- formula value=p"), succeeds());
  EXPECT_EQ(readRaster(folder / "out/utm.tif").values, theirs);
}

TEST_F(MapJobs, PolygonsThatCannotBePlacedOrReadAreExplained) {
  writeParcels();
  ogr2ogr("-t_srs EPSG:32619", "parcels.geojson", "bare.shp");
  fs::remove(folder / "bare.prj");
  const std::string masked = " mask with=p -o a.tif --overwrite";
  EXPECT_THAT(run("apply utm.tif --with p=bare.shp" + masked), failsWith(1, "has no CRS"));
  EXPECT_THAT(run("apply utm.tif --with p=bare.shp --crs p=EPSG:32619" + masked), succeeds());
  EXPECT_THAT(run("apply utm.tif --with p=bare.shp --crs p=EPSG:32610" + masked), failsWith(2, "does not overlap"));
  EXPECT_THAT(run("apply utm.tif --with p=parcels.geojson --field p=owner" + masked),
              failsWith(2, "only name, use, code"));
  EXPECT_THAT(run("apply utm.tif --with p=parcels.geojson resample like=p -o b.tif"), failsWith(2, "crop-foreground"));
  writeFile(
      folder / "metres.geojson",
      R"({"type": "Polygon", "coordinates": [[[270000, 4980000], [275000, 4980000], [275000, 4975000], [270000, 4980000]]]})");
  EXPECT_THAT(run("info metres.geojson"), failsWith(1, "has no CRS"));
  writeFile(folder / "zero.geojson", R"({"type": "Feature", "properties": {"n": 0},
      "geometry": {"type": "Polygon", "coordinates": [[[1, 1], [2, 1], [2, 2], [1, 1]]]}})");
  EXPECT_THAT(run("apply zero.geojson --field n -o zero.tif"), failsWith(0, "count as the background"));
  writeFile(folder / "point.geojson", R"({"type": "Point", "coordinates": [1, 2]})");
  EXPECT_THAT(run("info point.geojson"), failsWith(1, "no polygons"));
  for (const std::string name : {"bare.shp", "parcels.geojson"}) {
    fs::resize_file(folder / name, fs::file_size(folder / name) - 20);
    EXPECT_THAT(run("info --crs EPSG:32619 " + name), failsWith(1, "cut short")) << name;
  }
}

TEST_F(MapJobs, LabelsBecomePolygonsThatGiveThemBack) {
  Values classes = applied("utm.tif classify breaks=400,600").valid();
  for (double& label : classes) label = std::isnan(label) ? 0 : label;
  for (const std::string name : {"a.gpkg", "a.geojson", "a.shp"}) {
    ASSERT_THAT(run("apply utm.tif classify breaks=400,600 --memory 1M -o " + name), succeeds());
    EXPECT_STREQ(openVectors(folder / name)->GetLayer(0)->GetSpatialRef()->GetAuthorityCode(nullptr), "32619");
    EXPECT_EQ(burnt(name, "label"), classes) << name;
  }
  EXPECT_THAT(run("apply utm.tif slope -o b.gpkg"), failsWith(2, "is neither"));
  EXPECT_THAT(run("apply a.shp -o a.shp --overwrite"), failsWith(1, "is an input"));

  EXPECT_THAT(
      run("apply utm.tif reproject 'crs=+proj=laea +lat_0=45 +lon_0=-72' classify breaks=400,600 -o own.geojson"),
      failsWith(0, "longitude and latitude"));
  EXPECT_LT(shareApart(applied("utm.tif --with p=own.geojson --field p=label formula value=p").values, classes, 0),
            0.02);
}

TEST_F(MapJobs, ContoursAreGdalsWhateverFollowsThem) {
  const GdalDataset heights = openWithGdal(folder / "utm.tif");
  const GDALDatasetUniquePtr memory(
      GetGDALDriverManager()->GetDriverByName("MEM")->Create("", 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayer* layer = memory->CreateLayer("theirs");
  const OGRFieldDefn elevation("elev", OFTReal);
  ASSERT_EQ(layer->CreateField(&elevation), OGRERR_NONE);
  const CPLStringList options({"LEVEL_INTERVAL=50", "LEVEL_BASE=10", "NODATA=-9999", "ELEV_FIELD=0"});
  ASSERT_EQ(GDALContourGenerateEx(GDALGetRasterBand(heights.get(), 1), layer, options.List(), nullptr, nullptr),
            CE_None);
  const auto theirs = linesIn(*layer);
  ASSERT_GT(theirs.size(), 10);

  const std::string contours = " contours interval=50 base=10 major=4 ";
  for (const auto& [words, name] : std::map<std::string, std::string>{
           {contours + "--memory 256K", "a.gpkg"},
           {contours + "hillshade blur sigma=100", "a.shp"},
           {contours + "flip axes=x slope flip axes=x", "a.geojson"},
           {contours + "hillshade as=shade color-relief from=input blend with=shade", "b.gpkg"}}) {
    ASSERT_THAT(run(join({"apply utm.tif", words, " -o ", name}, "")), succeeds());
    const GDALDatasetUniquePtr file = openVectors(folder / name);
    EXPECT_STREQ(file->GetLayer(0)->GetSpatialRef()->GetAuthorityCode(nullptr), "32619");
    auto ours = linesIn(*file->GetLayer(0));
    EXPECT_EQ(ours.size(), theirs.size()) << words;
    for (const auto& [height, lines] : theirs) {
      EXPECT_EQ(ours[height].first, lines.first) << words << height;
      EXPECT_NEAR(ours[height].second, lines.second, 0.01) << words << height;
    }
    for (const auto& line : file->GetLayer(0))
      EXPECT_EQ(line->GetFieldAsInteger("major"), line->GetFieldAsInteger("elev") % 200 == 10);
  }
  EXPECT_THAT(run("apply utm.tif contours -o same.tif"), failsWith(0, "does not hold the contours"));
  EXPECT_EQ(readRaster(folder / "same.tif").values, map.values);
  EXPECT_THAT(run("apply utm.tif contours interval=1e-6 -o c.gpkg"), failsWith(2, "too many"));
  ASSERT_THAT(run("batch utm.tif --format gpkg --out-dir out --" + contours + "hillshade"), succeeds());
  EXPECT_EQ(linesIn(*openVectors(folder / "out/utm.gpkg")->GetLayer(0)).size(), theirs.size());
}

TEST_F(MapJobs, ContoursFollowTheStepsThatMoveTheMap) {
  for (const std::string move :
       {"reproject spacing=60", "rotate angle=-40..40", "crop start=30,20 size=90,80", "elastic"}) {
    ASSERT_THAT(run(join({"apply degrees.tif contours interval=50 hillshade ", move, " -o a.geojson ", move,
                          " contours interval=50 -o b.geojson --overwrite"},
                         "")),
                succeeds());
    EXPECT_TRUE(readFile(folder / "a.geojson") == readFile(folder / "b.geojson")) << move;
  }
}

TEST_F(MapJobs, APictureOfDegreesHasTheProportionsOfTheGround) {
  ASSERT_THAT(run("apply degrees.tif hillshade -o a.png"), succeeds());
  const Raster picture = readRaster(folder / "a.png");
  // At 44.9 degrees north a degree is 78.96 km wide and 111.13 km high.
  EXPECT_EQ(picture.width, 240);
  EXPECT_NEAR(picture.height, 200 * 111.13 / 78.96, 1);
  EXPECT_EQ(picture.values[(picture.height * 60 / 200) * 240 + 150], 0);
  ASSERT_THAT(run("apply degrees.tif hillshade -o b.png --co WORLDFILE=YES"), succeeds());
  EXPECT_EQ(readRaster(folder / "b.png").height, 200);
}

}  // namespace
}  // namespace diptych::test

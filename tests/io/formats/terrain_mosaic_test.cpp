#include "core/io/terrain/gdal.h"
#include "core/io/terrain/mosaic.h"
#include "tests/io/support/packed.h"
#include "tests/io/support/rasters.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;

class Mosaics : public testing::Test {
 protected:
  Dataset open(const OpenOptions& options = {}) const { return openDataset(folder.path(), options); }

  TemporaryFolder folder;
};

Raster tile(double left, double top, const Values& values, GDALDataType type = GDT_Int16) {
  return {.width = static_cast<int>(values.size()),
          .height = 1,
          .type = type,
          .values = values,
          .transform = {{left, 10, 0, top, 0, -10}}};
}

Raster inDegrees(double west, double north, double cellWidth, const Values& values) {
  Raster raster = tile(0, 0, values, GDT_Float32);
  raster.transform = {{west, cellWidth, 0, north, 0, -0.25}};
  raster.crs = "EPSG:4326";
  return raster;
}

std::string asciiTile(int left, const std::string& row) {
  return "ncols 2\nnrows 1\nxllcorner " + std::to_string(left) + "\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n" +
         row + "\n";
}

TEST_F(Mosaics, HaveNodataInTheirGaps) {
  for (const GDALDataType type : {GDT_Int16, GDT_Float32}) {
    writeRaster(folder / "a.tif", tile(1000, 2000, {1, 0}, type));
    writeRaster(folder / "b.TIF", tile(1020, 2000, {3, 4}, type));
    writeRaster(folder / "c.tif", tile(1010, 1990, {5, 6}, type));
    const Dataset mosaic = open();
    EXPECT_THAT(valuesOf(mosaic), ElementsAre(1, 0, 3, 4, IsNan(), 5, 6, IsNan()));
    EXPECT_EQ(mosaic.description.grid.indexToWorld.origin, (Vec3{1005, 1995, 0}));
    EXPECT_THAT(mosaic.files, testing::Contains(folder / "c.tif"));
  }
}

TEST_F(Mosaics, OverlappingTilesFillEachOthersNodata) {
  Raster left = tile(1000, 2000, {1, 2});
  Raster right = tile(1010, 2000, {-1, 3});
  left.nodata = -9;
  right.nodata = -1;
  writeRaster(folder / "a.tif", left);
  writeRaster(folder / "b.tif", right);
  EXPECT_THAT(valuesOf(open()), ElementsAre(1, 2, 3));
}

TEST_F(Mosaics, TheUsersNodataCountsBeforeTilesAreLaid) {
  writeRaster(folder / "a.tif", tile(1000, 2000, {1, 2}));
  writeRaster(folder / "b.tif", tile(1010, 2000, {-9999, 3}));
  EXPECT_THAT(valuesOf(open({.nodata = -9999})), ElementsAre(1, 2, 3));
}

TEST_F(Mosaics, TilesThatDoNotFitAreNamed) {
  writeRaster(folder / "a.tif", tile(1000, 2000, {1, 2}));
  Raster other = tile(1020, 2000, {3, 4});
  other.crs = "EPSG:32611+5703";
  const std::vector<std::pair<Raster, std::string>> misfits{{other, "CRS"},
                                                            {tile(1023, 2000, {3, 4}), "lattice"},
                                                            {{.bands = 3}, "bands"},
                                                            {{.transform = {{0, 8, 6, 0, 6, -8}}}, "rotated"},
                                                            {{.transform = {}}, "georeferenced"}};
  for (const auto& [raster, cause] : misfits) {
    writeRaster(folder / "b.tif", raster);
    EXPECT_THAT(errorReading(folder.path()), AllOf(HasSubstr("b.tif"), HasSubstr(cause)));
  }
  writeRaster(folder / "b.tif", tile(1020, 2000, {3, 4}), {}, "GTiff",
              [](GDALDatasetH dataset) { GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), "ft"); });
  EXPECT_THAT(errorReading(folder.path()), AllOf(HasSubstr("b.tif"), HasSubstr("unit")));
}

TEST_F(Mosaics, ATileThatHidesAnotherWholeIsNamed) {
  writeRaster(folder / "t_dem.tif", tile(1000, 2000, {101, 102}));
  writeRaster(folder / "t_mad.tif", tile(1000, 2000, {1, 1}));
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("t_mad.tif' hides the whole of 't_dem.tif'"));

  Raster half = tile(1000, 2000, {-1, 105});
  half.nodata = -1;
  writeRaster(folder / "t_mad.tif", half);
  EXPECT_THAT(valuesOf(open()), ElementsAre(101, 105)) << "two surveys may each fill a part of one square";
  writeRaster(folder / "t_mad.tif", tile(1000, 2000, {101, 102}));
  EXPECT_THAT(valuesOf(open()), ElementsAre(101, 102)) << "a copy hides nothing";
}

TEST_F(Mosaics, AResultSavedAmongTheTilesIsNamed) {
  writeRaster(folder / "a.tif", tile(1000, 2000, {1, 2}));
  writeRaster(folder / "b.tif", tile(1020, 2000, {3, 4}));
  Description slope = open().description;
  slope.quantity = "slope";
  save(folder / "slope.tif", slope, {6, 6, 6, 6});
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("slope.tif' hides the whole of 'a.tif'"));
  fs::rename(folder / "slope.tif", folder / "0.tif");
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("another quantity or unit than '0.tif'"));
}

TEST_F(Mosaics, JoinAnyFormatsAndListThem) {
  const TemporaryFolder unpacked;
  writeRaster(unpacked / "c.tif", tile(1040, 2000, {5, 6}));
  fs::create_directories(folder / "east/far");
  writeRaster(folder / "east/a.tif", tile(1000, 2000, {1, 2}));
  writeRaster(folder / "east/b.img", tile(1020, 2000, {3.5, 4}, GDT_Float32), {}, "HFA");
  fs::create_directories(folder / "west/far");
  writeZip(folder / "west/far/c.zip", contentsOf(unpacked.path()));
  writeZip(folder / "east/index.zip", {{"index.shp", "outlines"}});
  writeRaster(folder / "east/preview.png", tile(1000, 2000, {9, 9}, GDT_Byte), {"WORLDFILE=YES"}, "PNG");
  const Dataset mosaic = open();
  EXPECT_THAT(valuesOf(mosaic), ElementsAre(1, 2, 3.5, 4, 5, 6));
  EXPECT_EQ(mosaic.description.metadata.at("tiles"), "east/a.tif, east/b.img, west/far/c.zip/c.tif");
  EXPECT_THAT(mosaic.warnings, IsEmpty());

  writeRaster(folder / "top.tif", tile(0, 0, {9}));
  writeFile(folder / "points.xyz", "0.13 5.7 1\n9.41 2.2 2\n3.77 8.1 3\n1.9 0.35 4\n7.03 6.6 5\n");
  EXPECT_THAT(valuesOf(open()), ElementsAre(9));
  EXPECT_THAT(open().warnings, ElementsAre(AllOf(HasSubstr("points.xyz"), HasSubstr("left out"))));
}

TEST_F(Mosaics, AsciiTilesAreReadAsTheyAreAlone) {
  writeFile(folder / "a.asc", asciiTile(1000, "-9999 -9999"));
  writeFile(folder / "b.asc", asciiTile(1002, "1.5 2"));
  EXPECT_THAT(valuesOf(open()), ElementsAre(IsNan(), IsNan(), 1.5, 2)) << "a tile of sea has whole numbers only";
  writeFile(folder / "b.asc", asciiTile(1002, "1.5 NA"));
  EXPECT_THAT(errorReading(folder.path()), AllOf(errorReading(folder / "b.asc"), HasSubstr("'NA' in row 1")));
}

TEST_F(Mosaics, TheUsersCrsJoinsTilesThatSpellTheirsDifferently) {
  Raster plain = tile(1000, 2000, {1, 2}), compound = tile(1020, 2000, {3, 4});
  plain.crs = "EPSG:2953";
  compound.crs = "EPSG:2953+6647";
  writeRaster(folder / "a.tif", plain);
  writeRaster(folder / "b.tif", compound);
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("--crs"));
  EXPECT_THAT(valuesOf(open({.crs = "EPSG:2953"})), ElementsAre(1, 2, 3, 4));
}

TEST_F(Mosaics, CoarserTilesAreInterpolatedOnTheFinestCells) {
  writeRaster(folder / "N49.tif", inDegrees(8, 50, 0.25, {1, 2, 3, 4}));
  writeRaster(folder / "N50.tif", inDegrees(8, 50.25, 0.5, {10, 20}));
  const Dataset mosaic = open();
  EXPECT_THAT(valuesOf(mosaic), ElementsAre(10, 12.5, 17.5, 20, 1, 2, 3, 4));
  EXPECT_THAT(mosaic.warnings, ElementsAre(HasSubstr("N50.tif' has larger cells")));
}

TEST_F(Mosaics, ContinueAcrossTheAntimeridian) {
  writeRaster(folder / "e179.tif", inDegrees(179.5, -16, 0.25, {1, 2}));
  writeRaster(folder / "w180.tif", inDegrees(-180, -16, 0.25, {3, 4}));
  const Dataset mosaic = open();
  EXPECT_THAT(valuesOf(mosaic), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(mosaic.description.grid.indexToWorld.origin.x, 179.625);
  EXPECT_EQ(detail::cellsWithin(openDataset(folder / "w180.tif").description.grid, mosaic.description.grid),
            Region{}.with(xAxis, 2, 4));
}

TEST_F(Mosaics, TilesWithSouthAtTheTopAreTurned) {
  writeFile(folder / "a.xyz", "500 700 1\n501 700 2\n500 701 3\n501 701 4\n");
  writeFile(folder / "b.xyz", "500 702 5\n501 702 6\n500 703 7\n501 703 800.5\n");
  EXPECT_THAT(valuesOf(open()), ElementsAre(7, 800.5, 5, 6, 3, 4, 1, 2));
}

TEST_F(Mosaics, OfMoreTilesThanStayOpenAreReadInAnyRegion) {
  constexpr int across = 20, down = 10;
  const Values values = counting(2L * across * down);
  for (int i = 0; i < across * down; ++i) {
    const int row = i / across;
    writeRaster(folder / (std::to_string(i) + ".tif"), tile(20 * (i % across), -10 * row, {2. * i, 2. * i + 1}));
  }
  const Dataset mosaic = open();
  EXPECT_EQ(valuesOf(mosaic), values);
  EXPECT_THAT(valuesOf(mosaic, {{3, 8, 0, 0, 0}, {5, 10, 1, 1, 1}}), ElementsAre(323, 324, 363, 364));
}

TEST_F(Mosaics, UseTheOverviewsOfTheirTiles) {
  for (const int left : {0, 1024}) {
    const Raster ramp{.width = 1024,
                      .height = 600,
                      .values = plane(1024, 600, 1, 0, left),
                      .transform = {{10. * left, 10, 0, 0, 0, -10}}};
    writeRaster(folder / (std::to_string(left) + ".tif"), ramp, {"RESAMPLING=AVERAGE"}, "COG");
  }
  Dataset coarse = open();
  coarse.source = coarse.source->overview(2);
  ASSERT_TRUE(coarse.source);
  EXPECT_THAT(valuesOf(coarse, {{511, 299, 0, 0, 0}, {513, 300, 1, 1, 1}}), ElementsAre(1022.5, 1024.5));
}

}  // namespace
}  // namespace diptych::test

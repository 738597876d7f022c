#include <cmath>

#include "core/data/text.h"
#include "tests/commands/support/program.h"

namespace diptych::test {
namespace {

using testing::DoubleNear;
using testing::Each;

/// `gdaldem` extends the raster wrongly at its four corners.
Values withoutCorners(const Raster& raster) {
  Values values = raster.valid();
  const std::size_t width = raster.width;
  for (const std::size_t corner : {std::size_t{0}, width - 1, values.size() - width, values.size() - 1})
    values[corner] = 0;
  return values;
}

class RealTerrain : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { SKIP_WITHOUT_REAL_FILES(); }

  bool inDegrees() const { return GetParam().starts_with("N44") || GetParam().starts_with("SRTM"); }
  std::string input() const { return "real:terrain/" + GetParam(); }
  std::string scale() const { return inDegrees() ? " scale=111120" : ""; }
  Raster reference(const std::string& mode, std::vector<std::string> arguments = {}) const {
    arguments.emplace_back("-compute_edges");
    if (inDegrees() && (mode == "slope" || mode == "hillshade")) arguments.insert(arguments.end(), {"-s", "111120"});
    return gdaldem(mode, realFile("terrain/" + GetParam()), arguments);
  }
  Values ours(const std::string& name) const { return withoutCorners(readRaster(folder / name)); }
};

INSTANTIATE_TEST_SUITE_P(, RealTerrain,
                         testing::Values("SainteHelens.dem", "sierra_nevada_30m.tif", "N44W072.hgt", "TM1_564_146.tif",
                                         "nz_elev.tif", "west_bijou_gully.asc", "SRTMGL3_front_range.asc"),
                         [](const auto& test) { return test.param.substr(0, test.param.find('.')); });

TEST_P(RealTerrain, SlopeAspectAndShadeMatchGdaldem) {
  ASSERT_THAT(run("apply " + input() + " slope" + scale() + " -o slope.tif aspect" + scale() +
                  " -o aspect.tif hillshade" + scale() + " -o shade.tif --co COMPRESS=NONE"),
              succeeds());
  const Values slope = withoutCorners(reference("slope"));
  EXPECT_LE(largestDifference(ours("slope.tif"), slope), 0.005);
  EXPECT_LE(largestDifference(ours("shade.tif"), withoutCorners(reference("hillshade"))), 1);

  const Values aspect = ours("aspect.tif");
  const Values expected = withoutCorners(reference("aspect"));
  std::int64_t wrong = 0;
  for (std::size_t i = 0; i < slope.size(); ++i) {
    wrong += slope[i] > 1 && !(std::abs(std::remainder(aspect[i] - expected[i], 360)) <= 0.2);
  }
  EXPECT_EQ(wrong, 0);

  const Raster source = readRaster(realFile("terrain/" + GetParam()));
  const Raster shade = readRaster(folder / "shade.tif");
  EXPECT_EQ(shade.type, GDT_Byte);
  EXPECT_EQ(shade.nodata, 0);
  EXPECT_EQ(readRaster(folder / "slope.tif").nodata, -9999);
  EXPECT_EQ(shade.crs.empty(), source.crs.empty());
  EXPECT_THAT(*shade.transform, testing::Pointwise(DoubleNear(1e-9), *source.transform));
}

TEST_P(RealTerrain, RuggednessAndColoursMatchGdaldem) {
  writeFile(folder / "colours.txt", "0% 0 60 120\n900 green\n50%,240,220,130,128\n100% white\nnv 0 0 0 0\n");
  ASSERT_THAT(run("apply " + input() +
                  " tri -o riley.tif tri method=wilson -o wilson.tif tpi -o tpi.tif roughness -o roughness.tif"
                  " color-relief ramp=colours.txt -o colours.tif --co COMPRESS=NONE"),
              succeeds());
  EXPECT_LE(largestDifference(ours("riley.tif"), withoutCorners(reference("TRI", {"-alg", "Riley"}))), 1e-3);
  EXPECT_LE(largestDifference(ours("wilson.tif"), withoutCorners(reference("TRI", {"-alg", "Wilson"}))), 1e-3);
  EXPECT_LE(largestDifference(ours("tpi.tif"), withoutCorners(reference("TPI"))), 1e-3);
  EXPECT_LE(largestDifference(ours("roughness.tif"), withoutCorners(reference("roughness"))), 1e-3);

  // From a copy, because gdaldem stores the range that it measures beside its input.
  std::filesystem::copy_file(realFile("terrain/" + GetParam()), folder / GetParam());
  const Raster colours = gdaldem("color-relief", folder / GetParam(), {"-alpha"}, folder / "colours.txt");
  EXPECT_LE(largestDifference(readRaster(folder / "colours.tif").values, colours.values), 1);
}

class Terrain : public Program {
 protected:
  void write(Raster raster, const std::function<void(GDALRasterBandH)>& adjust = {}) const {
    raster.width = 6;
    raster.height = 5;
    writeRaster(folder / "dem.tif", raster, {}, "GTiff", [&](GDALDatasetH dataset) {
      if (adjust) adjust(GDALGetRasterBand(dataset, 1));
    });
  }
};

TEST_F(Terrain, ShadeVariantsAndTheOtherGradientMatchGdaldem) {
  SKIP_WITHOUT_REAL_FILES();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hillshade variant=combined", "-compute_edges -combined"},
      {"hillshade variant=multidirectional", "-compute_edges -multidirectional"},
      {"hillshade variant=igor", "-compute_edges -igor"},
      {"hillshade azimuth=100 altitude=20 z-factor=3", "-compute_edges -az 100 -alt 20 -z 3"},
      {"hillshade gradient=zevenbergen-thorne edges=nodata", "-alg ZevenbergenThorne"},
  };
  for (const auto& [steps, arguments] : cases) {
    const Raster expected = gdaldem("hillshade", realFile("terrain/SainteHelens.dem"), split(arguments, " "));
    const Raster shade = applied("real:terrain/SainteHelens.dem " + steps);
    EXPECT_LE(largestDifference(withoutCorners(shade), withoutCorners(expected)), 1) << steps;
  }
}

// The values are rvt-py 2.2.3's, with its blend's overlay at the published opacity.
TEST_F(Terrain, SkyViewOpennessAndTheirBlendMatchRvt) {
  SKIP_WITHOUT_REAL_FILES();
  const auto atFourCells = [&](const std::string& step) {
    const Raster result = applied("real:terrain/TM1_564_146.tif " + step);
    const auto at = [&](std::size_t x, std::size_t y) { return result.values[y * result.width + x]; };
    return Values{at(100, 100), at(500, 300), at(731, 642), at(250, 880)};
  };
  EXPECT_LE(largestDifference(atFourCells("sky-view"), {0.948801, 0.909024, 0.942436, 0.917351}), 1e-5);
  EXPECT_LE(largestDifference(atFourCells("openness"), {87.71316, 84.76472, 86.89972, 89.15136}), 1e-3);
  EXPECT_LE(largestDifference(atFourCells("vat"), {0.744547, 0.684716, 0.777756, 0.719497}), 2e-3);
}

TEST_F(Terrain, ASouthUpRasterStaysOnItsOwnGrid) {
  const std::array<double, 6> southUp{500000, 10, 0, 4000000, 0, 10};
  write({.values = plane(6, 5, 0, -10), .transform = southUp});
  EXPECT_THAT(applied("dem.tif aspect").values, Each(DoubleNear(180, 1e-3)));
  const Raster shade = applied("dem.tif hillshade");
  EXPECT_THAT(shade.values, Each(38));
  EXPECT_EQ(shade.transform, southUp);
  EXPECT_EQ(shade.crs, "EPSG:32610");
}

TEST_F(Terrain, ARotatedRasterIsNotResampled) {
  // Cells of 10 m, turned; the height is the easting.
  const std::array<double, 6> turned{500000, 8, 6, 4000000, 6, -8};
  write({.values = plane(6, 5, 8, -6), .transform = turned});
  const Raster slope = applied("dem.tif slope");
  EXPECT_THAT(slope.values, Each(DoubleNear(45, 1e-3)));
  EXPECT_EQ(slope.transform, turned);
  EXPECT_THAT(applied("dem.tif aspect").values, Each(DoubleNear(270, 1e-3)));
}

TEST_F(Terrain, ABandsScaleIsApplied) {
  write({.type = GDT_Int16, .values = plane(6, 5, 100, 0)},
        [](GDALRasterBandH band) { GDALSetRasterScale(band, 0.1); });
  EXPECT_THAT(applied("dem.tif slope").values, Each(DoubleNear(45, 1e-3)));
}

TEST_F(Terrain, HeightsAreInTheCrsUnitUnlessTheBandHasItsOwn) {
  write({.values = plane(6, 5, 10, 0), .crs = "EPSG:2227"});
  EXPECT_THAT(applied("dem.tif slope").values, Each(DoubleNear(45, 1e-3)));
  write({.values = plane(6, 5, 3.048006, 0), .crs = "EPSG:2227"},
        [](GDALRasterBandH band) { GDALSetRasterUnitType(band, "m"); });
  EXPECT_THAT(applied("dem.tif slope").values, Each(DoubleNear(45, 1e-3)));
  ASSERT_THAT(run("apply dem.tif -o copy.tif"), succeeds());
  EXPECT_THAT(applied("copy.tif slope").values, Each(DoubleNear(45, 1e-3))) << "a conversion keeps the unit";
}

TEST_F(Terrain, AnAsciiGridKeepsMetresOverFeet) {
  write({.values = plane(6, 5, 3.048006, 0), .crs = "EPSG:2227"},
        [](GDALRasterBandH band) { GDALSetRasterUnitType(band, "m"); });
  ASSERT_THAT(run("apply dem.tif -o copy.asc"), succeeds());
  EXPECT_THAT(applied("copy.asc slope").values, Each(DoubleNear(45, 1e-3)));

  // What described a deleted file must not describe the next one of its name.
  std::filesystem::remove(folder / "copy.asc");
  write({.values = plane(6, 5, 10, 0), .crs = ""});
  EXPECT_THAT(run("apply dem.tif -o copy.asc"), failsWith(1, "copy.prj' exists"));
  ASSERT_THAT(run("apply dem.tif -o copy.asc --overwrite"), succeeds());
  EXPECT_THAT(applied("copy.asc slope").values, Each(DoubleNear(45, 1e-3)));
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("applied.tif", "copy.asc", "dem.tif"));
}

// At 60 degrees north, a unit of Web Mercator is half a metre.
TEST_F(Terrain, AProjectionThatStretchesLengthsGetsAWarningWithItsScale) {
  write({.values = plane(6, 5, 5.01, 0), .transform = {{0, 10, 0, 8399738, 0, -10}}, .crs = "EPSG:3857"});
  EXPECT_THAT(run("apply dem.tif slope -o a.tif"), failsWith(0, "scale=0.501."));
  EXPECT_THAT(applied("dem.tif slope scale=0.501").values, Each(DoubleNear(45, 1e-3)));
  write({.transform = {{700000, 10, 0, 6600000, 0, -10}}, .crs = "EPSG:2154"});
  EXPECT_EQ(run("apply dem.tif slope -o b.tif").err, "");
}

TEST_F(Terrain, DirectionsAreNeverAveragedAcrossNorth) {
  Values ridge;
  for (const double south : {0, 10, 20, 30, 40}) {
    for (const double east : {0, 1, 2, 2, 1, 0}) ridge.push_back(south + east);
  }
  write({.values = ridge});
  const auto facesNorth = testing::AnyOf(testing::Lt(10), testing::Gt(350));
  EXPECT_THAT(applied("dem.tif aspect resize size=11,9").values, Each(facesNorth));
  EXPECT_THAT(applied("dem.tif aspect resize size=3,2").values, Each(facesNorth));
  EXPECT_THAT(run("apply dem.tif aspect blur -o a.tif"), failsWith(0, "across north"));
}

TEST_F(Terrain, Float64KeepsItsSmallDifferences) {
  write(
      {.type = GDT_Float64, .values = plane(6, 5, 1e-4, 0, 8000), .transform = {{500000, 0.01, 0, 4000000, 0, -0.01}}});
  EXPECT_THAT(applied("dem.tif slope").values, Each(DoubleNear(0.573, 1e-3)));
}

TEST_F(Terrain, NodataOfEveryKindStaysNodataAndMakesNoCliff) {
  const std::vector<std::pair<double, std::optional<double>>> kinds{{NAN, {}}, {NAN, NAN}, {0, 0}, {-3.4e38, -3.4e38}};
  for (const auto& [stored, declared] : kinds) {
    Values values = plane(6, 5, 0, 0);
    values[14] = stored;
    write({.values = values, .nodata = declared});
    Values expected(30, 0);
    expected[14] = -9999;
    EXPECT_EQ(applied("dem.tif slope").values, expected) << stored;
  }
}

TEST_F(Terrain, DegreesWithoutACrsWarnAndTakeOne) {
  SKIP_WITHOUT_REAL_FILES();
  EXPECT_THAT(run("apply real:terrain/SRTMGL3_front_range.asc slope -o a.tif"), failsWith(0, "scale="));
  const Raster slope = applied("real:terrain/SRTMGL3_front_range.asc slope --crs EPSG:4326");
  EXPECT_NEAR(std::reduce(slope.values.begin(), slope.values.end()) / slope.values.size(), 11.361, 0.001);
  EXPECT_EQ(slope.crs, "EPSG:4326");
}

TEST_F(Terrain, ASmallBudgetChangesNoValue) {
  SKIP_WITHOUT_REAL_FILES();
  for (const std::string input : {"sierra_nevada_30m.tif", "N44W072.hgt"}) {
    const std::string words = "real:terrain/" + input + " blur sigma=60 slope --co COMPRESS=NONE";
    EXPECT_EQ(largestDifference(applied(words + " --memory 1M --threads 1").values, applied(words).values), 0) << input;
  }
}

TEST_F(Terrain, TheLastRowOfMoreThanFourBillionCellsIsRight) {
  write({.values = plane(6, 5, 10, 0)});
  writeFile(
      folder / "vast.vrt",
      R"(<VRTDataset rasterXSize="70000" rasterYSize="70000"><GeoTransform>0,10,0,0,0,-10</GeoTransform>)"
      R"(<VRTRasterBand dataType="Float32" band="1"><NoDataValue>0</NoDataValue><SimpleSource>)"
      R"(<SourceFilename relativeToVRT="1">dem.tif</SourceFilename><SrcRect xOff="0" yOff="0" xSize="6" ySize="5"/>)"
      R"(<DstRect xOff="69994" yOff="69995" xSize="6" ySize="5"/></SimpleSource></VRTRasterBand></VRTDataset>)");
  EXPECT_THAT(applied("vast.vrt slope crop size=4,1 start=69996,69999").values, Each(DoubleNear(45, 1e-3)));
}

TEST_F(Terrain, TinyRastersGiveAResult) {
  for (const auto& [width, height] : {std::pair{1, 1}, {1, 5}, {2, 2}}) {
    writeRaster(folder / "dem.tif", {.width = width, .height = height, .values = plane(width, height, 0, 10)});
    EXPECT_THAT(applied("dem.tif slope").values, Each(DoubleNear(height > 1 ? 45 : 0, 1e-3)));
  }
}

}  // namespace
}  // namespace diptych::test

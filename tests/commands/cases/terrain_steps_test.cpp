#include <numbers>

#include "core/data/text.h"
#include "tests/commands/support/program.h"

// Terrain steps on surfaces whose answer is known.
namespace diptych::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Not;

constexpr double degree = std::numbers::pi / 180;

class TerrainSteps : public Program {
 protected:
  void writePlane(int size, double rightward, double upward, const std::string& crs = "EPSG:32610",
                  std::array<double, 2> corner = {500000, 4000000}) const {
    writeRaster(folder / "a.tif", {.width = size,
                                   .height = size,
                                   .values = plane(size, size, rightward, upward),
                                   .transform = {{corner[0], 10, 0, corner[1], 0, -10}},
                                   .crs = crs});
  }

  /// The first three channels of each value's colour.
  Values coloursOf(const Values& values, const std::string& name, const std::string& ramp) const {
    writeRaster(folder / "v.tif", {.width = static_cast<int>(values.size()), .height = 1, .values = values});
    writeFile(folder / name, ramp);
    const Raster colours = applied("v.tif color-relief ramp=" + name);
    Values levels;
    for (std::size_t i = 0; i < colours.values.size(); ++i) {
      if (i % colours.bands < 3) levels.push_back(colours.values[i]);
    }
    return levels;
  }
};

TEST_F(TerrainSteps, APlaneJustUnderTheSunIsLitFromAnySide) {
  for (const int azimuth : {20, 160, 205, 290}) {
    const double rise = 10 * std::tan(14.5 * degree);
    writePlane(60, rise * std::sin(azimuth * degree), rise * std::cos(azimuth * degree));
    const std::string words = "a.tif cast-shadow radius=30 azimuth=" + std::to_string(azimuth);
    EXPECT_THAT(applied(words + " altitude=15").values, Each(1)) << azimuth;
    EXPECT_EQ(applied(words + " altitude=14").values[30 * 60 + 30], 0) << azimuth;
  }
}

TEST_F(TerrainSteps, AShadowThatTheRadiusCutsShortIsWarnedOf) {
  Raster wall{.width = 250, .height = 3, .values = Values(750)};
  for (int row = 0; row < 3; ++row) wall.values[250 * row + 5] = 300;
  writeRaster(folder / "a.tif", wall);
  const std::string words = "a.tif cast-shadow azimuth=270 altitude=10";
  EXPECT_THAT(run("apply " + words + " -o cut.tif"), failsWith(0, "radius=auto"));
  EXPECT_EQ(std::ranges::count(applied(words + " radius=auto").values, 0), 3 * 170);
}

TEST_F(TerrainSteps, ColourFilesOfQgisAndGmtGiveClasses) {
  EXPECT_THAT(coloursOf({30, 31, 35}, "a.txt", "INTERPOLATION:DISCRETE\n30,0,255,0,255,a\n35,255,255,0,255,b\n"),
              ElementsAre(0, 255, 0, 255, 255, 0, 255, 255, 0));
  EXPECT_THAT(coloursOf({29, 31}, "b.txt", "INTERPOLATION:DISCRETE\n30,0,255,0,255,a\ninf,255,0,0,255,b\n"),
              ElementsAre(0, 255, 0, 255, 0, 0));
  EXPECT_THAT(coloursOf({29, 31}, "c.cpt", "0 0 255 0 30 0 255 0\n30 255 0 0 90 255 0 0\n"),
              ElementsAre(0, 255, 0, 255, 0, 0));
}

TEST_F(TerrainSteps, ATablesHeadingSaysWhereItsColumnsAre) {
  EXPECT_THAT(coloursOf({100, 142}, "a.csv", "red,green,blue,height\n0,0,255,100\n255,9,8,142\n"),
              ElementsAre(0, 0, 255, 255, 9, 8));
  writeFile(folder / "bad.csv", "100,0,0,255\n#DIV/0!,1,2,3\n");
  EXPECT_THAT(run("apply v.tif color-relief ramp=bad.csv -o x.tif"), failsWith(2, "#DIV/0!"));
}

TEST_F(TerrainSteps, OneSidedEdgesKeepAPlaneBesideAVoid) {
  Raster holed{.width = 7, .height = 7, .values = plane(7, 7, 10 * std::tan(40 * degree), 0), .nodata = -9999};
  for (int row = 0; row < 7; ++row) holed.values[7 * row + 6] = -9999;
  writeRaster(folder / "a.tif", holed);
  EXPECT_NEAR(applied("a.tif slope").values[3 * 7 + 5], 22.76, 0.01);
  EXPECT_NEAR(applied("a.tif slope edges=one-sided").values[3 * 7 + 5], 40, 1e-3);
  EXPECT_NEAR(applied("a.tif curvature edges=one-sided").values[3 * 7 + 5], 0, 1e-4);
}

TEST_F(TerrainSteps, ASavedAspectStillHasACircularMean) {
  Raster ridge{.width = 10, .height = 4};
  for (int i = 0; i < 40; ++i) ridge.values.push_back(10 * std::floor(i / 10.) - std::abs(i % 10 - 4.5));
  writeRaster(folder / "a.tif", ridge);
  ASSERT_THAT(run("apply a.tif aspect -o aspect.tif"), succeeds());
  for (const char* words : {"stats a.tif -- aspect", "stats aspect.tif"}) {
    const std::vector<std::string> cells = split(run(words).out, ",");
    EXPECT_NEAR(std::remainder(std::stod(cells[cells.size() - 2]), 360), 0, 0.2) << words;
  }
}

TEST_F(TerrainSteps, FractionsThatATypeWouldRoundAwayAreWarnedOf) {
  writePlane(30, 3, 1);
  EXPECT_THAT(run("apply a.tif vat --type uint8 -o x.tif"), failsWith(0, "stretch"));
  EXPECT_EQ(run("apply a.tif slope --type uint8 -o y.tif").err, "");
}

TEST_F(TerrainSteps, NorthIsTheGridsOrTheTrueOne) {
  // On this polar map the pole lies to the upper left, where the ground falls to.
  writePlane(9, 5, -5, "EPSG:3413", {1500000, -1500000});
  EXPECT_THAT(run("apply a.tif aspect -o x.tif"), failsWith(0, "north=true"));
  EXPECT_NEAR(applied("a.tif aspect north=grid").values[40], 315, 0.01);
  EXPECT_NEAR(std::remainder(applied("a.tif aspect north=true").values[40], 360), 0, 0.01);
  EXPECT_NEAR(applied("a.tif hillshade azimuth=0 north=true").values[40],
              applied("a.tif hillshade azimuth=315 north=grid").values[40], 1);
}

TEST_F(TerrainSteps, AxesThatCountWestAndSouthAreKnown) {
  writePlane(9, -5, 0, "EPSG:2053", {100, 2900000});
  EXPECT_NEAR(applied("a.tif aspect").values[40], 270, 0.01);
}

TEST_F(TerrainSteps, NoOneFactorIsAdvisedWhereNoneServes) {
  writePlane(9, 0, 10, "EPSG:4087", {0, 6680000});
  EXPECT_THAT(run("apply a.tif slope -o x.tif"),
              testing::AllOf(failsWith(0, "another projection"), Not(failsWith(0, "scale="))));
}

TEST_F(TerrainSteps, ResamplingKeepsItsSpacingOrSaysSoAndMakesNoRim) {
  writePlane(10, 10, 0);
  EXPECT_THAT(run("apply a.tif resample spacing=30 -o x.tif"), failsWith(0, "keep=spacing"));
  EXPECT_EQ(applied("a.tif resample spacing=30 keep=spacing").transform.value_or(std::array<double, 6>{})[1], 30);
  EXPECT_THAT(applied("a.tif resample spacing=2 slope").values, Each(DoubleNear(45, 0.01)));
}

TEST_F(TerrainSteps, AdviceThatIsFollowedIsNotRepeated) {
  writeRaster(folder / "a.tif",
              {.values = plane(4, 3, 1, 0), .transform = {{-105, 0.001, 0, 40, 0, -0.001}}, .crs = ""});
  EXPECT_THAT(run("apply a.tif slope -o x.tif"), failsWith(0, "Pass --crs EPSG:4326"));
  EXPECT_EQ(run("apply a.tif slope scale=111120 -o y.tif").err, "");
  EXPECT_EQ(run("stats a.tif -- slope scale=111120").err, "");
}

TEST_F(TerrainSteps, TheTilesOfAMosaicAreStretchedAlike) {
  std::filesystem::create_directory(folder / "tiles");
  writeRaster(folder / "tiles/west.tif", {.width = 2, .height = 1, .values = {0, 100}});
  writeRaster(folder / "tiles/east.tif",
              {.width = 2, .height = 1, .values = {200, 255}, .transform = {{500020, 10, 0, 4000000, 0, -10}}});
  ASSERT_EQ(run("batch tiles --mosaic --format png --out-dir out -- brightness factor=3").status, 0);
  EXPECT_THAT(readRaster(folder / "out/west.png").values, ElementsAre(0, 100));
  EXPECT_THAT(readRaster(folder / "out/east.png").values, ElementsAre(200, 255));
}

}  // namespace
}  // namespace diptych::test

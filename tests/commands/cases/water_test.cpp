#include <gdal_alg.h>

#include <algorithm>

#include "core/data/text.h"
#include "tests/commands/support/program.h"

namespace diptych::test {
namespace {

class WaterCommands : public Program {
 protected:
  /// The share of cells on which `viewshed` and GDAL agree, from some cell of a file.
  double agreementWithGdal(const std::filesystem::path& file, double column, double row, double eye) const {
    const Raster ground = readRaster(file);
    const auto& place = ground.transform.value();
    const double x = place[0] + (column + 0.5) * place[1], y = place[3] + (row + 0.5) * place[5];
    const std::string theirs = folder / "gdal.tif";
    GDALDatasetH heights = GDALOpen(file.c_str(), GA_ReadOnly);
    GDALClose(GDALViewshedGenerate(GDALGetRasterBand(heights, 1), "GTiff", theirs.c_str(), nullptr, x, y, eye, 0, 1, 0,
                                   0, 255, 0.87, GVM_Edge, 0, nullptr, nullptr, GVOT_NORMAL, nullptr));
    GDALClose(heights);
    const Values expected = readRaster(theirs).values;
    const Values seen =
        applied(file.string() + " viewshed at=" + toText(x) + "," + toText(y) + " height=" + toText(eye)).values;
    EXPECT_GT(std::ranges::count(seen, 1), 1000);
    double same = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) same += seen[i] == expected.at(i) ? 1 : 0;
    return same / seen.size();
  }
};

TEST_F(WaterCommands, AViewshedIsGdals) {
  ASSERT_THAT(run("apply sample:terrain crop size=600,500 -o dem.tif"), succeeds());
  EXPECT_GE(agreementWithGdal(folder / "dem.tif", 300, 200, 40), 0.97);
  EXPECT_GE(agreementWithGdal(folder / "dem.tif", 20, 470, 150), 0.97);
}

TEST_F(WaterCommands, ADemOfEightTimesTheMemoryGivesTheSameBytes) {
  ASSERT_THAT(run("apply sample:terrain resize size=2048,2048 noise sigma=3 --type float32 -o dem.tif"), succeeds());
  const std::string outputs = " fill-sinks -o a.npy flow-accumulation -o b.npy streams -o c.npy catchment -o d.npy";
  ASSERT_THAT(runInShell("mkdir whole paged; cd whole; diptych apply ../dem.tif" + outputs +
                         "; cd ../paged; diptych apply ../dem.tif --memory 2M" + outputs + "; diff -r . ../whole"),
              succeeds());
}

TEST_F(WaterCommands, AProjectionThatStretchesAreasOrTurnsDirectionsIsWarnedOf) {
  writeRaster(folder / "row.tif", {.width = 100, .height = 3, .values = plane(100, 3, -1, 0)});
  EXPECT_THAT(run("apply row.tif reproject crs=EPSG:3857 flow-accumulation -o a.tif"),
              failsWith(0, "areas measured in it"));
  EXPECT_THAT(run("apply row.tif flow-direction reproject crs=EPSG:32611 -o b.tif"),
              failsWith(0, "directions still count"));
  EXPECT_EQ(std::ranges::max(applied("row.tif flow-accumulation scale=0.5").values), 100 * 25);
}

TEST_F(WaterCommands, AccumulationIsColouredByRatiosAlsoFromItsFile) {
  writeRaster(folder / "row.tif", {.width = 100, .height = 1, .values = plane(100, 1, -1, 0)});
  ASSERT_THAT(run("apply row.tif flow-accumulation unit=cells -o flow.tif"), succeeds());
  const Values colours = applied("flow.tif colorize map=gray").values;
  EXPECT_EQ(colours[0], 0);
  EXPECT_NEAR(colours[std::size_t{4} * 9], 127.5, 1);
  EXPECT_EQ(colours[std::size_t{4} * 99], 255);
}

TEST_F(WaterCommands, WhatWouldPassUnnoticedIsWarnedOf) {
  writeRaster(folder / "dem.tif", {});
  EXPECT_THAT(run("apply dem.tif streams area=1e12 -o none.tif").err, HasSubstr("there is no stream"));
  EXPECT_THAT(run("apply dem.tif hillshade -o few.tif --co NBITS=4").err, HasSubstr("NBITS=4, which clips"));
  EXPECT_THAT(run("apply dem.tif hillshade -o signed.tif --co PIXELTYPE=SIGNEDBYTE").err, HasSubstr("which clips"));
  EXPECT_THAT(run("apply dem.tif slope -o short.asc --co DECIMAL_PRECISION=1").err, HasSubstr("or rounds"));
  EXPECT_THAT(run("apply dem.tif hillshade -o white.tif --co PHOTOMETRIC=MINISWHITE").err, HasSubstr("other colours"));
  EXPECT_THAT(run("stats dem.tif --crs EPSG:2927 --integral").err, HasSubstr("multiply it by 0.3048006"));
}

}  // namespace
}  // namespace diptych::test

#include "tests/commands/support/program.h"

// What a file says about its heights reaches the steps.
namespace diptych::test {
namespace {

class ElevationInputs : public Program {
 protected:
  /// Rises eastward by so much on cells of 10 m.
  static Raster ramp(double rise, const std::string& crs) {
    return {.width = 5, .height = 5, .values = plane(5, 5, rise, 0), .crs = crs};
  }
  void writeWithUnit(const char* unit) const {
    writeRaster(folder / "a.tif", ramp(100, "EPSG:32610"), {}, "GTiff",
                [&](GDALDatasetH dataset) { GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), unit); });
  }
  double centreOf(const std::string& words) const { return applied(words).values[12]; }

  const double feetPerCell = 10 * 3937. / 1200;
};

TEST_F(ElevationInputs, TheVerticalCrsGivesTheUnit) {
  writeRaster(folder / "plain.tif", ramp(feetPerCell, "EPSG:26910"));
  writeRaster(folder / "feet.asc", ramp(feetPerCell, "EPSG:26910+6360"), {}, "AAIGrid");
  writeFile(folder / "feet.vrt",
            R"(<VRTDataset rasterXSize="5" rasterYSize="5"><SRS>EPSG:26910+6360</SRS>
               <GeoTransform>500000,10,0,4000000,0,-10</GeoTransform><VRTRasterBand dataType="Float32" band="1">
               <SimpleSource><SourceFilename>plain.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)");
  for (const std::string input : {"feet.vrt", "feet.asc", "plain.tif --crs EPSG:26910+6360"})
    EXPECT_NEAR(centreOf(input + " slope"), 45, 1e-3) << input;
}

TEST_F(ElevationInputs, AUnitIsAppliedOrNamedAsUnknown) {
  writeWithUnit("decimeters");
  EXPECT_NEAR(centreOf("a.tif slope"), 45, 1e-3);
  writeWithUnit("cubits");
  EXPECT_THAT(run("info a.tif"), failsWith(0, "'cubits', which is no known length"));
}

TEST_F(ElevationInputs, DepthsCountDownwardAlsoOnceSaved) {
  writeRaster(folder / "depth.tif", ramp(10, "EPSG:32618+5866"));
  EXPECT_THAT(run("apply depth.tif -o copy.tif"), succeeds());
  EXPECT_EQ(readRaster(folder / "copy.tif").values, plane(5, 5, 10, 0));
  for (const std::string words : {"depth.tif aspect", "copy.tif aspect"})
    EXPECT_NEAR(centreOf(words), 90, 1e-3) << words;
}

TEST_F(ElevationInputs, AnotherProgramsProjDataChangesNothing) {
  writeRaster(folder / "feet.tif", ramp(feetPerCell, "EPSG:26910+6360"));
  writeFile(folder / "proj.db", "of another version");
  const Result plain = run("info feet.tif");
  EXPECT_THAT(plain.out, HasSubstr("NAVD88"));
  for (const std::string setting : {"PROJ_DATA=.", "PROJ_DATA=absent", "PROJ_LIB=.", "PROJ_LIB=absent"})
    EXPECT_EQ(run("info feet.tif", {setting}).out, plain.out) << setting;
}

TEST_F(ElevationInputs, OneOfSeveralBandsIsHeights) {
  Raster both{.width = 5, .height = 5, .bands = 2};
  for (const double height : plane(5, 5, 10, 0)) both.values.insert(both.values.end(), {height, 0.1});
  writeRaster(folder / "two.tif", both);
  EXPECT_THAT(run("apply two.tif slope -o x.tif"), failsWith(2, "channels pick=0"));
  EXPECT_NEAR(centreOf("two.tif channels pick=0 slope"), 45, 1e-3);
  EXPECT_NEAR(centreOf("two.tif --band 1 slope"), 45, 1e-3);
}

}  // namespace
}  // namespace diptych::test

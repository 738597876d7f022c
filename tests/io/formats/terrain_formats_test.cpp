#include <cpl_string.h>

#include "core/io/terrain/gdal.h"
#include "tests/io/support/packed.h"
#include "tests/io/support/rasters.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;

/// Square, because GDAL writes no other in the format of Surfer 7.
Raster ramp() { return {.width = 6, .height = 6, .values = plane(6, 6, 1.5, 10)}; }

void expectTheRamp(const Dataset& dataset) {
  EXPECT_EQ(dataset.description.kind, Kind::elevation);
  EXPECT_EQ(valuesOf(dataset), ramp().values);
  EXPECT_EQ(geoTransformOf(dataset.description.grid.indexToWorld), *ramp().transform);
  EXPECT_THAT(dataset.warnings, IsEmpty());
}

struct Format {
  std::string driver, name;
};

class ElevationFormat : public testing::TestWithParam<Format> {
 protected:
  void SetUp() override { writeRaster(path, ramp(), {}, GetParam().driver); }

  TemporaryFolder folder, elsewhere;
  fs::path path = folder / GetParam().name;
};

INSTANTIATE_TEST_SUITE_P(, ElevationFormat,
                         testing::Values(Format{"HFA", "a.img"}, Format{"EHdr", "a.bil"}, Format{"ENVI", "a.dat"},
                                         Format{"XYZ", "a.xyz"}, Format{"GPKG", "a.gpkg"}, Format{"SAGA", "a.sdat"},
                                         Format{"GSAG", "a.grd"}, Format{"GSBG", "a.grd"}, Format{"GS7BG", "a.grd"},
                                         Format{"AAIGrid", "a.asc"}, Format{"GTiff", "a.tif"}),
                         [](const auto& test) { return test.param.driver; });

TEST_P(ElevationFormat, GivesTheSamePlaneAloneInAFolderAndZipped) {
  writeZip(elsewhere / "a.zip", contentsOf(folder.path()));
  for (const fs::path& name : {path, folder.path(), elsewhere / "a.zip", elsewhere.path()}) {
    SCOPED_TRACE(name);
    const Dataset dataset = openDataset(name);
    expectTheRamp(dataset);
    EXPECT_THAT(dataset.description.grid.crs.name, HasSubstr(GetParam().driver == "XYZ" ? "" : "10N"));
  }
}

TEST_P(ElevationFormat, IsWholeOrSaysSoWhereverItIsCut) {
  const Description whole = openDataset(path).description;
  const std::string bytes = readFile(path);
  for (std::size_t kept = 0; kept < bytes.size(); kept += 1 + bytes.size() / 150) {
    writeFile(path, bytes.substr(0, kept));
    const std::string message = errorOf([&] {
      const Dataset dataset = openDataset(path);
      // A text that ends with a whole row of its grid is a smaller grid.
      if (GetParam().driver == "XYZ" && bytes[kept - 1] == '\n' &&
          std::ranges::count(bytes.substr(0, kept), '\n') % 6 == 0)
        return;
      const bool same = valuesOf(dataset) == ramp().values && dataset.description.grid == whole.grid;
      EXPECT_TRUE(same || !dataset.warnings.empty()) << kept << " of " << bytes.size();
    });
    EXPECT_THAT(message, testing::AnyOf("", HasSubstr(GetParam().name))) << kept;
  }
}

class ElevationFiles : public testing::Test {
 protected:
  TemporaryFolder folder;
};

TEST_F(ElevationFiles, AnEsriFloatGridOpensByItsValuesOrItsHeader) {
  writeFile(folder / "a.flt", bytesOfAll<float>({1.5, -9999, 3, 4}));
  EXPECT_THAT(errorReading(folder / "a.flt"), HasSubstr("a .hdr of the same name"));
  writeFile(folder / "a.hdr",
            "ncols 2\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 5\nNODATA_value -9999\nbyteorder LSBFIRST\n");
  for (const char* name : {"a.flt", "a.hdr"}) {
    EXPECT_THAT(valuesOf(folder / name), ElementsAre(1.5, IsNan(), 3, 4));
    EXPECT_EQ(openDataset(folder / name).description.grid.indexToWorld.origin, (Vec3{102.5, 207.5, 0}));
  }
}

TEST_F(ElevationFiles, AnArcInfoGridIsAFolder) {
  writeArcInfoGrid(folder / "grid", {1.5, 2, 3, 4});
  for (const fs::path& name : {folder / "grid", folder / "grid/hdr.adf", folder.path()}) {
    EXPECT_THAT(valuesOf(name), ElementsAre(1.5, 2, 3, 4)) << name;
    EXPECT_EQ(openDataset(name).description.grid.indexToWorld.origin, (Vec3{105, 215, 0})) << name;
  }
  EXPECT_TRUE(isDataset(folder / "grid"));
  const std::string bytes = readFile(folder / "grid/w001001.adf");
  writeFile(folder / "grid/w001001.adf", bytes.substr(0, bytes.size() - 1));
  EXPECT_THAT(errorReading(folder / "grid"), HasSubstr("cut short"));
}

TEST_F(ElevationFiles, GzippedOnesOpenAndAreRefusedWhenCutShort) {
  for (const auto& [driver, name] : {Format{"GTiff", "a.tif"}, {"AAIGrid", "b.asc"}, {"XYZ", "c.xyz"}}) {
    SCOPED_TRACE(name);
    const fs::path packed = folder / (name + ".gz");
    writeRaster(folder / name, ramp(), {}, driver);
    writeGzip(packed, readFile(folder / name));
    fs::remove(folder / name);
    const std::vector<std::string> before = namesIn(folder.path());
    expectTheRamp(openDataset(packed));
    EXPECT_EQ(namesIn(folder.path()), before);
    writeFile(folder / ("short-" + name + ".gz"), readFile(packed).substr(0, fs::file_size(packed) - 20));
    EXPECT_THAT(errorReading(folder / ("short-" + name + ".gz")), HasSubstr("cut short"));
  }
}

TEST_F(ElevationFiles, AZippedTiffGivesAllItsTiles) {
  writeRaster(folder / "a.tif", {.width = 600, .height = 300}, {"TILED=YES"});
  writeZip(folder / "a.zip", contentsOf(folder.path()));
  EXPECT_EQ(valuesOf(folder / "a.zip"), counting(180000, 251));
}

TEST_F(ElevationFiles, AZippedSrtmTileOpens) {
  std::string heights;
  for (int i = 0; i < 1201 * 1201; ++i) heights.append("\1\2");
  writeZip(folder / "N10E011.hgt.zip", {{"N10E011.hgt", heights}, {"readme.txt", "heights"}});
  for (const fs::path& name : {folder / "N10E011.hgt.zip", folder.path()}) {
    const Dataset dataset = openDataset(name);
    EXPECT_THAT(valuesOf(dataset, {}), ElementsAre(258));
    EXPECT_LT(length(dataset.description.grid.indexToWorld.origin - Vec3{11, 11, 0}), 1e-9);
  }
  writeZip(folder / "notes.zip", {{"readme.txt", "heights"}});
  EXPECT_TRUE(isDataset(folder / "N10E011.hgt.zip") && !isDataset(folder / "notes.zip"));
  writeFile(folder / "short.zip", readFile(folder / "N10E011.hgt.zip").substr(0, 1000));
  EXPECT_THAT(errorReading(folder / "short.zip"), HasSubstr("cut short"));
}

TEST_F(ElevationFiles, SeriesChoosesAmongTheRastersOfAnArchiveOrAGeoPackage) {
  const Raster other{.width = 1, .height = 1, .values = {7}};
  writeRaster(folder / "a.tif", ramp());
  writeRaster(folder / "b.tif", other);
  writeZip(folder / "two.zip", contentsOf(folder.path()));
  writeRaster(folder / "two.gpkg", ramp(), {"RASTER_TABLE=a.tif"}, "GPKG");
  writeRaster(folder / "two.gpkg", other, {"RASTER_TABLE=b.tif", "APPEND_SUBDATASET=YES"}, "GPKG");
  for (const char* name : {"two.zip", "two.gpkg"}) {
    EXPECT_THAT(errorReading(folder / name), HasSubstr("1: a.tif; 2: b.tif"));
    EXPECT_EQ(listSeries(folder / name).size(), 2);
    EXPECT_THAT(valuesOf(folder / name, {.series = "b.tif"}), ElementsAre(7));
  }
}

TEST_F(ElevationFiles, AWordInATextOfPointsIsNoHeight) {
  std::string rows = "X Y Z\n";
  for (int i = 0; i < 400; ++i) rows += CPLSPrintf("%d %d %s\n", i % 20, 100 + i / 20, i == 390 ? "NA" : "12.5");
  writeFile(folder / "a.xyz", rows);
  EXPECT_THAT(errorReading(folder / "a.xyz"), HasSubstr("word in line 392"));
}

TEST_F(ElevationFiles, WhatNeedsConvertingIsNamedWithItsCommand) {
  writeFile(folder / "a.nc", std::string("CDF\1") + std::string(60, '\0'));
  EXPECT_THAT(errorReading(folder / "a.nc"), testing::AllOf(HasSubstr("netCDF"), HasSubstr("gdal_translate")));
  writeFile(folder / "a.laz", "LASF" + std::string(400, '\0'));
  EXPECT_THAT(errorReading(folder / "a.laz"),
              testing::AllOf(HasSubstr("LAS point cloud"), HasSubstr("pdal translate")));
  writeFile(folder / "a.xyz", "0.13 5.7 1\n9.41 2.2 2\n3.77 8.1 3\n1.9 0.35 4\n7.03 6.6 5\n");
  EXPECT_THAT(errorReading(folder / "a.xyz"),
              testing::AllOf(HasSubstr("gdal_grid"), testing::Not(HasSubstr("damaged"))));
}

TEST_F(ElevationFiles, AGeoTiffOfSeveralImagesSaysSo) {
  writeRaster(folder / "a.tif", ramp());
  writeRaster(folder / "a.tif", {}, {"APPEND_SUBDATASET=YES"});
  EXPECT_THAT(openDataset(folder / "a.tif").warnings, ElementsAre(HasSubstr("2 images, and only the first")));
  expectTheRamp(openDataset(folder / "a.tif", {.series = "1"}));
  EXPECT_EQ(valuesOf(folder / "a.tif", {.series = "2"}), counting(12));
  EXPECT_THAT(errorReading(folder / "a.tif", {.series = "3"}), HasSubstr("none is '3'"));
  EXPECT_THAT(openDataset(folder.path()).warnings, ElementsAre(HasSubstr("2 images")));
}

TEST_F(ElevationFiles, AWordIsNoHeightWithinAVrtEither) {
  const std::string header = "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n";
  writeFile(folder / "good.asc", header + "0 1 2 3\n4 5 6 7\n8 9 10 11\n");
  writeFile(folder / "a.asc", header + "0 1 NA 3\n4 5 6 7\n8 9 10 11\n");
  writeFile(folder / "a.grd", "DSAA\n4 3\n0 3\n0 2\n0 11\n0 1 2 3\n4 5 6 7\n8 9 10 11 NA\n");
  for (const char* name : {"good.asc", "a.asc", "a.grd"})
    writeFile((folder / name).concat(".vrt"), vrtOver(folder / name));
  EXPECT_EQ(valuesOf(folder / "good.asc.vrt"), counting(12));
  EXPECT_THAT(errorReading(folder / "a.asc.vrt"), HasSubstr("a.asc' has 'NA' in row 1, column 3"));
  EXPECT_THAT(errorReading(folder / "a.grd.vrt"), HasSubstr("a.grd' has a word in line 8"));
}

TEST_F(ElevationFiles, NorthingsAreNeverTakenForEastings) {
  const std::string rows = "898,10,1\n898,12,2\n900,10,3\n900,12,4\n";
  writeFile(folder / "a.xyz", "Northing,Easting,Z\n" + rows);
  EXPECT_EQ(openDataset(folder / "a.xyz").description.grid.indexToWorld.origin, (Vec3{10, 898, 0}));
  writeFile(folder / "b.xyz", "Northing,Easting,Elevation\n" + rows);
  EXPECT_THAT(errorReading(folder / "b.xyz"), HasSubstr("Name the columns y, x and z"));
}

TEST_F(ElevationFiles, EnviValuesAreADatasetByTheirHeader) {
  writeRaster(folder / "a.dat", ramp(), {}, "ENVI");
  writeRaster(folder / "b.bin", ramp(), {"SUFFIX=ADD"}, "ENVI");
  writeFile(folder / "c.dat", "notes");
  EXPECT_TRUE(isDataset(folder / "a.dat") && isDataset(folder / "b.bin") && !isDataset(folder / "c.dat"));
}

TEST_F(ElevationFiles, AnotherFormatIsNotSaidToBeCutShort) {
  writeFile(folder / "a.cub", "Object = IsisCube\n");
  writeFile(folder / "a.PAR", "# === DATA DESCRIPTION FILE ===\n");
  writeGzip(folder / "a.dcm.gz", std::string(128, '\0') + "DICM");
  writeZip(folder / "a.zip", {{"1.dcm", "DICM"}});
  EXPECT_THAT(errorReading(folder / "a.cub"), HasSubstr("is in no format that can be read. Convert"));
  EXPECT_THAT(errorReading(folder / "a.PAR"), HasSubstr("dcm2niix"));
  EXPECT_THAT(errorReading(folder / "a.dcm.gz"), HasSubstr("gunzip"));
  EXPECT_THAT(errorReading(folder / "a.zip"), HasSubstr("Unpack it"));
}

}  // namespace
}  // namespace diptych::test

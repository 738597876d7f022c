#include <cpl_conv.h>

#include <thread>

#include "core/io/crs.h"
#include "core/io/terrain/gdal.h"
#include "tests/io/support/rasters.h"

namespace diptych::test {
namespace {

class TerrainFiles : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::filesystem::path tiff = folder / "dem.tif";
};

Description elevation(std::int64_t width, std::int64_t height) {
  Description description{.kind = Kind::elevation, .quantity = "height"};
  description.grid = {{width, height, 1},
                      Affine::translation({500005, 3999995, 0}) * Affine::scaling({10, -10, 1}),
                      Space::ground,
                      parseCrs("EPSG:32610")};
  return description;
}

TEST_F(TerrainFiles, EveryTiffLayoutGivesTheSameValuesInAnyRegion) {
  const Region part{{250, 7, 0, 0, 0}, {290, 270, 1, 1, 1}};
  Values expected;
  for (int y = 7; y < 270; ++y) {
    for (int x = 250; x < 290; ++x) expected.push_back((y * 300 + x) % 251);
  }
  const std::vector<std::pair<GDALDataType, std::vector<std::string>>> layouts{
      {GDT_Int16, {}},
      {GDT_Int16, {"TILED=YES", "COMPRESS=LZW", "PREDICTOR=2"}},
      {GDT_Float32, {"TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=32", "COMPRESS=DEFLATE", "PREDICTOR=3"}},
      {GDT_Float64, {"BIGTIFF=YES", "ENDIANNESS=BIG", "BLOCKYSIZE=7"}},
      {GDT_UInt16, {"NBITS=12"}},
      {GDT_Float32, {"NBITS=16"}},
      {GDT_Int64, {"COMPRESS=ZSTD", "BLOCKYSIZE=280"}},
  };
  for (const auto& [type, options] : layouts) {
    writeRaster(tiff, {.width = 300, .height = 280, .type = type}, options);
    const Dataset dataset = openDataset(tiff);
    EXPECT_EQ(dataset.description.kind, Kind::elevation);
    EXPECT_EQ(valuesOf(dataset), counting(84000, 251)) << testing::PrintToString(options);
    EXPECT_EQ(valuesOf(dataset, part), expected) << testing::PrintToString(options);
  }
}

TEST_F(TerrainFiles, PiecesThatCutThroughTilesReachGdalWhole) {
  for (const int channels : {1, 3}) {
    const Description map{.kind = Kind::elevation,
                          .grid = {{700, 530, 1}, Affine::scaling({2, -2, 1}), Space::ground},
                          .channels = channels};
    const Values values = counting(map.whole().cells() * channels);
    save(folder / "a.tif", map, values, {.overwrite = true});
    EXPECT_EQ(readRaster(folder / "a.tif").values, values);
  }
}

TEST_F(TerrainFiles, AnotherByteOrderKeepsTheValues) {
  const Description map{.kind = Kind::elevation, .grid = {{700, 530, 1}, Affine::scaling({2, -2, 1}), Space::ground}};
  const Values values = counting(map.whole().cells());
  const CPLConfigOptionSetter environment("GDAL_TIFF_ENDIANNESS", "BIG", false);
  for (const WriteOptions& options : {WriteOptions{.overwrite = true},
                                      {.overwrite = true, .creationOptions = {"ENDIANNESS=BIG"}},
                                      {.overwrite = true, .creationOptions = {"COMPRESS=LZW"}},
                                      {.overwrite = true, .cloudOptimised = true}}) {
    save(folder / "a.tif", map, values, options);
    EXPECT_EQ(readRaster(folder / "a.tif").values, values);
  }
}

TEST_F(TerrainFiles, ThreadsReadOneSourceAtOnce) {
  writeRaster(tiff, {.width = 600, .height = 500}, {"TILED=YES", "COMPRESS=DEFLATE"});
  const Dataset dataset = openDataset(tiff);
  EXPECT_EQ(dataset.source->block(), (Index{256, 256, 1, 1, 1}));
  std::vector<Values> results(6);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (Values& result : results) threads.emplace_back([&] { result = valuesOf(dataset); });
  }
  EXPECT_THAT(results, testing::Each(counting(300000, 251)));
}

TEST_F(TerrainFiles, CellCentresFollowARotatedTransform) {
  writeRaster(tiff, {.transform = {{1000, 8, 6, 2000, 6, -8}}});
  const Grid grid = openDataset(tiff).description.grid;
  EXPECT_EQ(grid.indexToWorld({0, 0, 0}), (Vec3{1007, 1999, 0}));
  EXPECT_EQ(grid.indexToWorld({2, 1, 0}), (Vec3{1029, 2003, 0}));
  EXPECT_THAT(grid.crs.name, HasSubstr("EPSG:32610"));
}

TEST_F(TerrainFiles, TheCrsGivesItsUnitAndEllipsoid) {
  EXPECT_NEAR(parseCrs("EPSG:2227").unit, 0.3048006096, 1e-10);
  const Crs clarke = parseCrs("EPSG:4267");
  EXPECT_TRUE(clarke.geographic);
  EXPECT_EQ(clarke.unit, 1);
  EXPECT_DOUBLE_EQ(clarke.semiMajorMetres, 6378206.4);
  EXPECT_NEAR(1 / clarke.flattening, 294.9786982, 1e-6);
  EXPECT_THAT(errorOf([] { parseCrs("EPSG:0"); }), HasSubstr("unknown CRS"));
}

TEST_F(TerrainFiles, WorldPositionsBecomeLatitudeAndLongitude) {
  // The central meridian of zone 10, and 0.9996 of the meridian's arc to 45 degrees.
  const auto place = GlobeLocator(parseCrs("EPSG:32610")).locate({500000, 4982950.4, 0});
  ASSERT_TRUE(place);
  EXPECT_NEAR(place->latitude, 45, 1e-6);
  EXPECT_NEAR(place->longitude, -123, 1e-9);
  EXPECT_NEAR(GlobeLocator(parseCrs("EPSG:4326")).locate({10, 50, 0})->latitude, 50, 1e-9);
  EXPECT_FALSE(GlobeLocator({}).locate({}));
}

TEST_F(TerrainFiles, ScaleOffsetAndUnitAreRead) {
  writeRaster(tiff, {.width = 2, .height = 1, .type = GDT_Int16, .values = {10, -1}, .nodata = -1}, {}, "GTiff",
              [](GDALDatasetH dataset) {
                GDALSetRasterScale(GDALGetRasterBand(dataset, 1), 0.5);
                GDALSetRasterOffset(GDALGetRasterBand(dataset, 1), 100);
                GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), "Feet");
              });
  const Dataset dataset = openDataset(tiff);
  EXPECT_THAT(valuesOf(dataset), ElementsAre(105, IsNan()));
  EXPECT_EQ(dataset.description.metresPerValue, 0.3048);
  EXPECT_EQ(dataset.description.unit, "ft");
}

TEST_F(TerrainFiles, EveryWayOfMarkingNodataIsHonoured) {
  for (const double nodata : {0.0, double{NAN}, -3.4e38, -3.4028234663852886e38}) {
    writeRaster(tiff, {.width = 2, .height = 1, .values = {nodata, 5}, .nodata = nodata});
    EXPECT_THAT(valuesOf(tiff), ElementsAre(IsNan(), 5)) << nodata;
  }
  writeRaster(tiff, {.width = 2, .height = 1, .type = GDT_Int16, .values = {7, 5}}, {}, "GTiff",
              [](GDALDatasetH dataset) {
                GDALCreateDatasetMaskBand(dataset, GMF_PER_DATASET);
                std::array<std::uint8_t, 2> valid{0, 255};
                GDALRasterBandH mask = GDALGetMaskBand(GDALGetRasterBand(dataset, 1));
                ASSERT_EQ(GDALRasterIO(mask, GF_Write, 0, 0, 2, 1, valid.data(), 2, 1, GDT_Byte, 0, 0), CE_None);
              });
  EXPECT_THAT(valuesOf(tiff), ElementsAre(IsNan(), 5));
  writeRaster(tiff, {.width = 2, .height = 1, .bands = 2, .values = {7, 0, 5, 255}}, {"ALPHA=YES"});
  EXPECT_THAT(valuesOf(tiff), ElementsAre(IsNan(), 5));
}

TEST_F(TerrainFiles, OptionsOverrideTheFile) {
  writeRaster(tiff, {.width = 2, .height = 1, .type = GDT_Int16, .values = {7, 5}, .nodata = 7});
  EXPECT_THAT(valuesOf(tiff, {.nodata = 5}), ElementsAre(7, IsNan()));
  EXPECT_THAT(errorReading(tiff, {.nodata = 0.5}), HasSubstr("int16"));
  EXPECT_NEAR(openDataset(tiff, {.crs = "EPSG:2227"}).description.grid.crs.unit, 0.3048, 1e-5);

  writeRaster(tiff, {.transform = {}});
  EXPECT_EQ(openDataset(tiff).description.kind, Kind::picture);
  const Grid grid = openDataset(tiff, {.kind = Kind::elevation}).description.grid;
  EXPECT_EQ(grid.space, Space::ground);
  EXPECT_GT(grid.indexToWorld({0, 0, 0}).y, grid.indexToWorld({0, 1, 0}).y) << "the top row is the northern one";
}

TEST_F(TerrainFiles, DegreesWithoutACrsGetAWarning) {
  writeRaster(tiff, {.transform = {{-105, 0.001, 0, 40, 0, -0.001}}, .crs = ""});
  EXPECT_THAT(openDataset(tiff).warnings, ElementsAre(HasSubstr("scale=")));
  EXPECT_THAT(openDataset(tiff, {.crs = "EPSG:4326"}).warnings, IsEmpty());
  writeRaster(tiff, {.transform = {{0, 1, 0, 3, 0, -1}}, .crs = ""});
  EXPECT_THAT(openDataset(tiff).warnings, IsEmpty());
}

TEST_F(TerrainFiles, OverviewsAreOfferedOnlyWhenCheaper) {
  const Raster ramp{.width = 1024, .height = 600, .values = plane(1024, 600, 1, 0, 0)};
  writeRaster(tiff, ramp, {"TILED=YES"});
  EXPECT_FALSE(openDataset(tiff).source->overview(4));

  writeRaster(tiff, ramp, {"RESAMPLING=AVERAGE"}, "COG");
  Dataset coarse = openDataset(tiff);
  coarse.source = coarse.source->overview(2);
  ASSERT_TRUE(coarse.source);
  EXPECT_THAT(valuesOf(coarse, {{510, 299, 0, 0, 0}, {512, 300, 1, 1, 1}}), ElementsAre(1020.5, 1022.5));
}

TEST_F(TerrainFiles, OtherElevationFormatsOpenAndAreRefusedWhenCutShort) {
  const auto degreeTile = [](int side) {
    const double step = 1.0 / (side - 1);
    return Raster{.width = side,
                  .height = side,
                  .type = GDT_Int16,
                  .transform = {{10 - step / 2, step, 0, 46 + step / 2, 0, -step}},
                  .crs = "EPSG:4326"};
  };
  const std::vector<std::tuple<std::string, std::string, Raster>> files{
      {"N45E010.hgt", "SRTMHGT", degreeTile(1201)},         {"e010.DT0", "DTED", degreeTile(121)},
      {"grid.asc", "AAIGrid", {.width = 30, .height = 20}}, {"strips.tif", "GTiff", {.width = 300, .height = 200}},
      {"tiles.tif", "COG", {.width = 300, .height = 200}},
  };
  for (const auto& [name, driver, raster] : files) {
    writeRaster(folder / name, raster, {}, driver);
    const Dataset dataset = openDataset(folder / name);
    EXPECT_EQ(dataset.description.kind, Kind::elevation) << name;
    EXPECT_EQ(valuesOf(dataset), counting(std::int64_t{raster.width} * raster.height, 251)) << name;
    const std::string bytes = readFile(folder / name);
    for (const std::size_t kept :
         {bytes.size() - 20, bytes.size() / 2, std::size_t{60}, std::size_t{3}, std::size_t{0}}) {
      writeFile(folder / name, bytes.substr(0, kept));
      EXPECT_THAT(errorReading(folder / name), HasSubstr(name)) << kept;
    }
  }
}

TEST_F(TerrainFiles, AsciiGridsAreReadAsPeopleSaveThem) {
  const std::string header = "ncols 2\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 0.5\nNODATA_value -9\n";
  const std::string fromWindows =
      "\xEF\xBB\xBFNCOLS\t2\r\nNRows 2\r\n\r\nXLLCENTER 100.25\r\nYLLCENTER 200.25\r\nDX .5\r\nDY "
      ".5\r\n15e-1\tnan\r\n\r\n3\t4\r\n\x1A";
  const std::string typedByHand =
      "ncols=2\nnrows: 2\nxllcorner = 100\nyllcorner 200\ncellsize 0.5 m\nNODATA \u22129\n1,5 \u22129\n3,000 "
      "4,000\n\n";
  for (const std::string& text : std::vector<std::string>{
           header + "1.5 -9\n3 4\n",
           header + "1.5 -9 3\n4",
           header + "1,5 -9\n3 4\n",
           header + "1.5, -9\n3, 4\n",
           fromWindows,
           typedByHand,
           "2024 survey\nncols;2\nnrows;2\nxllcorner;100\nyllcorner;200\ncellsize;0,5\nNODATA_value;-9\n1,5;-9\n3;4\n",
           "ncols,2\nnrows,2\nxllcorner,100\nyllcorner,200\ncellsize,0.5\nNODATA_value,-9\n1.5,-9\n3,4\n",
       }) {
    writeFile(folder / "a.ASC", text);
    const Dataset grid = openDataset(folder / "a.ASC");
    EXPECT_THAT(valuesOf(grid), ElementsAre(1.5, IsNan(), 3, 4)) << text;
    EXPECT_EQ(grid.description.grid.indexToWorld({1, 0, 0}), (Vec3{100.75, 200.75, 0})) << text;
  }
  const auto errorFor = [&](const std::string& text) {
    writeFile(folder / "a.asc", text);
    return errorReading(folder / "a.asc");
  };
  EXPECT_THAT(errorFor(header + "1 2\n#N/A 4\n"), HasSubstr("'#N/A' in row 2, column 1"));
  EXPECT_THAT(errorFor(header + "998\t1,002\n1,003\t999\n"), HasSubstr("1,002, whose comma"));
  EXPECT_THAT(errorFor(header + "xllcorner 500 000\n1 2\n3 4\n"), HasSubstr("one number in 'xllcorner 500 000'"));
  EXPECT_THAT(errorFor(header + "NODATA_value none\n1 2\n3 4\n"), HasSubstr("one number"));
  EXPECT_THAT(errorFor(header + "1 2\n3\n"), HasSubstr("3 of its 4 values"));
  EXPECT_THAT(errorFor(header + "1 2 3\n4 5 6\n"), HasSubstr("more values"));
  EXPECT_THAT(errorFor(header.substr(8) + "1 2\n3 4\n"), HasSubstr("no ncols"));
  EXPECT_THAT(errorFor(header + "cellsize -1\n1 2\n3 4\n"), HasSubstr("negative cellsize"));
  writeFile(folder / "a.asc", header + "1 2\n3 4");
  EXPECT_THAT(openDataset(folder / "a.asc").warnings, ElementsAre(HasSubstr("may be cut short")));
}

TEST_F(TerrainFiles, AnAsciiGridTakesItsCrsAndUnitFromBesideIt) {
  writeRaster(folder / "a.asc", {.crs = "EPSG:2227"}, {}, "AAIGrid",
              [](GDALDatasetH dataset) { GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), "m"); });
  EXPECT_EQ(openDataset(folder / "a.asc").description.metresPerValue, 1);
  std::filesystem::remove(folder / "a.asc.aux.xml");
  const Description grid = openDataset(folder / "a.asc").description;
  EXPECT_NEAR(grid.grid.crs.unit, 0.3048006, 1e-7);
  EXPECT_EQ(grid.unit, "ft");
}

TEST_F(TerrainFiles, RealFilesHoldWhatGdalReads) {
  SKIP_WITHOUT_REAL_FILES();
  for (const auto& entry : std::filesystem::directory_iterator(realFile("terrain"))) {
    if (entry.path().extension() == ".xml") continue;
    EXPECT_EQ(largestDifference(valuesOf(entry.path()), readRaster(entry.path()).valid()), 0) << entry.path();
  }
  const std::string bytes = readFile(realFile("terrain/SainteHelens.dem"));
  writeFile(folder / "short.dem", bytes.substr(0, bytes.size() / 2));
  EXPECT_THAT(errorReading(folder / "short.dem"), HasSubstr("cut short"));
}

TEST_F(TerrainFiles, MissingAndForeignFilesAreNamed) {
  EXPECT_THAT(errorReading(tiff), HasSubstr("dem.tif' does not exist"));
  writeFile(tiff, "Dear reader, this is a letter.");
  EXPECT_THAT(errorReading(tiff), HasSubstr("dem.tif' is in no format"));
}

TEST_F(TerrainFiles, AVrtReadsAndListsItsSources) {
  writeRaster(tiff, {});
  writeFile(folder / "inner.vrt", vrtOver(tiff));
  writeFile(folder / "outer.vrt", vrtOver(folder / "inner.vrt"));
  const Dataset dataset = openDataset(folder / "outer.vrt");
  EXPECT_EQ(valuesOf(dataset), counting(12));
  EXPECT_THAT(dataset.files, testing::Contains(tiff));
  writeFile(folder / "broken.vrt", vrtOver(folder / "absent.tif"));
  EXPECT_THAT(errorReading(folder / "broken.vrt"), HasSubstr("absent.tif"));
}

TEST_F(TerrainFiles, GeoTiffKeepsCrsTransformAndNodata) {
  Description description = elevation(600, 300);
  description.encoding = {.hasNodata = true, .nodata = -9999};
  Values values = counting(180000);
  values[5] = NAN;
  EXPECT_EQ(save(tiff, description, values), "");
  const Raster raster = readRaster(tiff);
  EXPECT_EQ(largestDifference(raster.valid(), values), 0);
  EXPECT_EQ(raster.nodata, -9999);
  EXPECT_EQ(raster.crs, "EPSG:32610");
  EXPECT_THAT(*raster.transform, ElementsAre(500000, 10, 0, 4000000, 0, -10));
  EXPECT_EQ(structureOf(tiff, "COMPRESSION"), "DEFLATE");
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("dem.tif"));
}

TEST_F(TerrainFiles, CreationOptionsAreCheckedAndUsed) {
  save(tiff, elevation(4, 3), counting(12), {.creationOptions = {"compress=LZW", "TILED=NO"}});
  EXPECT_EQ(structureOf(tiff, "COMPRESSION"), "LZW");
  EXPECT_THAT(errorOf([&] { createSink(folder / "b.tif", elevation(4, 3), {.creationOptions = {"COMPRES=LZW"}}); }),
              HasSubstr("--co COMPRES=LZW"));
}

TEST_F(TerrainFiles, AsciiGridsReadBackExactlyWithTheirCrs) {
  const Values values{0.1F, NAN, 1234.5678F, -3};
  save(folder / "a.asc", elevation(2, 2), values);
  const Raster raster = readRaster(folder / "a.asc");
  EXPECT_EQ(largestDifference(raster.valid(), values), 0);
  EXPECT_THAT(*raster.transform, ElementsAre(500000, 10, 0, 4000000, 0, -10));
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.asc", "a.prj"));

  Description southUp = elevation(2, 2);
  southUp.grid.indexToWorld.axes[1].y = 10;
  southUp.grid.crs = {};
  save(folder / "a.asc", southUp, {1, 2, 3, 4}, {.overwrite = true});
  EXPECT_THAT(readRaster(folder / "a.asc").values, ElementsAre(3, 4, 1, 2));
  EXPECT_THAT(*readRaster(folder / "a.asc").transform, ElementsAre(500000, 10, 0, 4000010, 0, -10));
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.asc")) << "the old CRS must not stay";
}

TEST_F(TerrainFiles, AProjectionFileThatCannotBeReadIsNamed) {
  writeFile(folder / "a.asc", "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n5\n");
  writeFile(folder / "a.prj", "PROJCS[\"cut");
  EXPECT_THAT(openDataset(folder / "a.asc").warnings, ElementsAre(HasSubstr("a.prj' holds no CRS")));
}

TEST_F(TerrainFiles, HeightsInAPngAreStretchedWithAWarning) {
  const std::string warnings = save(folder / "a.png", elevation(2, 2), {100, 300, NAN, 140});
  EXPECT_THAT(warnings, testing::AllOf(HasSubstr("stretched"), HasSubstr("georeferencing")));
  EXPECT_THAT(readRaster(folder / "a.png").values, ElementsAre(0, 255, 0, 51));
}

TEST_F(TerrainFiles, APngSaysWhichLevelIsNodata) {
  Description heights = elevation(2, 2);
  heights.encoding = {.type = ValueType::uint16, .hasNodata = true, .nodata = 65535};
  EXPECT_THAT(save(folder / "a.png", heights, {1, 2, NAN, 4}), HasSubstr("65535 is nodata"));
}

TEST_F(TerrainFiles, ACloudOptimisedFileHasOverviewsAndNoLeftovers) {
  save(tiff, elevation(1100, 600), plane(1100, 600, 1, 0, 0),
       {.creationOptions = {"COMPRESS=ZSTD"}, .cloudOptimised = true});
  EXPECT_EQ(structureOf(tiff, "LAYOUT"), "COG");
  EXPECT_EQ(structureOf(tiff, "COMPRESSION"), "ZSTD");
  EXPECT_EQ(largestDifference(readRaster(tiff).values, plane(1100, 600, 1, 0, 0)), 0);
  EXPECT_EQ(readRaster(tiff).crs, "EPSG:32610");
  EXPECT_EQ(readRaster("GTIFF_DIR:2:" + tiff.string()).values[1], 2.5);
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("dem.tif"));
}

TEST(TerrainSample, IsAMountainRangeThatSaysItIsSynthetic) {
  const Dataset sample = openDataset("sample:terrain");
  EXPECT_TRUE(sample.description.metadata.contains("synthetic"));
  EXPECT_FALSE(sample.description.grid.crs.geographic);
  const Values heights = valuesOf(sample);
  EXPECT_TRUE(std::ranges::all_of(heights, [](double metres) { return metres > 0 && metres < 5000; }));
  EXPECT_GT(std::ranges::max(heights) - std::ranges::min(heights), 1000);
  EXPECT_THAT(errorReading("sample:terain"), HasSubstr("sample:terrain"));
}

}  // namespace
}  // namespace diptych::test

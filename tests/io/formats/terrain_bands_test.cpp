#include "core/io/crs.h"
#include "core/io/terrain/gdal.h"
#include "tests/io/support/rasters.h"

namespace diptych::test {
namespace {

class Bands : public testing::Test {
 protected:
  TemporaryFolder folder;
  std::filesystem::path tiff = folder / "a.tif", copy = folder / "copy.tif";
};

Values maskOf(const std::filesystem::path& path) {
  const GdalDataset dataset = openWithGdal(path);
  Values valid(GDALGetRasterXSize(dataset.get()));
  const int width = static_cast<int>(valid.size());
  EXPECT_EQ(GDALRasterIO(GDALGetMaskBand(GDALGetRasterBand(dataset.get(), 1)), GF_Read, 0, 0, width, 1, valid.data(),
                         width, 1, GDT_Float64, 0, 0),
            CE_None);
  return valid;
}

TEST_F(Bands, EachHasItsOwnScaleAndName) {
  writeRaster(tiff, {.width = 1, .height = 1, .bands = 2, .type = GDT_Int16, .values = {100, 100}}, {}, "GTiff",
              [](GDALDatasetH dataset) {
                GDALSetRasterScale(GDALGetRasterBand(dataset, 1), 0.1);
                GDALSetRasterScale(GDALGetRasterBand(dataset, 2), 2);
                GDALSetRasterOffset(GDALGetRasterBand(dataset, 2), 5);
                GDALSetDescription(GDALGetRasterBand(dataset, 2), "error");
              });
  const Dataset both = openDataset(tiff);
  EXPECT_THAT(valuesOf(both), ElementsAre(10, 205));
  EXPECT_THAT(both.description.channelNames, ElementsAre("", "error"));
  save(copy, both.description, valuesOf(both));
  EXPECT_STREQ(GDALGetDescription(GDALGetRasterBand(openWithGdal(copy).get(), 2)), "error");

  const Dataset second = openDataset(tiff, {.band = 2});
  EXPECT_THAT(valuesOf(second), ElementsAre(205));
  EXPECT_EQ(second.description.kind, Kind::elevation);
  EXPECT_THAT(errorReading(tiff, {.band = 3}), HasSubstr("has 2 bands"));
  EXPECT_THAT(errorReading(tiff, {.kind = Kind::elevation}), HasSubstr("--band"));
}

TEST_F(Bands, EachHasItsOwnTypeAndNodata) {
  writeRaster(folder / "bytes.tif", {.width = 2, .height = 1, .type = GDT_Byte, .values = {7, 9}});
  writeRaster(folder / "floats.tif", {.width = 2, .height = 1, .values = {1234.5, 9}});
  writeFile(folder / "a.vrt", R"(<VRTDataset rasterXSize="2" rasterYSize="1">
    <VRTRasterBand dataType="Byte" band="1"><NoDataValue>9</NoDataValue>
      <SimpleSource><SourceFilename relativeToVRT="1">bytes.tif</SourceFilename></SimpleSource></VRTRasterBand>
    <VRTRasterBand dataType="Float32" band="2">
      <SimpleSource><SourceFilename relativeToVRT="1">floats.tif</SourceFilename></SimpleSource></VRTRasterBand>
    </VRTDataset>)");
  EXPECT_THAT(valuesOf(folder / "a.vrt"), ElementsAre(7, 1234.5, IsNan(), 9));
}

TEST_F(Bands, AMaskOverColoursIsAppliedAndWrittenAgain) {
  writeRaster(tiff, {.width = 2, .height = 1, .bands = 3, .type = GDT_Byte, .values = {1, 2, 3, 4, 5, 6}}, {}, "GTiff",
              [](GDALDatasetH dataset) {
                GDALCreateDatasetMaskBand(dataset, GMF_PER_DATASET);
                std::array<std::uint8_t, 2> valid{0, 255};
                GDALRasterBandH mask = GDALGetMaskBand(GDALGetRasterBand(dataset, 1));
                ASSERT_EQ(GDALRasterIO(mask, GF_Write, 0, 0, 2, 1, valid.data(), 2, 1, GDT_Byte, 0, 0), CE_None);
              });
  const Dataset dataset = openDataset(tiff);
  EXPECT_THAT(valuesOf(dataset), ElementsAre(IsNan(), IsNan(), IsNan(), 4, 5, 6));
  save(copy, dataset.description, valuesOf(dataset));
  EXPECT_THAT(maskOf(copy), ElementsAre(0, 255));
  EXPECT_THAT(valuesOf(tiff, {.kind = Kind::labels, .band = 2}), ElementsAre(0, 5));
}

TEST_F(Bands, AnyDataGivesOneOfItsChannelsOrRefuses) {
  writeFile(folder / "a.npy", npyBytes("|u1", "(1, 2, 3)", "\1\2\3\4\5\6"));
  EXPECT_THAT(valuesOf(folder / "a.npy", {.band = 3}), ElementsAre(3, 6));
  EXPECT_THAT(errorReading(folder / "a.npy", {.band = 4}), HasSubstr("has 3 bands"));
  writeRaster(tiff, {});
  EXPECT_THAT(errorReading(tiff, {.heightColours = HeightColours::terrarium}), HasSubstr("--heights does not apply"));
}

TEST_F(Bands, ColoursSpellHeights) {
  // -10000 + 0.1 * 0x0186A0 = 0 and 0x01A0BF is 668.7; 256 * 137 + 219 + 68 / 256 - 32768 = 2523.265625.
  const Raster colours{.width = 4,
                       .height = 1,
                       .bands = 4,
                       .type = GDT_Byte,
                       .values = {1, 134, 160, 255, 1, 160, 191, 255, 137, 219, 68, 255, 0, 0, 0, 0}};
  writeRaster(tiff, colours, {"PHOTOMETRIC=RGB", "ALPHA=YES"});
  const TemporaryFolder pictures;
  writeRaster(pictures / "a.png", colours, {"WORLDFILE=YES"}, "PNG");
  for (const std::filesystem::path& name : {tiff, pictures / "a.png", folder.path(), pictures.path()}) {
    const Dataset mapbox = openDataset(name, {.heightColours = HeightColours::terrainRgb});
    EXPECT_EQ(mapbox.description.kind, Kind::elevation);
    EXPECT_EQ(mapbox.description.grid.spacing().x, 10);
    EXPECT_THAT(valuesOf(mapbox), ElementsAre(0, 668.7F, testing::_, IsNan())) << name;
    EXPECT_EQ(valuesOf(name, {.heightColours = HeightColours::terrarium})[2], 2523.265625) << name;
  }
}

TEST_F(Bands, LabelNamesComeBack) {
  Description labels{.kind = Kind::labels, .encoding = {.type = ValueType::int32}};
  labels.grid = {{2, 1, 1}, Affine::scaling({10, -10, 1}), Space::ground, parseCrs("EPSG:32610")};
  labels.labelNames = {{1, {"forêt & <scrub>", {{0, 128, 0}}}}, {2000000, {"a=b"}}};
  save(tiff, labels, {1, 2000000});
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.tif"));
  EXPECT_EQ(openDataset(tiff).description.kind, Kind::labels);
  EXPECT_EQ(openDataset(tiff).description.labelNames, labels.labelNames);
  EXPECT_THAT(openDataset(tiff, {.kind = Kind::elevation}).description.labelNames, IsEmpty());
}

TEST_F(Bands, NodataThatWasRoundedAtTheEndOfFloatsIsStillNodata) {
  writeRaster(tiff, {.width = 3, .height = 1, .values = {-3.4028234663852886e38, -3.4e38, 5}, .nodata = -3.4e38});
  EXPECT_THAT(maskOf(tiff), ElementsAre(0, 0, 255));
  EXPECT_THAT(valuesOf(tiff), ElementsAre(IsNan(), IsNan(), 5));
}

TEST_F(Bands, NodataThatIsNotDeclaredGetsAWarningThatMendsIt) {
  for (const std::string number : {"-9999", "-32767", "-32768", "-3.4e+38", "-3.4028235e+38"}) {
    writeRaster(tiff, {.width = 2, .height = 1, .values = {5, std::max(std::stod(number), -3.4028234663852886e38)}});
    EXPECT_THAT(openDataset(tiff).warnings, ElementsAre(HasSubstr("--nodata " + number + ".")));
    EXPECT_THAT(openDataset(folder.path()).warnings, ElementsAre(HasSubstr("--nodata " + number + ".")));
    const Dataset mended = openDataset(tiff, {.nodata = std::stod(number)});
    EXPECT_THAT(valuesOf(mended), ElementsAre(5, IsNan()));
    EXPECT_THAT(mended.warnings, IsEmpty());
  }
  Raster large{.width = 1500, .height = 1000, .type = GDT_Int16, .values = Values(1500000, 5)};
  large.values.back() = -9999;
  writeRaster(tiff, large, {"TILED=YES"});
  EXPECT_THAT(openDataset(tiff).warnings, ElementsAre(HasSubstr("--nodata -9999")));
}

}  // namespace
}  // namespace diptych::test

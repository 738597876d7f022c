#include <set>

#include "core/data/acquisition.h"
#include "core/io/terrain/gdal.h"
#include "tests/io/support/rasters.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

class Pictures : public testing::Test {
 protected:
  TemporaryFolder folder;
};

Raster picture(int width, int height, int bands, GDALDataType type = GDT_Byte) {
  return {.width = width, .height = height, .bands = bands, .type = type, .transform = {}};
}

Description describe(int width, int height, int channels, ValueType type = ValueType::uint8) {
  return {.grid = {.size = {width, height, 1}},
          .channels = channels,
          .hasAlpha = channels % 2 == 0,
          .encoding = {.type = type}};
}

/// Puts an EXIF segment with one entry after a JPEG's first marker.
std::string withOrientation(const std::string& jpeg, char orientation) {
  return jpeg.substr(0, 2) +
         std::string(
             "\xFF\xE1\0\x22"
             "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0",
             29) +
         orientation + std::string(6, '\0') + jpeg.substr(2);
}

TEST_F(Pictures, AreReadAsGdalReadsThemAndRefusedWhenShort) {
  const std::vector<std::tuple<std::string, std::string, Raster, std::vector<std::string>>> files{
      {"grey.png", "PNG", picture(70, 50, 1), {}},
      {"alpha.png", "PNG", picture(70, 50, 4, GDT_UInt16), {}},
      {"grey.jpg", "JPEG", picture(70, 50, 1), {}},
      {"colour.JPEG", "JPEG", picture(70, 50, 3), {"PROGRESSIVE=ON"}},
      {"grey.bmp", "BMP", picture(70, 50, 1), {}},
      {"colour.bmp", "BMP", picture(71, 50, 3), {}},
      {"tiled.tif",
       "GTiff",
       picture(64, 48, 3, GDT_UInt16),
       {"TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16", "INTERLEAVE=BAND"}},
  };
  for (const auto& [name, driver, raster, options] : files) {
    writeRaster(folder / name, raster, options, driver);
    const Dataset dataset = openDataset(folder / name);
    EXPECT_EQ(dataset.description.kind, Kind::picture) << name;
    EXPECT_EQ(dataset.description.hasAlpha, raster.bands == 4) << name;
    EXPECT_EQ(largestDifference(valuesOf(dataset), readRaster(folder / name).values), 0) << name;
    const std::string bytes = readFile(folder / name);
    for (const std::size_t kept : {bytes.size() - 16, bytes.size() / 2, std::size_t{30}, std::size_t{1}}) {
      writeFile(folder / name, bytes.substr(0, kept));
      EXPECT_THAT(errorReading(folder / name), HasSubstr(name)) << kept;
    }
  }
}

TEST_F(Pictures, AreWrittenAsGdalReadsThem) {
  for (const auto& [name, channels] :
       {std::pair{"a.png", 1}, {"b.png", 2}, {"c.png", 4}, {"d.tif", 4}, {"e.bmp", 3}, {"f.bmp", 1}}) {
    EXPECT_EQ(save(folder / name, describe(7, 5, channels), counting(35L * channels)), "");
    EXPECT_EQ(readRaster(folder / name).values, counting(35L * channels)) << name;
    EXPECT_EQ(openDataset(folder / name).description.hasAlpha, channels % 2 == 0) << name;
  }
  save(folder / "deep.png", describe(2, 1, 1, ValueType::uint16), {258, 65535});
  EXPECT_THAT(readRaster(folder / "deep.png").values, ElementsAre(258, 65535));
}

TEST_F(Pictures, AreWrittenTheWayUpThatTheWindowShows) {
  const auto written = [&](const Grid& grid, const std::vector<Vec3>& detectors = {}) {
    Description data = describe(1, 1, 1);
    data.grid = grid;
    if (!detectors.empty())
      data.acquisition = std::make_shared<Acquisition>(Acquisition{.detectorsMillimetres = detectors});
    save(folder / "a.png", data, counting(6), {.overwrite = true});
    const Raster raster = readRaster(folder / "a.png");
    return std::pair(raster.width, raster.values);
  };
  const std::pair asStored(3, counting(6)), lastRowFirst(3, Values{3, 4, 5, 0, 1, 2});
  EXPECT_EQ(written({{3, 2, 1}, {}, Space::scanner}, {{0, -9, 0}, {0, 9, 0}}), lastRowFirst)
      << "within a ring, y is up";
  EXPECT_EQ(written({{3, 2, 1}, {}, Space::scanner}, {{0, -9, 0}, {1, -9, 0}}), asStored) << "a line is on top";
  EXPECT_EQ(written({{3, 1, 2}, {}, Space::scanner}), asStored) << "depth runs down";
  EXPECT_EQ(written({{3, 2, 1}, {}, Space::ground}), lastRowFirst) << "north is up";
  EXPECT_EQ(written({{3, 1, 2}, {}, Space::patient}), lastRowFirst) << "the head is up";
  const auto turned = [&](double degrees) {
    return written({{3, 2, 1}, Affine::rotation(zAxis, degrees), Space::patient});
  };
  EXPECT_EQ(turned(90), std::pair(2, Values{3, 0, 4, 1, 5, 2}));
  EXPECT_EQ(turned(180), std::pair(3, Values{5, 4, 3, 2, 1, 0}));
  EXPECT_EQ(turned(270), std::pair(2, Values{2, 5, 1, 4, 0, 3}));
}

TEST_F(Pictures, WhatJpegCannotHoldIsSaid) {
  EXPECT_THAT(save(folder / "a.jpg", describe(1, 1, 4), {200, 100, 50, 9}), HasSubstr("transparency"));
  EXPECT_LE(largestDifference(readRaster(folder / "a.jpg").values, {200, 100, 50}), 2);
  Description other = describe(4, 4, 1);
  other.kind = Kind::labels;
  EXPECT_THAT(errorOf([&] { createSink(folder / "b.jpg", other, {}); }), HasSubstr("invent labels"));
  other.grid.size[2] = 4;
  EXPECT_THAT(errorOf([&] { createSink(folder / "b.jpg", other, {}); }), HasSubstr("one plane"));
}

TEST_F(Pictures, EveryExifOrientationIsTurnedUpright) {
  // Blocks of 8 x 8, three across and two down, which JPEG keeps exactly.
  Raster blocks = picture(24, 16, 1);
  for (int i = 0; i < 24 * 16; ++i) {
    const int block = 1 + i % 24 / 8 + 3 * (i / 24 / 8);
    blocks.values.push_back(40 * block);
  }
  writeRaster(folder / "stored.jpg", blocks, {"QUALITY=100"}, "JPEG");
  const std::vector<Values> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
                                    {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    writeFile(folder / "a.jpg", withOrientation(readFile(folder / "stored.jpg"), orientation));
    const Dataset dataset = openDataset(folder / "a.jpg");
    const std::int64_t width = dataset.description.grid.size[0];
    ASSERT_EQ(width, orientation < 5 ? 24 : 16);
    const Values values = valuesOf(dataset);
    Values found;
    for (int block = 0; block < 6; ++block)
      found.push_back(values[block / (width / 8) * 8 * width + block % (width / 8) * 8] / 40);
    EXPECT_EQ(found, upright[orientation - 1]) << int{orientation};
  }
  EXPECT_EQ(valuesOf(folder / "a.jpg", {.ignoreExif = true}), blocks.values);

  writeRaster(folder / "mask.png", picture(16, 24, 1), {}, "PNG");
  EXPECT_THAT(openInputs(folder / "a.jpg", folder / "mask.png").labels->warnings, ElementsAre(HasSubstr("--exif")));
}

TEST_F(Pictures, CmykBecomesRgb) {
  Raster inks = picture(8, 8, 4);
  for (int i = 0; i < 64; ++i) inks.values.insert(inks.values.end(), {255, 127, 0, 51});
  writeRaster(folder / "a.jpg", inks, {"QUALITY=100"}, "JPEG");
  EXPECT_THAT(valuesOf(openDataset(folder / "a.jpg"), {}), ElementsAre(0, 102, 204));
  // Adobe's segment says that the inks are stored inverted.
  const std::string adobe(
      "\xFF\xEE\0\x0E"
      "Adobe\0\x64\0\0\0\0\0",
      16);
  writeFile(folder / "a.jpg", readFile(folder / "a.jpg").insert(2, adobe));
  EXPECT_THAT(valuesOf(openDataset(folder / "a.jpg"), {}), ElementsAre(51, 25, 0));
}

TEST_F(Pictures, MasksGiveIndicesAndRgbOnesAreRefused) {
  Raster bits = picture(2, 1, 1);
  bits.values = {0, 1};
  writeRaster(folder / "bits.png", bits, {"NBITS=1"}, "PNG");
  EXPECT_THAT(valuesOf(folder / "bits.png"), ElementsAre(0, 255));
  EXPECT_THAT(valuesOf(folder / "bits.png", {.kind = Kind::labels}), ElementsAre(0, 1));

  for (const auto& [name, driver] :
       {std::pair{"palette.png", "PNG"}, {"palette.tif", "GTiff"}, {"palette.bmp", "BMP"}}) {
    writeRaster(folder / name, bits, {}, driver, [](GDALDatasetH dataset) {
      GDALColorTableH table = GDALCreateColorTable(GPI_RGB);
      const std::array<GDALColorEntry, 2> colours{{{10, 20, 30, 255}, {200, 0, 90, 255}}};
      for (int i = 0; i < 2; ++i) GDALSetColorEntry(table, i, &colours[i]);
      GDALSetRasterColorTable(GDALGetRasterBand(dataset, 1), table);
      GDALDestroyColorTable(table);
    });
    EXPECT_THAT(valuesOf(folder / name), ElementsAre(10, 20, 30, 200, 0, 90)) << name;
    EXPECT_THAT(valuesOf(folder / name, {.kind = Kind::labels}), ElementsAre(0, 1)) << name;
  }
  writeRaster(folder / "rgb.png", picture(2, 1, 3), {}, "PNG");
  EXPECT_THAT(errorReading(folder / "rgb.png", {.kind = Kind::labels}), HasSubstr("RGB mask"));
}

TEST_F(Pictures, TheContentOverrulesAWrongExtension) {
  writeRaster(folder / "really-png.jpg", picture(4, 3, 1), {}, "PNG");
  EXPECT_EQ(valuesOf(folder / "really-png.jpg"), counting(12));
}

TEST_F(Pictures, RealFilesOpenRight) {
  SKIP_WITHOUT_REAL_FILES();
  for (const std::string name : {"coffee.png", "rocket.jpg", "basn0g16.png", "basn6a08.png"}) {
    EXPECT_EQ(
        largestDifference(valuesOf(realFile("pictures/" + name)), readRaster(realFile("pictures/" + name)).values), 0)
        << name;
  }
  const auto distinct = [](const Values& values) { return std::set(values.begin(), values.end()); };
  const std::set<double> deep = distinct(valuesOf(realFile("pictures/basn0g16.png")));
  EXPECT_EQ(deep.size(), 334);
  EXPECT_EQ(*deep.rbegin(), 65535);
  EXPECT_EQ(openDataset(realFile("pictures/basn3p04.png")).description.channels, 3);
  EXPECT_EQ(distinct(valuesOf(realFile("pictures/basn3p04.png"), {.kind = Kind::labels})), distinct(counting(15)));
  EXPECT_EQ(openDataset(realFile("pictures/Landscape_6.jpg")).description.whole().end, (Index{1800, 1200, 1, 1, 1}));
  EXPECT_EQ(valuesOf(realFile("pictures/multipage.tif")), readVolume(realFile("pictures/multipage.tif")).values);
}

}  // namespace
}  // namespace diptych::test

#include <zlib.h>

#include "core/io/crs.h"
#include "core/io/terrain/gdal.h"
#include "tests/io/support/rasters.h"

namespace diptych::test {
namespace {

using namespace std::string_literals;

class PictureFormats : public testing::Test {
 protected:
  Values valuesIn(const std::string& name, const std::string& bytes, const OpenOptions& options = {}) const {
    writeFile(folder / name, bytes);
    return valuesOf(folder / name, options);
  }

  void expectWholeOrSaidSoWhereverCut(const std::string& name) const {
    const std::string bytes = readFile(folder / name);
    const Values whole = valuesOf(folder / name);
    for (std::size_t kept = 0; kept < bytes.size(); ++kept) {
      writeFile(folder / name, bytes.substr(0, kept));
      const std::string message = errorOf([&] {
        const Dataset dataset = openDataset(folder / name);
        EXPECT_TRUE(valuesOf(dataset) == whole || !dataset.warnings.empty()) << name << " at " << kept;
      });
      EXPECT_THAT(message, testing::AnyOf("", HasSubstr(name))) << kept;
    }
    writeFile(folder / name, bytes);
    expectDamageIsSurvived(folder / name);
  }

  TemporaryFolder folder;
};

/// One pixel with a header of version 4.
std::string bitFieldBmp(std::uint32_t bits, const std::vector<std::uint32_t>& masks, std::uint32_t pixel) {
  return "BM" + bytesOfAll<std::uint32_t>({126, 0, 122, 108, 1, 1, 1 | bits << 16, 3, 4, 0, 0, 0, 0}) +
         bytesOfAll(masks) + std::string(52, '\0') + bytesOfAll<std::uint32_t>({pixel});
}

TEST_F(PictureFormats, WebpOpensWithItsAlpha) {
  const Raster colours{.width = 2,
                       .height = 1,
                       .bands = 4,
                       .type = GDT_Byte,
                       .values = {1, 2, 3, 255, 200, 20, 30, 128},
                       .transform = {}};
  writeRaster(folder / "a.webp", colours, {"LOSSLESS=YES"}, "WEBP");
  EXPECT_EQ(valuesOf(folder / "a.webp"), colours.values);
  EXPECT_TRUE(openDataset(folder / "a.webp").description.hasAlpha);
  expectWholeOrSaidSoWhereverCut("a.webp");
}

TEST_F(PictureFormats, AnAnimatedWebpIsNamedAsSuch) {
  writeRaster(folder / "a.webp", {.width = 2, .height = 1, .bands = 3, .type = GDT_Byte, .transform = {}},
              {"LOSSLESS=YES"}, "WEBP");
  const auto chunk = [](const std::string& name, const std::string& body) {
    return name + bytesOfAll<std::uint32_t>({static_cast<std::uint32_t>(body.size())}) + body;
  };
  const std::string frame =
      chunk("ANMF", "\0\0\0\0\0\0\1\0\0\0\0\0\x64\0\0\0"s + readFile(folder / "a.webp").substr(12));
  writeFile(folder / "a.webp", chunk("RIFF", "WEBP" + chunk("VP8X", "\2\0\0\0\1\0\0\0\0\0"s) +
                                                 chunk("ANIM", std::string(6, '\0')) + frame + frame));
  EXPECT_THAT(errorReading(folder / "a.webp"), HasSubstr("is an animated WebP"));
}

TEST_F(PictureFormats, GifGivesItsColoursAndSaysWhenItHasMoreFrames) {
  // 2 x 1 pixels of the first two colours, with codes of three bits: clear, 0, 1, end.
  const std::string gifScreen = "GIF89a\2\0\1\0\x80\0\0\x0A\x14\x1E\xC8\0\x5A"s;
  const std::string gifFrame = ",\0\0\0\0\2\0\1\0\0\2\2\x44\x0A\0"s;
  EXPECT_THAT(valuesIn("a.gif", gifScreen + gifFrame + ";"), ElementsAre(10, 20, 30, 200, 0, 90));
  EXPECT_THAT(openDataset(folder / "a.gif").warnings, IsEmpty());
  expectWholeOrSaidSoWhereverCut("a.gif");

  const std::string secondIsClear = "!\xF9\4\1\0\0\1\0"s;
  EXPECT_THAT(valuesIn("a.gif", gifScreen + secondIsClear + gifFrame + secondIsClear + gifFrame + ";"),
              ElementsAre(10, 20, 30, 255, 200, 0, 90, 0));
  EXPECT_THAT(openDataset(folder / "a.gif").warnings, ElementsAre(HasSubstr("animation of 2 frames")));
}

TEST_F(PictureFormats, APngSaysWhenItIsAnimatedOrTurned) {
  writeRaster(folder / "a.png", {.type = GDT_Byte, .transform = {}}, {}, "PNG");
  const std::string plain = readFile(folder / "a.png");
  const auto warningsWith = [&](const std::string& chunk) {
    const auto* bytes = reinterpret_cast<const Bytef*>(chunk.data());
    const auto number = [](std::size_t value) { return bytesOfAll<std::uint32_t>({__builtin_bswap32(value)}); };
    constexpr std::size_t afterHeader = 33;
    writeFile(folder / "a.png", std::string(plain).insert(afterHeader, number(chunk.size() - 4) + chunk +
                                                                           number(crc32(0, bytes, chunk.size()))));
    return openDataset(folder / "a.png").warnings;
  };
  EXPECT_THAT(warningsWith("acTL\0\0\0\2\0\0\0\0"s), ElementsAre(HasSubstr("is an animation")));
  EXPECT_THAT(warningsWith("eXIfMM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s),
              ElementsAre(HasSubstr("EXIF orientation")));
}

TEST_F(PictureFormats, PnmOpensAsBytesAndAsText) {
  const std::vector<std::pair<std::string, Values>> files{
      {"P1\n3 1\n010\n", {255, 0, 255}},
      {"P2\n# a comment\n2 1\n1000\n7 999\n", {7, 999}},
      {"P3 1 1 255 1 2 30\n", {1, 2, 30}},
      {"P4\n2 2\n\x80\x40", {0, 255, 255, 0}},
      {"P5\n2 1\n65535\n\1\2\xFF\xFE", {258, 65534}},
      {"P6\n1 1\n255\n\n #", {10, 32, 35}},
  };
  for (const auto& [bytes, values] : files) {
    EXPECT_EQ(valuesIn("a.pnm", bytes), values) << bytes;
    EXPECT_THAT(openDataset(folder / "a.pnm").warnings, IsEmpty()) << bytes;
    expectWholeOrSaidSoWhereverCut("a.pnm");
  }
  writeFile(folder / "a.pgm", "P5 1 1 255 aP5 1 1 255 b");
  EXPECT_THAT(openDataset(folder / "a.pgm").warnings, ElementsAre(HasSubstr("several pictures")));
}

TEST_F(PictureFormats, BmpChannelsAreWhereTheirMasksSay) {
  EXPECT_THAT(valuesIn("a.bmp", bitFieldBmp(16, {0xF00, 0xF0, 0xF, 0xF000}, 0x8F01)), ElementsAre(255, 0, 17, 136));
  EXPECT_THAT(valuesIn("a.bmp", bitFieldBmp(32, {0xFF, 0xFF00, 0xFF0000, 0}, 0x801E14C8)), ElementsAre(200, 20, 30));
  EXPECT_THAT(valuesIn("a.bmp", bitFieldBmp(32, {0xFF000000, 0xFF0000, 0xFF00, 0xFF}, 0xC8141E80)),
              ElementsAre(200, 20, 30, 128));
  EXPECT_TRUE(openDataset(folder / "a.bmp").description.hasAlpha);
  expectWholeOrSaidSoWhereverCut("a.bmp");
}

TEST_F(PictureFormats, APlainTiffHasStripsUnlessTilesAreAskedFor) {
  const auto blockWidth = [&](const Description& description, const std::vector<std::string>& options) {
    save(folder / "a.tif", description, counting(180000, 251), {.overwrite = true, .creationOptions = options});
    EXPECT_EQ(readRaster(folder / "a.tif").values, counting(180000, 251));
    int width = 0, height = 0;
    GDALGetBlockSize(GDALGetRasterBand(openWithGdal(folder / "a.tif").get(), 1), &width, &height);
    return width;
  };
  Description picture{.grid = {.size = {600, 300, 1}}, .encoding = {.type = ValueType::uint8}};
  EXPECT_EQ(blockWidth(picture, {}), 600);
  EXPECT_EQ(blockWidth(picture, {"TILED=YES"}), 256);
  picture.grid.space = Space::ground;
  EXPECT_EQ(blockWidth(picture, {}), 256);
}

TEST_F(PictureFormats, AWorldFileGivesThePlace) {
  const Raster heights{.width = 2, .height = 1, .type = GDT_UInt16, .values = {1000, 9}, .nodata = 9};
  writeRaster(folder / "a.png", heights, {"WORLDFILE=YES"}, "PNG");
  const Dataset png = openDataset(folder / "a.png");
  EXPECT_EQ(png.description.kind, Kind::elevation);
  EXPECT_THAT(png.description.grid.crs.name, HasSubstr("32610"));
  EXPECT_THAT(valuesOf(png), ElementsAre(1000, IsNan()));

  writeRaster(folder / "b.jpg", {.bands = 3, .type = GDT_Byte, .transform = {}}, {}, "JPEG");
  writeFile(folder / "b.jgw", "10\n0\n0\n-10\n500005\n3999995\n");
  for (const char* name : {"a.png", "b.jpg"})
    EXPECT_EQ(geoTransformOf(openDataset(folder / name).description.grid.indexToWorld), *heights.transform) << name;
}

TEST_F(PictureFormats, AWorldFileIsWrittenOnRequestAndNeverLeftStale) {
  Description southUp{.kind = Kind::elevation, .encoding = {.type = ValueType::uint16}};
  southUp.grid = {{1, 2, 1}, affineOf({500000, 10, 0, 4000000, 0, 10}), Space::ground, parseCrs("EPSG:32610")};
  EXPECT_EQ(save(folder / "a.png", southUp, {1, 2}, {.creationOptions = {"WORLDFILE=YES"}}), "");
  const Raster raster = readRaster(folder / "a.png");
  EXPECT_THAT(raster.values, ElementsAre(1, 2));
  EXPECT_THAT(*raster.transform, ElementsAre(500000, 10, 0, 4000000, 0, 10));
  EXPECT_EQ(raster.crs, "EPSG:32610");
  save(folder / "a.png", southUp, {1, 2}, {.overwrite = true});
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.png"));
  writeFile(folder / "b.wld", "10\n0\n0\n-10\n5\n5\n");
  EXPECT_THAT(save(folder / "b.png", southUp, {1, 2}), HasSubstr("where 'b.wld' beside it says"));
}

TEST_F(PictureFormats, ATiffWithAPaletteAndAlphaGivesItsColours) {
  const Raster indices{
      .width = 2, .height = 1, .bands = 2, .type = GDT_Byte, .values = {1, 128, 0, 255}, .transform = {}, .crs = ""};
  writeRaster(folder / "a.tif", indices, {"PHOTOMETRIC=PALETTE", "ALPHA=YES"}, "GTiff", [](GDALDatasetH dataset) {
    GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
    const std::array<GDALColorEntry, 2> colours{{{200, 10, 20, 255}, {30, 40, 250, 255}}};
    for (int i = 0; i < 2; ++i) GDALSetColorEntry(palette, i, &colours[i]);
    GDALSetRasterColorTable(GDALGetRasterBand(dataset, 1), palette);
    GDALSetRasterColorInterpretation(GDALGetRasterBand(dataset, 2), GCI_AlphaBand);
    GDALDestroyColorTable(palette);
  });
  EXPECT_THAT(valuesOf(folder / "a.tif"), ElementsAre(30, 40, 250, 128, 200, 10, 20, 255));
}

TEST_F(PictureFormats, PremultipliedColoursAreWarnedOf) {
  writeRaster(folder / "a.tif", {.bands = 4, .type = GDT_Byte, .transform = {}, .crs = ""}, {"ALPHA=PREMULTIPLIED"});
  EXPECT_THAT(openDataset(folder / "a.tif").warnings, ElementsAre(HasSubstr("multiplied by their opacity")));
}

}  // namespace
}  // namespace diptych::test

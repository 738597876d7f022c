#include "tests/io/support/tiffs.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

class TiffPages : public testing::Test {
 protected:
  Dataset open(const std::vector<Page>& pages, const OpenOptions& options = {}) const {
    writePages(path, pages);
    return openDataset(path, options);
  }
  Dataset imageJ(int pages, const std::string& keys, double resolution = 1) const {
    std::vector<Page> all = numberedPages(pages, "ImageJ=1.54f\n" + keys);
    all.front().resolution = resolution;
    return open(all);
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "a.tif", out = folder / "out.tif";
};

TEST_F(TiffPages, ImageJsCalibrationIsApplied) {
  const Dataset shifted = imageJ(3, "images=3\ncf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value");
  EXPECT_EQ(shifted.description.encoding, Encoding{.type = ValueType::int16});
  EXPECT_THAT(firstCellOf(shifted, 2), ElementsAre(200 - 32768));
  const Dataset line = imageJ(3, "images=3\ncf=0\nc0=-1000\nc1=0.5\nvunit=HU");
  EXPECT_THAT(firstCellOf(line, 2), ElementsAre(-900));
  EXPECT_EQ(line.description.unit, "HU");
  EXPECT_THAT(imageJ(1, "cf=4\nc0=1\nc1=2").warnings, ElementsAre(HasSubstr("calibration curve")));
}

TEST_F(TiffPages, EachAxisHasItsUnit) {
  expectSpacing(imageJ(3, "images=3\nunit=nm\nzunit=\\u00B5m\nspacing=0.5", 0.01), {1e-4, 1e-4, 5e-4});
  expectSpacing(imageJ(3, "images=3\nunit=inch\nspacing=0.5", 100), {0.254, 0.254, 12.7});
  EXPECT_EQ(imageJ(3, "images=3\nunit=mm\nxorigin=3\nzorigin=1", 2).description.grid.indexToWorld.origin,
            (Vec3{-1.5, 0, -1}));
  EXPECT_THAT(imageJ(3, "images=3\nunit=furlong").warnings, ElementsAre(HasSubstr("furlong")));
  EXPECT_THAT(imageJ(3, "frames=3\nfinterval=2\ntunit=min").description.frameSeconds, ElementsAre(0, 120, 240));
}

TEST_F(TiffPages, PlanesMayFollowASinglePage) {
  // A page three planes tall, which then says that it is one.
  writePages(path,
             {{.width = 4, .height = 6, .values = counting(24), .description = "ImageJ=1.11a\nimages=3\nslices=3"}},
             "wb");
  std::string bytes = readFile(path);
  const std::string height("\1\1\0\3\0\0\0\1\0\6", 10);
  bytes[bytes.find(height) + 9] = 2;
  writeFile(path, bytes);
  EXPECT_THAT(openDataset(path).description.grid.size, ElementsAre(4, 2, 3));
  EXPECT_EQ(valuesOf(path), counting(24));
  EXPECT_THAT(errorOf([&] { imageJ(1, "images=300"); }), HasSubstr("fewer than the 300 planes"));
}

TEST_F(TiffPages, APaletteIsForDisplayInImageJAlone) {
  std::vector<Page> pages(2, {.bits = 8, .values = Values(12, 32), .photometric = PHOTOMETRIC_PALETTE});
  EXPECT_THAT(firstCellOf(open(pages)), ElementsAre(0, 32, 0));
  pages.front().description = "ImageJ=1.53t\nimages=2\nslices=2";
  EXPECT_THAT(firstCellOf(open(pages)), ElementsAre(32));
}

TEST_F(TiffPages, WhiteIsZeroAtEveryDepth) {
  EXPECT_THAT(valuesOf(open({{2, 1, 16, {0, 60000}, "", 1, RESUNIT_NONE, PHOTOMETRIC_MINISWHITE}})),
              ElementsAre(65535, 5535));
  EXPECT_THAT(valuesOf(open({{2, 1, 8, {0, 234}, "", 1, RESUNIT_NONE, PHOTOMETRIC_MINISWHITE}})), ElementsAre(255, 21));
}

TEST_F(TiffPages, AreTurnedUprightUnlessExifIsIgnored) {
  const Dataset turned = open({{.orientation = ORIENTATION_RIGHTTOP}});
  EXPECT_THAT(turned.description.grid.size, ElementsAre(3, 4, 1));
  EXPECT_THAT(valuesOf(turned), ElementsAre(8, 4, 0, 9, 5, 1, 10, 6, 2, 11, 7, 3));
  EXPECT_EQ(valuesOf(path, {.ignoreExif = true}), counting(12));
}

TEST_F(TiffPages, ReadingGrowsInProportionToThePages) {
  const auto readsFor = [&](int pages) {
    const auto reads = [] {
      const std::string counts = readFile("/proc/self/io");
      return std::stod(counts.substr(counts.find("syscr:") + 6));
    };
    writePages(path, numberedPages(pages));
    const double before = reads();
    EXPECT_EQ(valuesOf(path).at(12 * pages - 1), 100 * ((pages - 1) % 600) + 11);
    return reads() - before;
  };
  if (!std::filesystem::exists("/proc/self/io")) GTEST_SKIP() << "this kernel does not count reads";
  const double few = readsFor(400);
  EXPECT_LE(readsFor(4000), 11 * few);
}

TEST_F(TiffPages, PagesOfOtherSizesAreSeriesAndPreviewsAreNone) {
  std::vector<Page> pages{{}, {.width = 2, .height = 2, .values = {5, 6, 7, 8}}};
  EXPECT_THAT(errorOf([&] { open(pages); }), HasSubstr("--series N:\n1: 4 x 3, 16 bits; 2: 2 x 2"));
  EXPECT_EQ(listSeries(path).size(), 2);
  EXPECT_THAT(valuesOf(path, {.series = "2"}), ElementsAre(5, 6, 7, 8));
  pages.back().isPreview = true;
  EXPECT_EQ(valuesOf(open(pages)), counting(12));
}

TEST_F(TiffPages, TheAxesOfASavedArrayAreKept) {
  const Dataset named = open(numberedPages(6, R"({"shape": [2, 3, 3, 4], "axes": "CZYX"})"));
  EXPECT_THAT(firstCellOf(named, 1), ElementsAre(100, 400));
  const Dataset bare = open(numberedPages(6, R"({"shape": [2, 3, 3, 4]})"));
  EXPECT_THAT(firstCellOf(bare, 2, 1), ElementsAre(500));
  EXPECT_THAT(bare.warnings, ElementsAre(HasSubstr("does not name its axes")));
}

TEST_F(TiffPages, TilesAreReadByRegion) {
  const Dataset stack =
      open(std::vector<Page>(2, {.width = 40, .height = 20, .values = counting(800), .tileSize = 16}));
  EXPECT_EQ(stack.source->access(), Access::random);
  EXPECT_THAT(valuesOf(stack, Region{}.with(xAxis, 31, 33).with(yAxis, 15, 17).with(zAxis, 1, 2)),
              ElementsAre(631, 632, 671, 672));
}

TEST_F(TiffPages, AreWrittenAsImageJWantsThem) {
  const Dataset stack = imageJ(12, "images=12\nchannels=3\nslices=2\nframes=2\nunit=micron\nfinterval=2.5", 5);
  save(out, stack.description, valuesOf(stack));
  EXPECT_EQ(tagOfEachPage(out, TIFFTAG_SAMPLESPERPIXEL), std::vector<int>(12, 1));
  EXPECT_EQ(readVolume(out).values, readVolume(path).values);
  for (const char* line :
       {"channels=3\n", "slices=2\n", "frames=2\n", "finterval=2.5\n", "unit=micron\n", "spacing=1\n"}) {
    EXPECT_THAT(descriptionOf(out), HasSubstr(line));
  }
  expectSpacing(openDataset(out), {2e-4, 2e-4, 1e-3});
}

TEST_F(TiffPages, DamageIsSurvived) {
  imageJ(4, "images=4\nchannels=2\nunit=micron");
  expectDamageIsSurvived(path);
}

TEST_F(TiffPages, AFolderOfSlicesIsStackedInNaturalOrder) {
  const std::vector<Page> pages = numberedPages(3);
  for (int i = 0; i < 3; ++i) writePages(folder / ("s" + std::to_string(9 + i) + ".tif"), {pages[i]});
  const Dataset stack = openDataset(folder.path());
  EXPECT_EQ(stack.description.kind, Kind::volume);
  for (int i = 0; i < 3; ++i) EXPECT_THAT(firstCellOf(stack, i), ElementsAre(100 * i));
  EXPECT_THAT(stack.warnings, IsEmpty());

  writePages(folder / "s13.tif", {{}});
  EXPECT_THAT(openDataset(folder.path()).warnings, ElementsAre(HasSubstr("'s13.tif' after 's11.tif'")));
  writePages(folder / "s12.tif", {{.width = 3, .height = 4}});
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("s12.tif' is not one plane of the size of 's9.tif'"));
}

}  // namespace

}  // namespace diptych::test

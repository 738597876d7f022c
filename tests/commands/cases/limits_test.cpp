#include "core/data/text.h"
#include "tests/commands/support/program.h"

// The limits in docs/formats.md, and headers that lie, with little memory and time to spare.
namespace diptych::test {
namespace {

std::string repeated(const std::string& text, int count) { return join(std::vector<std::string>(count + 1), text); }

struct BadFile {
  std::string name, bytes, cause;
};

class Limits : public Program {
 protected:
  Result runCapped(const std::string& words) const {
#ifdef __SANITIZE_ADDRESS__
    const std::string caps = "ulimit -t 300";  // The sanitizer reserves terabytes.
#else
    const std::string caps = "ulimit -t 30; ulimit -v 1500000";
#endif
    return runInShell(caps + "; diptych apply " + words +
                      " -o out.npy --overwrite --device cpu --threads 2 --memory 64M");
  }

  /// The file's name follows the words.
  void expectRefused(const std::string& words, int status, const std::vector<BadFile>& files) const {
    for (const auto& [name, bytes, cause] : files) {
      writeFile(folder / name, bytes);
      const Result result = runCapped(words + name);
      EXPECT_THAT(result, testing::AllOf(failsWith(status, name), failsWith(status, cause)));
      EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result;
      EXPECT_LT(result.err.size(), 400) << name;
      EXPECT_EQ(result.out, "") << name;
    }
  }

  /// A small picture by GDAL, with bytes replaced at an offset from a marker.
  std::string altered(const std::string& driver, const std::string& marker, int offset,
                      const std::string& bytes) const {
    writeRaster(folder / "sound", {.type = GDT_Byte, .transform = {}}, {}, driver);
    std::string file = readFile(folder / "sound");
    return file.replace(file.find(marker) + offset, bytes.size(), bytes);
  }
};

TEST_F(Limits, AnEmptyFileOfAnyFormatIsRefused) {
  for (const FileFormat& format : readableFormats()) expectRefused("", 1, {{"a" + format.extensions[0], "", "empty"}});
}

TEST_F(Limits, SizesThatNoFileCouldHoldAreRefused) {
  const std::string vrt =
      R"(<VRTDataset rasterXSize="2000000000" rasterYSize="2000000000"><VRTRasterBand/></VRTDataset>)";
  expectRefused("", 1,
                {{"axis.npy", npyBytes("|u1", "(3000000000,)", "1"), "too many"},
                 {"short.npy", npyBytes("<f4", "(90000, 90000)", "1"), "cut short"},
                 {"values.vrt", vrt, "the limit is 1e15"},
                 {"a.jpg", altered("JPEG", "\xFF\xC0", 5, "\xF0\x01\xF0\x01"), "promises"},
                 {"a.bmp", altered("BMP", "BM", 18, bytesOfAll<int>({60000, 60000})), "promises"},
                 {"a.asc", "ncols 90000\nnrows 90000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n", "cut short"}});
}

TEST_F(Limits, MetaImageHeadersThatLieAreRefused) {
  const auto header = [](const std::string& fields, const std::string& file) {
    return "NDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\n" + fields + "ElementDataFile = " + file + "\n";
  };
  writeFile(folder / "0.raw", "1234");
  expectRefused("", 1,
                {{"zero.mha", header("ElementSpacing = 0 1 1\n", "LOCAL") + "12345678", "zero or not finite"},
                 {"nan.mha", header("ElementSpacing = nan 1 1\n", "LOCAL") + "12345678", "zero or not finite"},
                 {"end.mha", header("HeaderSize = -1\n", "LOCAL") + "1234", "cut short"},
                 {"text.mha", header("BinaryData = False\n", "LOCAL") + "1 2 3", "cut short"},
                 {"axes.mha", "NDims = -1\n" + header("", "LOCAL"), "1 to 5"},
                 {"channels.mha", header("ElementNumberOfChannels = 5000\n", "LOCAL"), "1 to 4096"},
                 {"few.mhd", header("", "LIST\n0.raw"), "too few files"},
                 {"list.mhd", header("", "LIST " + repeated("y", 300)), "LIST"}});
  writeFile(folder / "sound.mhd", header("", "LIST 2D\n0.raw\n0.raw"));
  EXPECT_THAT(runCapped("sound.mhd"), succeeds());
  EXPECT_THAT(run("apply sound.mhd -o a.npy --record 0.raw --overwrite"), failsWith(1, "is an input"));
}

TEST_F(Limits, NrrdHeadersThatLieAreRefused) {
  const std::string start = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\n", raw = start + "encoding: raw\n";
  expectRefused("", 1,
                {{"zero.nrrd", raw + "spacings: 0 1 1\n\n12345678", "spacing"},
                 {"nan.nrrd", raw + "spacings: 1 NaN 1\n\n12345678", "zero or not finite"},
                 {"end.nrrd", raw + "byte skip: -1\n\n1234", "fewer values"},
                 {"field.nrrd", raw + "kinds: " + repeated("y", 5000) + "\n\n12345678", "800 characters"},
                 {"word.nrrd", start + "encoding: text\n\n" + repeated("1", 100000), "not numbers"},
                 {"long.nrrd", raw + repeated("#\n", 600000), "1 MB"}});
  writeFile(folder / "sound.nrrd", raw + "note:=" + repeated("y", 5000) + "\n\n12345678");
  EXPECT_THAT(runCapped("sound.nrrd"), succeeds());
}

TEST_F(Limits, DeepOrEndlessXmlIsRefused) {
  expectRefused("", 1,
                {{"deep.msot", repeated("<a>", 200000) + repeated("</a>", 200000), "nested more than 64"},
                 {"long.msot", std::string(10000001, '<'), "10000000 tags"},
                 {"deep.vrt", "<VRTDataset>" + repeated("<a>", 200000), "10000"},
                 {"loop.vrt", vrtOver("loop.vrt"), "Recursion"}});
}

TEST_F(Limits, RecipesBeyondThemAreRefused) {
  writeRaster(folder / "dem.tif", {});
  const auto steps = [](const std::string& list) { return R"({"steps": [)" + list + "]}"; };
  const std::string step = R"({"op": "blur"})";
  expectRefused("dem.tif --recipe ", 2,
                {{"steps.json", steps(repeated(step + ",", 256) + step), "at most 256 steps"},
                 {"deep.json", repeated("[", 1000000), "32 nested"},
                 {"names.json", "{" + repeated(R"("a": 1,)", 200000), "1000 names"},
                 {"values.json", steps(repeated("{},", 1000000)), "250000 values"},
                 {"word.json", steps(R"({"op": ")" + repeated("a", 1000000) + "\"}"), "65536 characters"},
                 {"list.json", steps(R"({"op": "crop", "size": [)" + repeated("1,", 3000) + "1]}"), "4096 characters"},
                 {"large.json", steps(R"({"op": "rotate", "angle": 1e31})"), "angle must be"}});
  expectRefused("dem.tif --recipe ", 1, {{"long.json", std::string(5 << 20, ' '), "4 MB"}});
  writeFile(folder / "longest.json", steps(repeated(step + ",", 255) + step));
  EXPECT_THAT(runCapped("dem.tif --recipe longest.json"), succeeds());
}

TEST_F(Limits, TablesAndColourFilesBeyondThemAreRefused) {
  writeRaster(folder / "dem.tif", {});
  expectRefused("dem.tif color-relief ramp=", 2, {{"many.txt", repeated("1 red\n", 65537), "65536 colours"}});
  writeFile(folder / "traces.npy", npyBytes("|u1", "(2, 3)", "123456"));
  expectRefused("traces.npy --sampling-rate 4e7 --detectors ", 1,
                {{"long.csv", std::string(5 << 20, '\n'), "4 MB"}, {"wide.csv", repeated("a,", 500000), "no rows"}});
}

TEST_F(Limits, LittleAddressSpaceEndsInAResultOrAMessage) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer reserves terabytes";
#endif
  writeRaster(folder / "a.tif", {.width = 1500, .height = 1500, .values = plane(1500, 1500, 1, 2)},
              {"COMPRESS=DEFLATE"});
  for (const int megabytes : {400, 500, 600, 800}) {
    const Result result =
        runInShell("ulimit -v " + std::to_string(megabytes * 1000) +
                   "; timeout 120 diptych apply a.tif hillshade --device cpu --threads 8 -o b.tif --overwrite");
    // The last is the loader's, where the libraries alone do not fit.
    EXPECT_THAT(result.status, testing::AnyOf(0, 1, 127)) << megabytes << result;
  }
}

TEST_F(Limits, AMosaicNeedsFewOpenFiles) {
  std::filesystem::create_directory(folder / "tiles");
  for (int i = 0; i < 200; ++i) {
    writeRaster(folder / ("tiles/" + std::to_string(i) + ".tif"),
                {.values = Values(12, i), .transform = {{500000. + 40 * i, 10, 0, 4000000, 0, -10}}});
  }
  ASSERT_THAT(runInShell("ulimit -n 64; diptych apply tiles -o all.tif"), succeeds());
  EXPECT_EQ(readRaster(folder / "all.tif").values.back(), 199);
}

TEST_F(Limits, OddNamesAndNumbersGetTheirTrueCause) {
  EXPECT_THAT(run("apply sample:head -o a:b.nhdr"), failsWith(2, "Windows drive"));
  EXPECT_THAT(run("apply sample:head noise sigma=1e31 -o a.nii"), failsWith(2, "below 1e30"));
  ASSERT_EQ(run("apply sample:head crop size=4 -o ./-x.nii").status, 0);
  EXPECT_THAT(run("info -- -x.nii"), succeeds());
}

}  // namespace
}  // namespace diptych::test

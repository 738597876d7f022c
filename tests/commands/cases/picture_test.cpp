#include "tests/commands/support/program.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

using PictureCommand = Program;

TEST_F(PictureCommand, MatchesDalisGallery) {
  SKIP_WITHOUT_REAL_FILES();
  const std::vector<std::pair<std::string, std::string>> table{
      {"water.png", "translate x=0.5 y=0.5 water"},    {"sphere.png", "sphere"},
      {"rotate30.png", "rotate angle=30 canvas=grow"}, {"affine.png", "affine matrix=1,0.8,0,0,1.2,0"},
      {"contrast.png", "contrast factor=1.5"},         {"brightness.png", "brightness factor=0.5"},
      {"saturation.png", "saturation factor=0.2"},     {"hue.png", "hue angle=45"},
  };
  std::string words = "apply real:pictures/coffee.png";
  for (const auto& [name, steps] : table) words.append(" ").append(steps).append(" -o ").append(name);
  ASSERT_THAT(run(words + " crop size=224,224 position=0.3,0.7 flip axes=x normalize mean=123.675,116.28,103.53"
                          " std=58.395,57.12,57.375 -o array.npy --layout chw"),
              succeeds());
  for (const auto& [name, steps] : table) {
    EXPECT_LE(largestDifference(readRaster(folder / name).values, readRaster(realFile("pictures/dali/" + name)).values),
              1)
        << name;
  }
  const std::filesystem::path array = realFile("pictures/dali/crop_mirror_normalize.npy");
  EXPECT_EQ(readFile(folder / "array.npy").substr(0, 128), readFile(array).substr(0, 128));
  EXPECT_LE(largestDifference(valuesOf(folder / "array.npy"), valuesOf(array)), 1e-5);
}

TEST_F(PictureCommand, EveryRealFileConvertsOrSaysWhyNot) {
  SKIP_WITHOUT_REAL_FILES();
  for (const std::string family : {"pictures", "volumes"}) {
    for (const auto& entry : std::filesystem::directory_iterator(realFile(family))) {
      const std::string name = entry.path().filename();
      if (name == "dali" || name.ends_with(".raw")) continue;
      const Result result =
          run(std::string("apply real:").append(family).append("/").append(name).append(" -o out.nrrd --overwrite"));
      EXPECT_THAT(result, name == "dicom_gap"            ? failsWith(1, "202.5 mm")
                          : name == "dicom_tilt_phantom" ? failsWith(0, "tilt")
                                                         : succeeds())
          << name;
    }
  }
}

TEST_F(PictureCommand, ExifCanBeIgnoredAndQualityChosen) {
  SKIP_WITHOUT_REAL_FILES();
  ASSERT_THAT(run("apply real:pictures/Landscape_6.jpg -o upright.jpg"), succeeds());
  ASSERT_THAT(run("apply real:pictures/Landscape_6.jpg --exif ignore --quality 20 -o stored.jpg"), succeeds());
  EXPECT_EQ(readRaster(folder / "upright.jpg").width, 1800);
  EXPECT_EQ(readRaster(folder / "stored.jpg").width, 1200);
  EXPECT_LT(3 * std::filesystem::file_size(folder / "stored.jpg"), std::filesystem::file_size(folder / "upright.jpg"));
}

TEST_F(PictureCommand, ExtraOutputsBelongToTheChainBeforeThem) {
  writeVolume(folder / "scan.nii", {{3, 1, 2}, 1, "short", {}, {1, 2, 3, 4, 5, 6}});
  writeVolume(folder / "seg.nii", {{3, 1, 2}, 1, "float", {}, {7, 0, 0, 0, 0, 9}});
  ASSERT_THAT(run("apply scan.nii --labels seg.nii --labels-out a_seg.nii flip axes=x -o a.nii --type float32 "
                  "flip axes=z -o b.nii --labels-out b_seg.nii --record b.json --type uint8"),
              succeeds());
  EXPECT_THAT(readVolume(folder / "a_seg.nii").values, ElementsAre(0, 0, 7, 9, 0, 0));
  EXPECT_THAT(readVolume(folder / "b_seg.nii").values, ElementsAre(0, 0, 9, 7, 0, 0));
  EXPECT_EQ(readVolume(folder / "a.nii").type, "float");
  EXPECT_EQ(readVolume(folder / "b.nii").type, "unsigned_char");
  EXPECT_THAT(readFile(folder / "b.json"), HasSubstr("\"z\""));

  writeVolume(folder / "moved.nii", {{3, 1, 2}, 1, "short", Affine::translation({0.5, 0, 0}), counting(6)});
  EXPECT_THAT(run("apply scan.nii --labels moved.nii -o c.nii").err,
              testing::AllOf(HasSubstr("(0, 0, 0)"), HasSubstr("(0.5, 0, 0)")));
  EXPECT_FALSE(std::filesystem::exists(folder / "c.nii"));
}

TEST_F(PictureCommand, TheGalleryShowsTheInputAndItsSteps) {
  Raster red{.width = 300, .height = 220, .bands = 3, .type = GDT_Byte, .transform = {}};
  for (int i = 0; i < 300 * 220; ++i) red.values.insert(red.values.end(), {200, 100, 50});
  writeRaster(folder / "a.png", red, {}, "PNG");
  ASSERT_THAT(run("gallery a.png -o sheet.png"), succeeds());
  const Raster sheet = readRaster(folder / "sheet.png");
  const auto pixel = [&](std::ptrdiff_t x, std::ptrdiff_t y) {
    const auto first = sheet.values.begin() + 3 * (y * sheet.width + x);
    return Values(first, first + 3);
  };
  EXPECT_THAT(pixel(150, 100), ElementsAre(200, 100, 50));
  EXPECT_GT(sheet.width * sheet.height, 15 * 300 * 220);
  int captionPixels = 0;
  for (int x = 20; x < 100; ++x) captionPixels += pixel(x, 253)[0] > 128;
  EXPECT_GT(captionPixels, 5);
  EXPECT_THAT(run("gallery a.png -o a.png --overwrite"), failsWith(1, "is an input"));
}

}  // namespace
}  // namespace diptych::test

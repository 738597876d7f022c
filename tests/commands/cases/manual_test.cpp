#include "core/data/text.h"
#include "tests/commands/support/program.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

class Manual : public Program {
 protected:
  /// Runs every line of a page's shell blocks, in order.
  void runExamplesOf(const std::string& page) const {
    bool inBlock = false;
    int count = 0;
    for (const std::string& line : split(readFile(DIPTYCH_DOCS_DIR "/" + page), "\n")) {
      if (line.starts_with("```")) {
        inBlock = line == "```sh";
      } else if (inBlock) {
        EXPECT_THAT(run(line.substr(std::string_view("diptych ").size())), succeeds()) << line;
        ++count;
      }
    }
    EXPECT_GT(count, 0);
  }
};

TEST_F(Manual, TheCommandsPagesExamplesRun) {
  runExamplesOf("commands.md");
  runExamplesOf("gdaldem.md");
}

TEST_F(Manual, TheBatchPagesExamplesRun) {
  for (const char* name : {"photos/cats", "imagesTr", "labelsTr", "tiles"})
    std::filesystem::create_directories(folder / name);
  writeRaster(folder / "photos/cats/a.jpg", {.width = 32, .height = 24, .bands = 3, .type = GDT_Byte, .transform = {}},
              {}, "JPEG");
  writeVolume(folder / "imagesTr/a_0000.nii.gz", {{4, 4, 4}, 1, "short", {}, counting(64)});
  writeVolume(folder / "labelsTr/a.nii.gz", {{4, 4, 4}, 1, "short", {}, counting(64, 2)});
  writeFile(folder / "patches.json", R"({"steps": [{"op": "object-crop", "size": [2, 2, 2]}]})");
  writeRaster(folder / "tiles/a.tif", {});
  runExamplesOf("batch.md");
  EXPECT_EQ(readFile(folder / "a_3.jpg"), readFile(folder / "augmented/cats/a_3.jpg"));
}

}  // namespace
}  // namespace diptych::test

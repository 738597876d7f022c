#include <csignal>

#include "tests/commands/support/program.h"

namespace diptych::test {
namespace {

class Interruption : public Program {
 protected:
  Interruption() {
    // Far more than could be done before a signal arrives, in a file of a hundred bytes.
    writeFile(folder / "vast.vrt",
              R"(<VRTDataset rasterXSize="200000" rasterYSize="200000">)"
              R"(<GeoTransform>0,1,0,0,0,-1</GeoTransform><VRTRasterBand dataType="Int16" band="1"/>)"
              "</VRTDataset>");
    writeFile(folder / "out.tif", "old");
  }

  Result stoppedBy(int signal) const {
    const pid_t process = start("apply vast.vrt slope -o out.tif --memory 64M --overwrite");
    if (appears(".out.tif.partial", process)) kill(process, signal);
    return wait(process);
  }
};

TEST_F(Interruption, CtrlCAndItsLikeLeaveNothingBehind) {
  const auto before = contentsOf(folder.path());
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_THAT(stoppedBy(signal), failsWith(130, "interrupted"));
    EXPECT_EQ(contentsOf(folder.path()), before);
  }
}

TEST_F(Interruption, AKillKeepsTheOldFileAndTheNextRunClearsUp) {
  EXPECT_EQ(stoppedBy(SIGKILL).status, -SIGKILL);
  EXPECT_EQ(readFile(folder / "out.tif"), "old");
  EXPECT_THAT(run("apply vast.vrt crop size=4,4 -o out.tif --overwrite"), succeeds());
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("out.tif", "vast.vrt"));
}

TEST_F(Interruption, AFullDiskIsOneLineInEveryFormat) {
  writeRaster(folder / "dem.tif", {.width = 300, .height = 300});
  const auto before = contentsOf(folder.path());
  for (const std::string extension : {"tif", "asc", "png", "jpg", "bmp", "npy", "nii.gz", "nrrd", "mha", "mhd"}) {
    const Result result =
        runInShell("ulimit -f 4; diptych apply dem.tif noise sigma=1e5 --overwrite -o out." + extension);
    EXPECT_THAT(result, failsWith(1, "cannot be written")) << extension;
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result;
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(contentsOf(folder.path()) == before) << extension;
  }
}

}  // namespace
}  // namespace diptych::test

#include "core/data/text.h"
#include "tests/commands/support/program.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

class Scans : public Program {
 protected:
  double speedFound(const std::string& words) const {
    const Result result = run("apply " + words + " -o found.npy --overwrite");
    const std::vector<std::string> parts = split(result.out, " ");
    if (parts.size() < 3 || parts[0] != "speed") throw std::runtime_error("no speed in: " + result.out + result.err);
    return toNumber(parts[2]).value();
  }
};

class RealScans : public Scans {
 protected:
  void SetUp() override { SKIP_WITHOUT_REAL_FILES(); }

  const std::string ring = "real:photoacoustic/pacfish_ring128_2wl_2fr.hdf5";
  const std::string line = "real:photoacoustic/pacfish_linear128.hdf5";
};

Vec3 placeOf(const Volume& image, std::int64_t cell) {
  const std::int64_t row = cell / image.size[0];
  const std::int64_t slice = row / image.size[1];
  return image.indexToWorld({1.0 * (cell % image.size[0]), 1.0 * (row % image.size[1]), 1.0 * slice});
}

std::int64_t cellsPerImage(const Volume& image) {
  return image.size[0] * image.size[1] * (image.size.size() > 2 ? image.size[2] : 1);
}

/// The cells of the first image within 1.5 mm of a place that are above half the peak there.
std::vector<std::int64_t> brightCells(const Volume& image, Vec3 around) {
  std::vector<std::int64_t> cells;
  double peak = 0;
  for (std::int64_t cell = 0; cell < cellsPerImage(image); ++cell) {
    if (length(placeOf(image, cell) - around) > 1.5) continue;
    cells.push_back(cell);
    peak = std::max(peak, image.values[cell]);
  }
  std::erase_if(cells, [&](std::int64_t cell) { return image.values[cell] <= peak / 2; });
  return cells;
}

Vec3 centroid(const Volume& image, Vec3 around) {
  Vec3 sum;
  double weight = 0;
  for (const std::int64_t cell : brightCells(image, around)) {
    sum = sum + placeOf(image, cell) * image.values[cell];
    weight += image.values[cell];
  }
  return sum * (1 / weight);
}

TEST_F(RealScans, Scan9MatchesPatatosImageFromBothFiles) {
  const Values expected = valuesOf(realFile("photoacoustic/Scan_9_patato_default_c1476.npy"));
  for (const std::string input : {"Scan_9", "Scan_9/Scan_9.msot", "patato_Scan_9.hdf5"}) {
    ASSERT_THAT(run("apply real:photoacoustic/" + input +
                    " patato-preprocess backproject speed=1476 lookup=floor pixels=333,333,1 fov=24.975,24.975,0 -o "
                    "a.npy --overwrite"),
                succeeds());
    EXPECT_THAT(readFile(folder / "a.npy").substr(0, 128), HasSubstr("(1, 1, 1, 333, 333)"));
    const Values image = valuesOf(folder / "a.npy");
    double error = 0;
    double energy = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      error += std::pow(image[i] - expected[i], 2);
      energy += std::pow(expected[i], 2);
    }
    EXPECT_LT(std::sqrt(error / energy), 1e-3) << input;
  }
}

TEST_F(RealScans, TheSpeedOfSoundIsFound) {
  EXPECT_NEAR(speedFound("real:photoacoustic/Scan_9 --preset patato"), 1474, 4);
  EXPECT_NEAR(speedFound(ring + " ubp-filter backproject speed=auto"), 1500, 4);
  EXPECT_NEAR(speedFound(line + " ubp-filter backproject speed=auto"), 1540, 4);
}

TEST_F(RealScans, TheRingsSpheresHaveTheirPlaceAndOxygen) {
  const std::string image = " ubp-filter backproject pixels=201,201,1 fov=20,20,0";
  ASSERT_THAT(run("apply " + ring + image + " -o image.nrrd" + image + " unmix output=so2 -o so2.nii.gz"), succeeds());
  const Volume pressure = readVolume(folder / "image.nrrd");
  const Volume oxygen = readVolume(folder / "so2.nii.gz");
  const std::vector<std::pair<Vec3, Values>> spheres{
      {{4, 2, 0}, {0.9, 0.6}}, {{-6, 3, 0}, {0.5, 0.5}}, {{1, -7, 0}, {0.2, 0.7}}};
  for (const auto& [centre, saturations] : spheres) {
    EXPECT_LT(length(centroid(pressure, centre) - centre), 0.05);
    const std::vector<std::int64_t> cells = brightCells(pressure, centre);
    for (const int frame : {0, 1}) {
      double sum = 0;
      for (const std::int64_t cell : cells) sum += oxygen.values[frame * cellsPerImage(oxygen) + cell];
      EXPECT_NEAR(sum / cells.size(), saturations[frame], 0.03);
    }
  }
}

TEST_F(RealScans, TheLinesSpheresHaveTheirPlace) {
  ASSERT_THAT(
      run("apply " + line + " ubp-filter backproject pixels=301,1,251 fov=30,0,25 center=0,0,17.5 -o image.nii"),
      succeeds());
  const Volume image = readVolume(folder / "image.nii");
  for (const Vec3 centre : {Vec3{-5, 0, 10}, Vec3{3, 0, 18}, Vec3{9, 0, 25}})
    EXPECT_LT(length(centroid(image, centre) - centre), 0.05);
}

TEST_F(Scans, TheSampleFocusesAtItsHiddenSpeed) {
  EXPECT_NEAR(speedFound("sample:photoacoustic select frames=0 ubp-filter backproject speed=auto"), 1536, 4);
}

TEST_F(Scans, APlainArrayTakesItsDetectorsFromATable) {
  writeFile(folder / "traces.npy", npyBytes("|u1", "(3, 400)", std::string(1200, '\1')));
  writeFile(folder / "detectors.csv", "x;y;z\r\n-2,5;0;0\r\n0;2,5;0\r\n2,5;0;0\r\n");
  ASSERT_THAT(run("apply traces.npy --detectors detectors.csv --sampling-rate 40e6 backproject speed=1500 pixels=2,2,1 "
                  "fov=1,1,0 -o a.h5"),
              succeeds());
  EXPECT_THAT(valuesOf(folder / "a.h5"), ElementsAre(3, 3, 3, 3));
  EXPECT_THAT(readFile(folder / "a.h5"), HasSubstr("backproject"));
  EXPECT_THAT(run("info traces.npy --detectors detectors.csv --sampling-rate 40"), failsWith(2, "40e6"));
}

}  // namespace
}  // namespace diptych::test

#include "core/data/text.h"
#include "tests/commands/support/program.h"
#include "tests/commands/support/scan_files.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

using testing::DoubleNear;
using testing::Not;

class ScanJobs : public Program {
 protected:
  /// An artery at 0.95 and a vein at these saturations, by frame, at 700, 760 and 850 nm.
  static std::vector<float> vessels(const Values& vein, const Values& energies = {1, 1, 1}) {
    const std::array<std::pair<double, double>, 3> prahl{{{290, 1794.28}, {586, 1548.52}, {1058, 691.32}}};
    std::vector<float> traces;
    for (const double saturation : vein) {
      for (std::size_t w = 0; w < 3; ++w) {
        const auto absorption = [&](double share) {
          return energies[w] * std::lerp(prahl[w].second, prahl[w].first, share) / 1000;
        };
        const Scan scan{
            ring(), {{{-2, 1, 0}, 0.5, absorption(0.95)}, {{2, -1.5, 0}, 0.5, absorption(saturation)}}, 400, 20e6};
        std::ranges::copy(scan.traces(), std::back_inserter(traces));
      }
    }
    return traces;
  }

  static std::vector<Vec3> ring() {
    std::vector<Vec3> positions(48);
    for (int d = 0; d < 48; ++d) positions[d] = Affine::rotation(zAxis, 7.5 * d)({15, 0, 0});
    return positions;
  }

  void writeScan(const std::string& name, const Values& vein, const Values& energies, const Values& z) const {
    Description signals = Scan{ring(), {}, 400, 20e6}.description();
    Acquisition acquisition = *signals.acquisition;
    for (std::size_t frame = 0; frame < vein.size(); ++frame)
      std::ranges::copy(energies, std::back_inserter(acquisition.pulseEnergies));
    signals.acquisition = std::make_shared<Acquisition>(acquisition);
    signals.frames = std::ssize(vein);
    signals.frameZMillimetres = z;
    signals.wavelengths = 3;
    signals.wavelengthsNanometres = {700, 760, 850};
    const std::vector<float> traces = vessels(vein, energies);
    save(folder / name, signals, {traces.begin(), traces.end()});
  }

  void writeRegions() const {
    writeFile(folder / "regions.diptych", R"({"format": 1, "input": {"path": "scan.h5"}, "regions": [
      {"name": "vein", "shape": "ellipse", "points": [[1.7, -1.8, 0], [2.3, -1.8, 0], [2.3, -1.2, 0], [1.7, -1.2, 0]]}]})");
  }

  static Values lastColumnOf(const std::string& csv) {
    Values values;
    for (const std::string& line : split(trimmed(csv), "\n")) {
      if (const std::optional<double> number = toNumber(split(line, ",").back())) values.push_back(*number);
    }
    return values;
  }

  static double valueAt(const Volume& image, Vec3 place) {
    const Vec3 index = image.indexToWorld.inverse()(place);
    return image.values[std::lround(index.y) * image.size[0] + std::lround(index.x)];
  }
};

TEST_F(ScanJobs, AMultispectralScanGivesCurvesOnceItsEnergiesAreCorrected) {
  writeScan("scan.h5", {0.6, 0.5, 0.4, 0.3}, {60, 99, 72}, {});
  writeRegions();
  const std::string stats = "stats scan.h5 --regions regions.diptych --ratio-of-sums -- ";
  EXPECT_THAT(run(stats + "ubp-filter backproject speed=1500 pixels=60 unmix threshold=92%"),
              failsWith(0, "correct-energy"));
  for (const char* image : {"ubp-filter backproject", "reconstruct"}) {
    const Result result = run(join({stats, "correct-energy", image, "speed=auto pixels=60 unmix threshold=92%"}, " "));
    EXPECT_THAT(lastColumnOf(result.out), ElementsAre(DoubleNear(0.6, 0.02), DoubleNear(0.5, 0.02),
                                                      DoubleNear(0.4, 0.02), DoubleNear(0.3, 0.02)));
    EXPECT_THAT(result.err, testing::ContainsRegex("scan.h5: speed = 1(49|50)"));
    EXPECT_THAT(result.err, Not(HasSubstr("warning")));
  }
  EXPECT_THAT(run(stats + "backproject"), failsWith(2, "end with sO2"));
}

TEST_F(ScanJobs, SaturationIsLaidOverTheAnatomyWhereThereIsBlood) {
  writeFile(folder / "series.npy", npyBytes("<f4", "(3, 48, 400)", bytesOfAll(vessels({0.6}))));
  const std::string image =
      "series.npy --detectors ring:15 --sampling-rate 20e6 --wavelengths 700,760,850 reconstruct speed=1500 pixels=81 "
      "fov=8";
  const Result result = run("apply " + image + " unmix threshold=98% -o so2.nrrd");
  ASSERT_THAT(result, succeeds());
  EXPECT_THAT(result.out, testing::MatchesRegex("residual = 0\\.[0-9]+ at 700 nm\n"));
  const Volume oxygen = readVolume(folder / "so2.nrrd");
  EXPECT_NEAR(valueAt(oxygen, {-2, 1, 0}), 0.95, 0.01);
  EXPECT_NEAR(valueAt(oxygen, {2, -1.5, 0}), 0.6, 0.01);
  EXPECT_THAT(valueAt(oxygen, {0, 3, 0}), IsNan());

  ASSERT_THAT(
      run("apply " + image +
          " as=image select wavelengths=850 as=anatomy unmix from=image threshold=98% blend with=anatomy -o over.nrrd"),
      succeeds());
  const Values pixels = readVolume(folder / "over.nrrd").values;
  ASSERT_EQ(pixels.size(), 4 * oxygen.values.size());
  for (std::size_t i = 0; i < oxygen.values.size(); ++i)
    ASSERT_EQ(pixels[4 * i] == pixels[4 * i + 2], std::isnan(oxygen.values[i])) << i;
}

TEST_F(ScanJobs, ALinearProbesMatlabFileIsFocused) {
  writeLineScan(folder / "line.mat");
  const Result result =
      run("apply line.mat --detectors line:0.3 --sampling-rate 40e6 --delay 6 bandpass backproject speed=auto envelope "
          "-o image.nrrd");
  ASSERT_THAT(result, succeeds());
  EXPECT_NEAR(toNumber(split(result.out, " ").at(2)).value(), 1500, 6);
  const Volume image = readVolume(folder / "image.nrrd");
  const Grid grid{{image.size[0], image.size[1], image.size[2]}, image.indexToWorld};
  for (const Vec3 sphere : {Vec3{-3, 0, 12}, Vec3{2, 0, 17}}) {
    Values near = image.values;
    for (std::size_t i = 0; i < near.size(); ++i) near[i] *= length(Scan::placeOf(grid, i) - sphere) < 3;
    EXPECT_LT(length(Scan::placeOf(grid, std::ranges::max_element(near) - near.begin()) - sphere), 0.15);
  }
}

TEST_F(ScanJobs, ARingMovedAlongABodyGivesAVolume) {
  writeScan("scan.h5", {1, 1, 1, 1, 1}, {1, 1, 1}, {50, 50.5, 51, 51.5, 52});
  const std::string image = "apply scan.h5 select wavelengths=850 backproject speed=1500 pixels=20 ";
  EXPECT_THAT(run(image + "-o frames.nii"), failsWith(0, "`stack`"));
  EXPECT_EQ(run(image + "stack -o body.nii").err, "");
  const Volume body = readVolume(folder / "body.nii");
  EXPECT_THAT(body.size, ElementsAre(20, 20, 5));
  EXPECT_NEAR(body.indexToWorld.origin.z, 50, 1e-5);
  EXPECT_NEAR(body.indexToWorld.axes[2].z, 0.5, 1e-6);
  EXPECT_EQ(body.values, readVolume(folder / "frames.nii").values);
}

TEST_F(ScanJobs, ARasterScanGivesItsProjection) {
  writeRasterScan(folder / "raster.npy");
  ASSERT_THAT(
      run("apply raster.npy --detectors raster:0.02,0.02 --sampling-rate 250e6 remove-mean gate start=0.02 taper=0.02 "
          "bandpass low=10e6 high=100e6 envelope project -o top.npy"),
      succeeds());
  const Values top = valuesOf(folder / "top.npy");
  ASSERT_EQ(top.size(), 20 * 24);
  for (std::size_t i = 0; i < top.size(); ++i) EXPECT_NEAR(top[i], i / 24 == i % 24 ? 1 : 0, 0.02) << i;
  EXPECT_THAT(run("apply sample:head bandpass -o a.npy"), failsWith(2, "signals or a raster scan"));
}

TEST_F(ScanJobs, WhatIsGuessedAboutABareArrayIsSaid) {
  const auto opened = [&](const std::string& shape, int count, const std::string& options) {
    writeFile(folder / "a.npy", npyBytes("<f4", shape, bytesOfAll(std::vector<float>(count))));
    return run("info a.npy --sampling-rate 4e7 --detectors " + options);
  };
  const auto saidOf = [](const Result& result) { return result.out + result.err; };
  EXPECT_THAT(saidOf(opened("(4, 12, 10)", 480, "raster:1,1")), testing::HasSubstr("time is axis 1"));
  EXPECT_THAT(saidOf(opened("(2, 2, 4, 32)", 512, "ring:9 --wavelengths 700,800")),
              testing::HasSubstr("as many frames"));
  EXPECT_THAT(opened("(2, 3, 4, 32)", 768, "ring:9 --wavelengths 700,800"), succeeds());
  writeFile(folder / "numbered.csv", "1,9,0\n2,0,9\n3,-9,0\n4,0,-9\n");
  EXPECT_THAT(saidOf(opened("(4, 32)", 128, "numbered.csv")), testing::HasSubstr("counts its rows"));
}

TEST_F(ScanJobs, SettingsThatWouldLoseTheSignalAreWarnedOf) {
  writeLineScan(folder / "line.mat");
  writeRasterScan(folder / "raster.npy");
  const std::string line = "apply line.mat --detectors line:0.3 --sampling-rate 40e6 --delay 6 ";
  EXPECT_THAT(run(line + "backproject speed=1500 pixels=33,1,33 envelope -o a.nii"), failsWith(0, "wrong brightness"));
  EXPECT_THAT(run(line + "ubp-filter -o a.hdf5"), failsWith(0, "will pass for raw pressure"));
  EXPECT_THAT(run("apply raster.npy --detectors raster:0.02,0.02 --sampling-rate 250e6 bandpass -o b.nii"),
              failsWith(0, "give high="));
}

TEST_F(ScanJobs, ABatchKnowsWhenTheScansAreDescribedOtherwise) {
  writeLineScan(folder / "line.mat");
  const std::string batch =
      "batch line.mat --out-dir out --format h5 --variable rf --detectors line:0.3 --sampling-rate 40e6 --delay ";
  ASSERT_THAT(run(batch + "6 -- bandpass"), succeeds());
  EXPECT_EQ(openDataset(folder / "out/line.h5").description.grid.indexToWorld.origin.x, 6);
  EXPECT_NE(run(batch + "7 -- bandpass").status, 0);
}

}  // namespace
}  // namespace diptych::test

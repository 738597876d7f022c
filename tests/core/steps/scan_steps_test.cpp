#include <gmock/gmock.h>

#include <numeric>

#include "core/run/plan.h"
#include "core/steps/presets.h"
#include "core/workspace/measure.h"
#include "tests/core/results.h"
#include "tests/support/scans.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;

class ScanSteps : public StepTest {
 protected:
  static Warnings warningsOf(const Dataset& input, const std::string& words) {
    Engine engine({device()});
    return makePlan(engine, {input}, recipeOf(words)).steps.back().warnings;
  }
  static Vec3 brightestIn(const Result& image) {
    return Scan::placeOf(image.description.grid, std::ranges::max_element(image.values) - image.values.begin());
  }

  const Scan ring{arcOf(48, 360, 15), {{{1, 1, 0}, 0.4}}, 400, 20e6};
};
ON_EACH_DEVICE(ScanSteps);

TEST_P(ScanSteps, TheUniversalTermKnowsTheDelayWhereverThatIsGiven) {
  Scan late = ring;
  late.delayMicroseconds = 7;
  late.samples = 260;
  const std::string at = "ubp-filter correct-energy backproject speed=1500 pixels=1,1,1 center=1,1,0";
  EXPECT_NEAR(run(ring.dataset(), at).values[0], 48, 0.01);
  EXPECT_NEAR(run(late.dataset(), at + " delay=7").values[0], 48, 0.01);
  Description told = late.description();
  told.grid.indexToWorld.origin.x = 7;
  EXPECT_NEAR(run(datasetInMemory(told, late.traces()), at).values[0], 48, 0.01);
}

TEST_P(ScanSteps, ALinesDefaultGridSamplesItsCarrier) {
  const std::vector<Vec3> line = rowOf(128, 0.3);
  std::vector<Vec3> targets(6);
  for (int i = 0; i < 6; ++i) targets[i] = {4.013 * i - 10, 0, 15 + 0.0213 * i};
  const Dataset scan = filled(Scan{line, {}, 1100}.description(), [&](Vec3 p) {
    double sum = 0;
    for (const Vec3 target : targets) {
      const double microseconds = p.x - length(target - line[p.y]) / 1.5;
      if (std::abs(microseconds) < 0.5)
        sum += std::cos(2 * M_PI * 7.5 * microseconds) * std::exp(-std::pow(microseconds / 0.15, 2));
    }
    return sum;
  });
  const Result image = run(scan, "backproject speed=1500 envelope");
  std::vector<float> peaks(6);
  for (std::int64_t i = 0; i < std::ssize(image.values); ++i) {
    float& peak = peaks[std::clamp<int>((i % image.size()[0] * image.description.grid.spacing().x - 7.05) / 4, 0, 5)];
    peak = std::max(peak, image.values[i]);
  }
  EXPECT_GT(std::ranges::min(peaks), 0.95 * std::ranges::max(peaks));
}

TEST_P(ScanSteps, TheDefaultFieldAndPatatosPlaneAreTheProbes) {
  std::vector<Vec3> segments = arcOf(64, 170, 20), convex = arcOf(48, 60, 50), upright = arcOf(64, 145, 40);
  for (Vec3& detector : segments) detector.y = std::min(detector.y, 17.);
  for (Vec3& detector : convex) detector = {detector.x, 0, detector.y - 50};
  for (Vec3& detector : upright) detector = {detector.x, 0, -detector.y};
  for (const auto& [detectors, at] : {std::pair{segments, Vec3{2, -1, 0}}, {convex, {2, 0, 20}}}) {
    const Result image = run(Scan{detectors, {{at, 0.2}}, 600, 20e6}.dataset(), "ubp-filter backproject speed=1500");
    EXPECT_EQ(std::ranges::count(image.size(), 1), 1);
    EXPECT_LT(length(brightestIn(image) - at), 0.25);
  }
  Recipe patato = findPreset("patato").recipe;
  patato.steps.back().values["speed"] = "1500";
  for (const auto& [detectors, at] : {std::pair{upright, Vec3{3, 0, -2}}, {rowOf(64, 0.3), {-2, 0, 20}}}) {
    const Result image = run(Scan{detectors, {{at, 0.15}}}.dataset(), patato);
    EXPECT_THAT(image.size(), ElementsAre(333, 1, 333));
    EXPECT_LT(length(brightestIn(image) - at), 0.25);
  }
}

TEST_P(ScanSteps, ADeadDetectorIsNamedAndCanBeDropped) {
  std::vector<float> traces = ring.traces();
  traces[7 * 400 + 3] = NAN;
  const Dataset dead = datasetInMemory(ring.description(), traces);
  for (const std::string step : {"backproject", "reconstruct iterations=1"})
    EXPECT_THAT(warningsOf(dead, "bandpass " + step + " pixels=9 speed=1500"),
                ElementsAre(HasSubstr("detector 7 is NaN")));
  const std::string image = " ubp-filter backproject speed=1500 pixels=1,1,1 center=1,1,0";
  EXPECT_THAT(warningsOf(dead, "select drop=7" + image), IsEmpty());
  EXPECT_NEAR(run(dead, "select drop=7" + image).values[0], 47, 0.01);
  EXPECT_NEAR(run(dead, "select detectors=30,2..9 drop=7,8" + image).values[0], 7, 0.01);
  EXPECT_THAT(refusal(dead, "select drop=48"), HasSubstr("0 to 47"));
  EXPECT_THAT(refusal(dead, "select drop=0..47"), HasSubstr("no detector"));
}

TEST_P(ScanSteps, AGateFadesWithinItsSpanAndAPhaseTurnsASine) {
  Description late = ring.description();
  late.grid.indexToWorld.origin.x = 5;
  const Result gated = run(filled(late, [](Vec3) { return 2; }), "gate start=10 end=20 taper=1");
  for (const auto& [sample, value] : {std::pair{99, 0}, {110, 1}, {120, 2}, {280, 2}, {290, 1}, {301, 0}})
    EXPECT_NEAR(gated.at(sample, 3), value, 1e-5) << sample;
  EXPECT_THAT(refusal(ring.dataset(), "gate start=30"), HasSubstr("from 0 to 19.95"));

  const auto wave = [&](double degrees) {
    return filled(ring.description(), [=](Vec3 p) { return std::cos(2 * M_PI * p.x + degrees * radiansPerDegree); });
  };
  EXPECT_LT(largestDifference(run(wave(0), "phase angle=50").values, Result(wave(50)).values), 1e-5);
  expectPageless(noisy(late), recipeOf("gate start=9 phase angle=20 select detectors=5,1..3,40"), 1e-3);
}

TEST_P(ScanSteps, TracesOfPrimeLengthAreFiltered) {
  const Description prime = Scan{arcOf(17, 360), {}, 16381}.description();
  const auto sine = [&](double offset) {
    return filled(prime, [=](Vec3 p) { return offset + std::sin(2 * M_PI * 400 * 40 * p.x / 16381); });
  };
  EXPECT_LT(largestDifference(run(sine(5), "bandpass").values, Result(sine(0)).values), 2e-5);
}

/// The quickest way through a flat surface, by trying all places on it.
double fermatsPath(Vec3 from, Vec3 detector, double surfaceY, double slowness) {
  double low = std::min(from.x, detector.x), high = std::max(from.x, detector.x);
  const auto through = [&](double x) {
    return length(from - Vec3{x, surfaceY, 0}) + slowness * length(detector - Vec3{x, surfaceY, 0});
  };
  for (int i = 0; i < 60; ++i) {
    const double a = std::lerp(low, high, 1. / 3), b = std::lerp(low, high, 2. / 3);
    (through(a) < through(b) ? high : low) = through(a) < through(b) ? b : a;
  }
  return through(low);
}

TEST_P(ScanSteps, TwoSpeedsFollowTheRefractedRay) {
  Scan scan{.detectors = arcOf(128, 145),
            .spheres = {{{-5, 4, 0}, 0.3}, {{4, -5, 0}, 0.3}, {{1, 1, 0}, 0.5}},
            .metresPerSecond = 1540};
  const std::string grid = " speed=1540 pixels=129,129,1 fov=16,16,0 center=0,0,0",
                    two = " couplant-speed=1397 surface=32";
  const std::string throughTwo = grid + two;
  const Scan uniform = scan;
  scan.path = [](Vec3 from, Vec3 detector) { return fermatsPath(from, detector, 8, 1540. / 1397); };
  for (const std::string step : {"hilbert output=imaginary backproject", "reconstruct"}) {
    const std::vector<float> ideal = run(uniform.dataset(), step + grid).values;
    EXPECT_GT(correlationOf(run(scan.dataset(), step + throughTwo).values, ideal), 0.95) << step;
    EXPECT_LT(correlationOf(run(scan.dataset(), step + grid).values, ideal), 0.3) << step;
  }
  EXPECT_THAT(refusal(scan.dataset(), "backproject surface=3"), HasSubstr("give both"));
}

TEST_P(ScanSteps, WithinARingTheSurfaceIsACircle) {
  const Dataset ramp = filled(Scan{arcOf(4, 360)}.description(), [](Vec3 p) { return p.y == 0 ? p.x : 0; });
  const Vec3 detector = arcOf(4, 360).front();
  for (const Vec3 pixel : {Vec3{0, 0, 0}, Vec3{6, 3, 0}, Vec3{-4, 7, 0}}) {
    double quickest = INFINITY;
    for (int tenths = 0; tenths < 3600; ++tenths) {
      const Vec3 entry = Affine::rotation(zAxis, tenths / 10.)({10, 0, 0});
      quickest = std::min(quickest, length(entry - detector) / 1.4 + length(entry - pixel) / 1.6);
    }
    const std::string centre = std::to_string(pixel.x) + "," + std::to_string(pixel.y) + ",0";
    EXPECT_NEAR(
        run(ramp, "backproject speed=1600 couplant-speed=1400 surface=10 pixels=1,1,1 center=" + centre).values[0],
        quickest, 0.005);
  }
  Description series = ring.description();
  series.frames = 30;
  expectPageless(noisy(series, -1, 1), recipeOf("backproject speed=1540 pixels=21,18 couplant-speed=1400 surface=4"),
                 0.01);
}

Dataset framesAt(const std::vector<double>& z, std::array<std::int64_t, 3> size = {1, 2, 1}) {
  Description frames = volume(size);
  frames.frames = std::ssize(z);
  frames.frameZMillimetres = z;
  std::vector<double> values(frames.whole().cells());
  std::iota(values.begin(), values.end(), 0);
  return withValues(frames, values);
}

TEST_P(ScanSteps, FramesAreStackedWhereTheScannerStood) {
  const Result slices = run(framesAt({51, 50.5, 50}), "stack");
  EXPECT_THAT(slices.values, ElementsAre(4, 5, 2, 3, 0, 1));
  EXPECT_EQ(slices.description.grid.indexToWorld({0, 0, 2}), (Vec3{0, 0, 51}));
  const Result twice = run(framesAt({0, 1, 0.01, 1.02}), "stack");
  EXPECT_EQ(twice.description.frames, 2);
  EXPECT_THAT(twice.values, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
  const Result swept = run(framesAt({0, 0}, {2, 1, 2}), "stack spacing=3");
  EXPECT_THAT(swept.values, ElementsAre(0, 1, 4, 5, 2, 3, 6, 7));
  EXPECT_EQ(swept.description.grid.spacing().y, 3);
  EXPECT_THAT(refusal(framesAt({0, 1, 5}), "stack"), HasSubstr("not evenly spaced"));
  expectPageless(framesAt({2, 1, 0, 0, 1, 2}, {9, 30, 1}), recipeOf("stack"), 0);
}

/// Prahl gives HbO2 and Hb as 518 and 1405.24 at 750 nm, 816 and 761.72 at 800 nm, and 1058 and 691.32 at 850 nm.
Dataset bloodOf(const std::vector<std::pair<double, double>>& oxyAndDeoxy, const std::vector<double>& energies = {}) {
  Description image = volume({std::ssize(oxyAndDeoxy), 1, 1});
  image.wavelengths = 3;
  image.wavelengthsNanometres = {750, 800, 850};
  image.acquisition =
      std::make_shared<Acquisition>(Acquisition{.detectorsMillimetres = {{}}, .pulseEnergies = energies});
  std::vector<double> values;
  for (const auto& [ofOxy, ofDeoxy] : {std::pair{518., 1405.24}, {816., 761.72}, {1058., 691.32}}) {
    for (const auto& [oxy, deoxy] : oxyAndDeoxy) values.push_back(oxy * ofOxy + deoxy * ofDeoxy);
  }
  return withValues(image, values);
}

TEST_P(ScanSteps, NonNegativeUnmixingKeepsSaturationWithinBounds) {
  const Dataset blood = bloodOf({{3, 1}, {3, -1}, {-1, 3}, {-1, -1}});
  EXPECT_THAT(run(blood, "unmix method=non-negative").values,
              ElementsAre(FloatNear(0.75, 1e-5), 1, 0, testing::IsNan()));
  // With no Hb, HbO2 is the projection onto its own spectrum.
  const double overlap = (518 * 1405.24 + 816 * 761.72 + 1058 * 691.32) / (518. * 518 + 816 * 816 + 1058 * 1058);
  EXPECT_NEAR(run(blood, "unmix method=non-negative output=hbo2").values[1], 3 - overlap, 1e-5);
  EXPECT_THAT(run(blood, "unmix method=non-negative threshold=3").values,
              ElementsAre(FloatNear(0.75, 1e-5), testing::IsNan(), testing::IsNan(), testing::IsNan()));
}

TEST_P(ScanSteps, UnmixingWarnsOfEnergiesThatWereNotCorrected) {
  EXPECT_THAT(warningsOf(bloodOf({{3, 1}}, {60, 99, 72}), "unmix"), ElementsAre(HasSubstr("correct-energy")));
  EXPECT_THAT(warningsOf(bloodOf({{3, 1}}, {60, 99, 60}), "unmix wavelengths=750,850"), IsEmpty());
}

TEST_P(ScanSteps, ARegionGivesItsSummedOxygenOverItsSummedBlood) {
  Engine engine({device()});
  const Inputs blood{bloodOf({{9, 1}, {0.3, -0.2}, {-1, -1}})};
  const RegionRow row = measureRegions(engine, blood, recipeOf("unmix"), {}).rows.at(0);
  EXPECT_NEAR(row.statistics.mean, (0.9 + 3) / 2, 1e-4);
  EXPECT_NEAR(row.ratioOfSums.value(), 9.3 / 10.1, 1e-5);
  EXPECT_FALSE(measureRegions(engine, blood, recipeOf("unmix output=hb"), {}).rows.at(0).ratioOfSums);
}

}  // namespace
}  // namespace diptych::test

#include <gmock/gmock.h>

#include "core/run/plan.h"
#include "tests/core/results.h"
#include "tests/support/scans.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Focusing : public StepTest {
 protected:
  static StepOutcome focused(const Scan& scan, const std::string& words) {
    Engine engine({device()});
    return makePlan(engine, {scan.dataset()}, recipeOf(words + " speed=auto")).steps.back();
  }

  /// One to six absorbers of mixed sizes, or all small, middling or large.
  static Scan seeded(unsigned seed, const std::vector<Vec3>& detectors) {
    const std::vector<double> draws = randomValues<double>(32, 0, 1, seed);
    const Interval radii = std::array<Interval, 4>{{{0.1, 3}, {0.1, 0.4}, {0.4, 1.2}, {1.2, 3}}}[seed % 4];
    Scan scan{.detectors = detectors, .metresPerSecond = 1420 + 160 * draws[0], .noise = 0.03};
    for (std::size_t i = 2; i < 2 + 24 * draws[1]; i += 4) {
      scan.spheres.push_back({{14 * draws[i] - 7, 14 * draws[i + 1] - 7, 0},
                              radii.low * std::pow(radii.high / radii.low, draws[i + 2]),
                              0.5 + draws[i + 3] / 2});
    }
    return scan;
  }

  /// Returns the share of the scenes that gave no warning. $DIPTYCH_FOCUS_SCENES asks for more of them.
  static double expectRightOrWarned(const std::vector<Vec3>& detectors, unsigned firstSeed) {
    const char* asked = std::getenv("DIPTYCH_FOCUS_SCENES");
    const unsigned scenes = asked != nullptr ? std::stoul(asked) : 8;
    double sure = 0;
    for (unsigned seed = firstSeed; seed < firstSeed + scenes; ++seed) {
      const Scan scan = seeded(seed, detectors);
      const StepOutcome outcome = focused(scan, std::string(seed / 4 % 2 == 0 ? "ubp-filter " : "") +
                                                    "backproject pixels=333,333,1 fov=25,25,0 center=0,0,0");
      if (!outcome.warnings.empty()) continue;
      EXPECT_NEAR(outcome.findings.at(0).value, scan.metresPerSecond, 6) << "seed " << seed;
      ++sure;
    }
    if (asked != nullptr) std::cout << sure << " of " << scenes << " gave no warning\n";
    return sure / scenes;
  }
};
ON_EACH_DEVICE(Focusing);

TEST_P(Focusing, OnARingIsRightOrWarns) { EXPECT_GE(expectRightOrWarned(arcOf(128, 360), 0), 0.85); }
TEST_P(Focusing, OnAWideArcIsRightOrWarns) { EXPECT_GE(expectRightOrWarned(arcOf(128, 270), 1000), 0.85); }
TEST_P(Focusing, OnHalfARingIsRightOrWarns) { EXPECT_GE(expectRightOrWarned(arcOf(128, 180), 2000), 0.5); }
TEST_P(Focusing, OnANarrowArcIsRightOrWarns) { EXPECT_GE(expectRightOrWarned(arcOf(128, 120), 3000), 0.5); }
TEST_P(Focusing, OnALineIsRightOrWarns) { EXPECT_GE(expectRightOrWarned(rowOf(128, 0.3, -20), 4000), 0.25); }

TEST_P(Focusing, IsNotMisledByRoundBodies) {
  const Scan discs{arcOf(128, 360), {{{0, 0, 0}, 1.5}, {{4, 3, 0}, 1.5}, {{-5, 2, 0}, 1.6}}, 700, 20e6};
  const StepOutcome outcome = focused(discs, "remove-mean ubp-filter backproject");
  EXPECT_NEAR(outcome.findings.at(0).value, 1500, 5);
  EXPECT_THAT(outcome.warnings, IsEmpty());
}

TEST_P(Focusing, ReachesHeavyWaterAndSaysWhereItsRangeEnds) {
  Scan scan{arcOf(48, 360, 15), {{{1, 1, 0}, 0.4}}, 400, 20e6, 1380};
  EXPECT_NEAR(focused(scan, "ubp-filter backproject").findings.at(0).value, 1380, 3);
  scan.metresPerSecond = 1342;
  EXPECT_THAT(focused(scan, "ubp-filter backproject").warnings, ElementsAre(HasSubstr("at the end")));
}

TEST_P(Focusing, WarnsOfNoiseAndOfSilence) {
  for (const std::vector<Vec3>& detectors : {arcOf(64, 360, 15), rowOf(64, 0.3)}) {
    for (const double height : {0, 1}) {
      Engine engine({device()});
      const Dataset noise = noisy(Scan{detectors, {}, 400, 20e6}.description(), -height, height);
      EXPECT_THAT(makePlan(engine, {noise}, recipeOf("backproject speed=auto")).steps.back().warnings,
                  ElementsAre(HasSubstr("no speed stands out")));
    }
  }
}

TEST_P(Focusing, LooksCloserForAProbeThatHearsHighFrequenciesOnly) {
  const Scan scan{
      .detectors = rowOf(128, 0.3), .spheres = {{{-6, 0, 14}, 0.06}, {{7, 0, 20}, 0.06}}, .metresPerSecond = 1540};
  const StepOutcome outcome = focused(scan, "bandpass low=5e6 high=9e6 backproject");
  EXPECT_NEAR(outcome.findings.at(0).value, 1540, 3);
  EXPECT_THAT(outcome.warnings, IsEmpty());
}

}  // namespace
}  // namespace diptych::test

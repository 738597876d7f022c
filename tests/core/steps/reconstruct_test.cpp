#include <gmock/gmock.h>

#include <thread>

#include "core/io/open.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/run/plan.h"
#include "core/run/preview.h"
#include "core/workspace/offers.h"
#include "kernels/runtime/parallel.h"
#include "tests/core/results.h"
#include "tests/support/files.h"
#include "tests/support/scans.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ModelBased : public StepTest {
 protected:
  static StepOutcome lastOutcome(const Dataset& input, const std::string& words) {
    Engine engine({device()});
    return makePlan(engine, {input}, recipeOf(words)).steps.back();
  }
  static double residualIn(const StepOutcome& outcome) {
    return std::stod(outcome.remarks.at(0).substr(std::strlen("residual = ")));
  }

  const std::vector<Sphere> six{{{0, 0, 0}, 3, 0.3},  {{-5, 4, 0}, 1.5, 0.6}, {{5, 3, 0}, 0.8, 1},
                                {{4, -5, 0}, 0.4, 2}, {{-4, -4, 0}, 1, 1},    {{1, 1, 0}, 0.5, 1.5}};
  const Scan small{arcOf(50, 360, 12), {{{1, 1, 0}, 1, 1}, {{-2, 0, 0}, 0.6, 2}}, 300, 20e6};
  const std::string onSmall = "reconstruct speed=1500 pixels=41,41,1 fov=8,8,0 center=0,0,0";
};
ON_EACH_DEVICE(ModelBased);

TEST_P(ModelBased, RecoversSpheresInTheirOwnUnitFromAnyView) {
  struct Row {
    std::vector<Vec3> detectors;
    double backprojected, correlation, error;
  };
  const std::string grid = " speed=1500 pixels=129,129,1 fov=16,16,0 center=0,0,0";
  for (const Row& row : {Row{arcOf(256, 360), 1, 1, 0.03}, Row{arcOf(256, 270), 0.956, 1, 0.04},
                         Row{arcOf(128, 120), 0.870, 0.995, 0.10}, Row{rowOf(128, 0.3, -20), 0.739, 0.972, 0.23}}) {
    const Scan scan{.detectors = row.detectors, .spheres = six, .noise = 0.05};
    const Dataset traces = scan.dataset();
    const Result image = run(traces, "reconstruct" + grid);
    const std::vector<float> truth = scan.truthOn(image.description.grid);
    EXPECT_NEAR(correlationOf(run(traces, "hilbert output=imaginary backproject" + grid).values, truth),
                row.backprojected, 0.01);
    EXPECT_NEAR(correlationOf(image.values, truth), row.correlation, 0.01);
    EXPECT_NEAR(relativeError(image.values, truth), row.error, 0.03);
    EXPECT_GE(std::ranges::min(image.values), 0);
    std::cout << correlationOf(image.values, truth) << ", " << relativeError(image.values, truth) << "\n";
  }
}

TEST_P(ModelBased, ExplainsAMeasuredScan) {
  SKIP_WITHOUT_REAL_FILES();
  const Dataset scan = openDataset(realFile("photoacoustic/Scan_9"));
  const std::string words = "reconstruct speed=1476 low=5e4 high=7e6 pixels=333,333,1 fov=24.975,24.975,0 center=0,0,0";
  EXPECT_LE(residualIn(lastOutcome(scan, words)), 0.47);
  EXPECT_GT(correlationOf(run(scan, words).values,
                          Result(openDataset(realFile("photoacoustic/Scan_9_patato_default_c1476.npy"))).values),
            0.93);
}

TEST_P(ModelBased, IsTheSameForAnyPagesThreadsAndCompany) {
  Description series = small.description();
  series.frames = 3;
  series.wavelengths = 2;
  const Dataset input = noisy(series, -1, 1);
  // No pixel lies on this surface, where rounding would decide whether its rays are refracted.
  for (const char* more :
       {"iterations=3", "iterations=0", "iterations=2 couplant-speed=1400 surface=3.03 output=unexplained"})
    expectPageless(input, recipeOf(onSmall + " " + more), 2e-3);
  const Result all = run(input, onSmall);
  const auto limit = limitCpuThreads(1);
  EXPECT_EQ(run(input, onSmall).values, all.values);
  const std::vector<float> alone = run(input, "select frames=2 wavelengths=1 " + onSmall).values;
  EXPECT_EQ(alone, std::vector(all.values.end() - std::ssize(alone), all.values.end()));
}

TEST_P(ModelBased, LeavesUnexplainedWhatNoPixelCouldMake) {
  std::vector<float> traces = small.traces();
  const float peak = std::ranges::max(traces);
  for (int n = 150; n < 158; ++n) traces[7 * 300 + n] += 3 * peak;
  const Result rest = run(datasetInMemory(small.description(), traces), onSmall + " output=unexplained");
  EXPECT_NEAR(rest.at(154, 7), 3 * peak, peak);
  const Result clean = run(small.dataset(), onSmall + " output=unexplained");
  EXPECT_LT(std::ranges::max(clean.values), 0.3 * peak);
  EXPECT_LT(residualIn(lastOutcome(small.dataset(), onSmall)), 0.2);
  EXPECT_GT(residualIn(lastOutcome(small.dataset(), onSmall + " delay=1 iterations=5")), 0.3);
}

TEST_P(ModelBased, FindsThePhaseAndUndoesAnImpulseResponse) {
  const Result plain = run(small.dataset(), onSmall);
  for (const int degrees : {0, 90, 180, 270}) {
    const std::string words = "phase angle=" + std::to_string(degrees) + " " + onSmall + " phase=auto";
    EXPECT_EQ(lastOutcome(small.dataset(), words).findings.at(0).value, degrees);
    EXPECT_LT(relativeError(run(small.dataset(), words).values, plain.values), 0.05);
  }

  // The detector inverts, triples, and is two samples late.
  Description late = small.description();
  Acquisition acquisition = *late.acquisition;
  acquisition.impulseResponse.resize(300);
  acquisition.impulseResponse[152] = -3;
  late.acquisition = std::make_shared<Acquisition>(acquisition);
  std::vector<float> traces = small.traces();
  std::ranges::rotate(traces, traces.end() - 2);
  for (float& value : traces) value *= -3;
  for (const std::string before : {"", "deconvolve "})
    EXPECT_LT(relativeError(run(datasetInMemory(late, traces), before + onSmall).values, plain.values), 0.03) << before;
}

TEST_P(ModelBased, FollowsAnArrayThatMovesAndAProbeThatTouchesTheField) {
  Scan shifted = small;
  for (Vec3& detector : shifted.detectors) detector.x += 1;
  Description moving = small.description();
  moving.frames = 2;
  detail::setArrayShifts(moving, {{}, {1, 0, 0}});
  std::vector<float> traces = small.traces();
  std::ranges::copy(shifted.traces(), std::back_inserter(traces));
  const Result second = run(datasetInMemory(moving, traces), onSmall + " select frames=1");
  EXPECT_LT(relativeError(second.values, small.truthOn(second.description.grid)), 0.15);

  const Scan linear{rowOf(96, 0.3), {{{-3, 0, 6}, 0.8}, {{2, 0, 12}, 1}}, 500, 20e6};
  const Result image = run(linear.dataset(), "reconstruct speed=1500 pixels=81,81 fov=16,16 center=0,8");
  EXPECT_GT(correlationOf(image.values, linear.truthOn(image.description.grid)), 0.9);
}

TEST_P(ModelBased, RefusesWhatItCannotModel) {
  EXPECT_THAT(refusal(small.dataset(), "reconstruct pixels=9,9,9 fov=4,4,4"), HasSubstr("one plane"));
  EXPECT_THAT(refusal(small.dataset(), "ubp-filter bandpass reconstruct"), HasSubstr("`ubp-filter`"));
  EXPECT_THAT(refusal(small.dataset(), onSmall + " low=5e6"), HasSubstr("3750000 Hz"));
  EXPECT_THAT(refusal(small.dataset(), onSmall + " high=7"), HasSubstr("in Hz"));
  EXPECT_THAT(lastOutcome(small.dataset(), onSmall + " delay=100").warnings, ElementsAre(HasSubstr("no sound")));
  EXPECT_THAT(run(small.dataset(), onSmall + " delay=100").values, testing::Each(0));
}

TEST_P(ModelBased, IsPrecededOnTheCpuByItsBackprojectionAndShowsItsRest) {
  Engine engine({device()});
  const Dataset scan = small.dataset();
  const auto previews = [&](const std::string& words) {
    std::vector<Preview> shown;
    const std::vector<ViewRequest> sides{{.wholeWithin = 512},
                                         {.side = Side::before, .wholeWithin = 512, .name = "unexplained"}};
    preview(engine, {scan}, recipeOf(words), sides, [&](const Preview& one) { shown.push_back(one); });
    return shown;
  };
  const std::vector<Preview> shown = previews(onSmall);
  const Patch &first = *shown.front().patches[0], &last = *shown.back().patches[0];
  EXPECT_EQ(first.exact, GetParam());
  EXPECT_TRUE(last.exact);
  EXPECT_LT(relativeError(first.values, last.values), 0.5);
  EXPECT_EQ(last.values, run(scan, onSmall).values);
  EXPECT_EQ(shown.back().patches[1]->values, run(scan, onSmall + " output=unexplained").values);
  EXPECT_EQ(previews(onSmall + " blur").size(), 1);
}

TEST_P(ModelBased, StopsBetweenIterations) {
  Engine engine({device()});
  std::stop_source stop;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    stop.request_stop();
  });
  const Scan large{arcOf(256, 360), six};
  const Recipe endless = recipeOf("reconstruct speed=1500 pixels=1000 iterations=10000");
  EXPECT_NE(errorOf([&] { makePlan(engine, {large.dataset()}, endless, {.stop = stop.get_token()}); }), "");
}

TEST(ModelBasedOffer, TakesThePlaceOfABackprojectionWithItsFilterAndKeepsItsSettings) {
  const Inputs scan{Scan{arcOf(8, 360)}.dataset()};
  const std::vector<Offer> offers =
      offersFor(scan, recipeOf("remove-mean ubp-filter backproject speed=1510 method=dmas blur"));
  const auto offer = std::ranges::find(offers, "Model-based reconstruction", &Offer::title);
  ASSERT_NE(offer, offers.end());
  EXPECT_EQ(offer->recipe, recipeOf("remove-mean reconstruct speed=1510 blur"));
}

}  // namespace
}  // namespace diptych::test

#include <gmock/gmock.h>

#include <map>

#include "core/io/open.h"
#include "core/run/export.h"
#include "core/run/plan.h"
#include "kernels/runtime/parallel.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Geometry = StepTest;
ON_EACH_DEVICE(Geometry);

TEST_P(Geometry, StepsNameWhatHappensToTheContent) {
  const Dataset row = withValues(picture(5, 1), {1, 2, 3, 4, 5});
  EXPECT_THAT(run(row, "translate x=1").values, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(run(row, "scale factor=2").values, ElementsAre(2, 2.5, 3, 3.5, 4));
  EXPECT_THAT(run(row, "flip").values, ElementsAre(5, 4, 3, 2, 1));
  EXPECT_THAT(run(row, "affine matrix=0.5,0,1,0,1,0").values, ElementsAre(3, 3.5, 4, 4.5, 5));
  EXPECT_THAT(run(row, "affine matrix=2,0,0,0,1,0 about=corner").values, ElementsAre(1.5, 3.5, 2.5, 0, 0));
  EXPECT_THAT(refusal(row, "translate z=1"), HasSubstr("no meaning"));
  EXPECT_EQ(run(filled(terrain(3, 5), northward), "translate y=10").at(1, 1), -20);
}

TEST_P(Geometry, OnlyAStepOfAnotherKindEndsARun) {
  const Dataset row = withValues(picture(3, 1), {1, 2, 3});
  EXPECT_THAT(run(row, "translate x=2 blur p=0 translate x=-2").values, ElementsAre(1, 2, 3));
  EXPECT_THAT(run(row, "translate x=2 brightness shift=10 translate x=-2").values, ElementsAre(11, 0, 0));
  Engine engine({device()});
  const Plan plan =
      makePlan(engine, {row}, recipeOf("rotate angle=9 water sphere crop size=2,2 brightness noise sigma=1"));
  EXPECT_EQ(plan.image->inputs.front(), plan.input);
}

TEST_P(Geometry, VolumesTurnRightHandedAboutWorldAxesXFirst) {
  Description oblique = volume({21, 21, 21}, {1, 1.5, -2});
  oblique.grid.indexToWorld = Affine::rotation(yAxis, 25) * oblique.grid.indexToWorld;
  const Vec3 centre = oblique.grid.indexToWorld(oblique.grid.centreIndex());
  // Content that rises along y rises along z after a quarter turn about x, and then along x after one about y.
  const Result turned = run(filled(oblique, [&](Vec3 p) { return (p - centre).y; }), "rotate x=90 y=90");
  EXPECT_NEAR(turned.at(12, 9, 11), (oblique.grid.indexToWorld({12, 9, 11}) - centre).x, 1e-4);
}

TEST_P(Geometry, ABallStaysABallOnUnequalSpacing) {
  const Dataset ball =
      filled(volume({61, 61, 17}, {1, 1, 4}), [](Vec3 p) { return length(p - Vec3{30, 30, 32}) < 20; });
  const Result before(ball), after = run(ball, "rotate x=90");
  double both = 0, either = 0;
  for (std::size_t i = 0; i < before.values.size(); ++i) {
    both += before.values[i] > 0 && after.values[i] >= 0.5 ? 2 : 0;
    either += before.values[i] + (after.values[i] >= 0.5 ? 1 : 0);
  }
  EXPECT_GT(both / either, 0.95);
}

TEST_P(Geometry, WaterAndSphereFollowTheirFormulas) {
  const Dataset columns = filled(picture(60, 41), eastward), rows = filled(picture(60, 41), northward);
  const std::string water = "water amplitude=3,2 wavelength=17,29 phase=1,2";
  EXPECT_NEAR(run(columns, water).at(40, 13), 40 + 3 * std::sin(2 * M_PI * 13 / 17 + 1), 1e-4);
  EXPECT_NEAR(run(rows, water).at(40, 13), 13 + 2 * std::cos(2 * M_PI * 40 / 29 + 2), 1e-4);
  EXPECT_EQ(run(columns, "water amplitude=0").values, Result(columns).values);
  EXPECT_NEAR(run(columns, "sphere amount=0.7").at(40, 13), 29.5 + 10.5 * (0.3 + 0.7 * std::hypot(10.5, 7) / 30), 1e-4);
}

TEST_P(Geometry, JitterDrawsEveryOffsetEvenlyAndOnceForAllChannels) {
  const Result result = run(filled(picture(104, 100, 3), eastward), "jitter radius=2");
  std::map<float, int> counts;
  for (int y = 2; y < 98; ++y) {
    for (int x = 2; x < 102; ++x) {
      ++counts[result.at(x, y) - x];
      ASSERT_EQ(result.at(x, y, 0, 2), result.at(x, y));
    }
  }
  EXPECT_EQ(counts.size(), 5);
  for (int offset = -2; offset <= 2; ++offset) EXPECT_NEAR(counts[offset], 1920, 160);
}

TEST_P(Geometry, LabelsAreNeverInvented) {
  for (const LabelInterpolation how : {LabelInterpolation::nearest, LabelInterpolation::vote}) {
    const Sampling sampling{.labelInterpolation = how};
    EXPECT_THAT(run(labelRow({2, 2, 4, 4}), recipeOf("translate x=-0.5", sampling)).values, ElementsAre(2, 4, 4, 0));
    EXPECT_THAT(run(labelRow({0, 1, 2, 3, 4, 5}), recipeOf("resize size=2,1", sampling)).values, ElementsAre(1, 4));
  }
  EXPECT_THAT(run(labelRow({2, 3}), recipeOf("translate x=1", {.labelFill = -1})).values, ElementsAre(-1, 2));
}

TEST_P(Geometry, AVoteGoesToTheMostWeight) {
  Description square = picture(2, 2, 1, ValueType::uint8);
  square.kind = Kind::labels;
  const Dataset labels = withValues(square, {1, 7, 7, 7});
  EXPECT_EQ(run(labels, "translate x=-0.4 y=-0.4").at(0, 0), 1);
  EXPECT_EQ(run(labels, recipeOf("translate x=-0.4 y=-0.4", {.labelInterpolation = LabelInterpolation::vote})).at(0, 0),
            7);
}

TEST_P(Geometry, LabelsMoveWithTheImage) {
  Description description = volume({30, 25, 12}, {1, 1, 2});
  description.encoding.type = ValueType::uint8;
  Inputs inputs{noisy(description), noisy(description)};
  inputs.labels->description.kind = Kind::labels;
  Engine engine({device()});
  const Recipe recipe = recipeOf("rotate x=0..40 elastic sigma=6 strength=2 brightness flip crop size=20",
                                 {Interpolation::nearest, Border::constant, 0});
  const Inputs moved = computeWithLabels(engine, inputs, recipe);
  EXPECT_EQ(Result(*moved.labels).values, Result(moved.image).values);

  inputs.labels->description.grid.indexToWorld.origin.x = 0.0005;
  EXPECT_EQ(outline(inputs, recipe).error, "");
  inputs.labels->description.grid.indexToWorld.origin.x = 0.5;
  EXPECT_THAT(outline(inputs, recipe).error, testing::AllOf(HasSubstr("(0, 0, 0)"), HasSubstr("(0.5, 0, 0)")));
}

TEST_P(Geometry, ResizingKeepsTheExtentAndTheEdges) {
  const Result finer = run(noisy(volume({2, 2, 32})), "resample spacing=1,1,0.2");
  EXPECT_THAT(finer.size(), ElementsAre(2, 2, 160));
  EXPECT_NEAR(finer.description.grid.indexToWorld.origin.z, -0.4, 1e-12);
  EXPECT_THAT(run(withValues(picture(2, 1), {10, 30}), "resize size=4,2").values,
              ElementsAre(10, 15, 25, 30, 10, 15, 25, 30));
  EXPECT_THAT(run(noisy(picture(600, 400)), "resize size=100").size(), ElementsAre(150, 100, 1));
  const Dataset grey = filled(picture(7, 5), [](Vec3) { return 80; });
  EXPECT_THAT(run(grey, recipeOf("resize size=23,2", {Interpolation::cubic})).values, Each(FloatNear(80, 1e-4)));
}

TEST_P(Geometry, ShrinkingBlursFirst) {
  const Dataset input = noisy(picture(60, 60));
  const Result blurred = run(input, "blur sigma=2");
  EXPECT_NEAR(run(input, "resize size=12,12").at(3, 4), blurred.at(17, 22), 1e-4);
}

TEST_P(Geometry, AResizedCropDrawsBoxesWithinItsRangesAndRecordsThem) {
  const Dataset input = noisy(picture(300, 200));
  Engine engine({device()});
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Recipe recipe = recipeOf("resized-crop size=16 area=0.2..0.3 crop size=8 noise sigma=1", {}, seed);
    const Plan plan = makePlan(engine, {input}, recipe);
    const std::vector<Vec3>& box = plan.steps[0].overlays.at(0).points;
    const double width = box[1].x - box[0].x, height = box[2].y - box[0].y;
    EXPECT_NEAR(width * height / 60000, 0.25, 0.053);
    EXPECT_NEAR(std::log(width / height), 0, 0.3);
    EXPECT_TRUE(box[0].x >= -0.5 && box[0].y >= -0.5 && box[1].x <= 299.5 && box[2].y <= 199.5);
    EXPECT_EQ(run(input, plan.record).values, run(input, recipe).values);
  }
}

/// The mean, the RMS and the correlation at `lag` cells of the displacement along one axis, over many seeds.
std::array<double, 3> fieldStatistics(Device device, const Description& description, const std::string& words, int axis,
                                      int lag) {
  const Dataset coordinates = filled(description, [&](Vec3 p) { return p[axis]; });
  const Result original(coordinates);
  const auto [width, height, depth] = description.grid.size;
  Engine engine({device});
  double count = 0, sum = 0, squares = 0, products = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const Result moved(compute(engine, {coordinates}, recipeOf(words, {.border = Border::nearest}, seed)));
    const auto shift = [&](int x, int y, int z) { return moved.at(x, y, z) - original.at(x, y, z); };
    for (int z = depth / 5; z < depth - depth / 5; z += 3) {
      for (int y = height / 5; y < height - height / 5; y += 5) {
        for (int x = width / 5; x < width - width / 5; x += 5) {
          ++count;
          sum += shift(x, y, z);
          squares += shift(x, y, z) * shift(x, y, z);
          products += shift(x, y, z) * shift(x + lag, y, z);
        }
      }
    }
  }
  return {sum / count, std::sqrt(squares / count), products / squares};
}

TEST_P(Geometry, AnElasticFieldHasTheStatedStatistics) {
  for (const int axis : {0, 2}) {
    const auto [mean, rms, correlation] =
        fieldStatistics(device(), volume({60, 40, 20}, {1, 1, 2}), "elastic sigma=4 strength=0.8", axis, 8);
    EXPECT_NEAR(mean, 0, 0.04);
    EXPECT_NEAR(rms, 0.8, 0.04);
    EXPECT_NEAR(correlation, std::exp(-1), 0.035);
  }
  const auto [mean, rms, correlation] =
      fieldStatistics(device(), picture(300, 300), "elastic sigma=12 alpha=200", 1, 12);
  EXPECT_NEAR(rms, 2.714, 0.13);
  EXPECT_NEAR(correlation, std::exp(-0.25), 0.03);
}

TEST_P(Geometry, AFoldingFieldIsWarnedOf) {
  Engine engine({device()});
  const auto warnings = [&](const std::string& words) {
    return makePlan(engine, {noisy(picture(200, 200))}, recipeOf(words)).steps[0].warnings;
  };
  EXPECT_THAT(warnings("elastic sigma=10 strength=12"), ElementsAre(HasSubstr("folds")));
  EXPECT_THAT(warnings("elastic sigma=10 strength=2.2"), ElementsAre());
}

TEST_P(Geometry, ASeedGivesTheSameBytesOnAnyThreadsAndTheNextSampleOthers) {
  const Dataset input = noisy(picture(300, 300));
  Recipe recipe = recipeOf("elastic jitter noise sigma=3", {}, 7);
  const Result first = run(input, recipe);
  const auto limit = limitCpuThreads(1);
  EXPECT_EQ(run(input, recipe).values, first.values);
  ++recipe.sample;
  EXPECT_NE(run(input, recipe).values, first.values);
}

TEST_P(Geometry, AWrittenDisplacementFieldRepeatsTheWarp) {
  const TemporaryFolder folder;
  Description description = volume({24, 20, 10}, {1, -1.5, 3});
  description.grid.indexToWorld = Affine::rotation(xAxis, 20) * description.grid.indexToWorld;
  const Dataset input = noisy(description, 0, 1);
  const std::string words = "rotate z=15 elastic sigma=8 strength=1.5 translate x=2", field = folder / "field.nrrd";
  Engine engine({device()});
  exportOutputs(engine, {input},
                {{.recipe = recipeOf(words), .displacementPath = field},
                 {.recipe = recipeOf("translate x=2"), .displacementPath = folder / "shift.nrrd"}},
                {});
  EXPECT_NEAR(Result(openDataset(folder / "shift.nrrd")).at(3, 4, 5), -2, 1e-5);
  EXPECT_LT(largestDifference(run(input, "displace field=" + field).values, run(input, words).values), 1e-4);
  expectPageless(input, recipeOf("displace field=" + field), 1e-5);
  EXPECT_THAT(refusal(noisy(picture(4, 4)), "displace field=" + field), HasSubstr("2 components"));
}

TEST_P(Geometry, EveryWarpAndBorderGoesThroughInPages) {
  const Dataset flat = noisy(picture(75, 66, 3)), solid = noisy(volume({40, 35, 18}, {1, 1, 2}));
  for (int mode = 0; mode < 15; ++mode) {
    const Sampling sampling{static_cast<Interpolation>(mode % 3), static_cast<Border>(mode / 3)};
    expectPageless(flat, recipeOf("scale factor=0.4 rotate angle=33 water sphere amount=0.5", sampling), 0.02);
    expectPageless(solid, recipeOf("rotate x=20 y=30 elastic sigma=5 strength=1 translate z=9", sampling), 0.02);
  }
  for (const char* words : {"jitter radius=3", "resize size=20,90", "sphere amount=-1", "low-resolution factor=0.3"}) {
    expectPageless(flat, recipeOf(words), 1e-3);
  }
}

TEST_P(Geometry, AVolumeOfEightTimesTheBudgetEqualsTheUnpagedResult) {
  const Dataset input = noisy(volume({128, 128, 128}));
  const Recipe recipe = recipeOf("rotate x=20 y=30 z=40 elastic sigma=16 strength=1");
  EXPECT_EQ(run(tiled(input), recipe, {.memoryBytes = 1 << 20}).values, run(input, recipe).values);
}

}  // namespace
}  // namespace diptych::test

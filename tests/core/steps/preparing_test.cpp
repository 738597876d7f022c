#include <gmock/gmock.h>

#include <set>

#include "core/run/plan.h"
#include "tests/core/steps/brute_force.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Preparing = StepTest;
ON_EACH_DEVICE(Preparing);

TEST_P(Preparing, ReorientingLeavesEachValueWhereItIsInTheWorld) {
  Description oblique = volume({5, 4, 3});
  oblique.grid.indexToWorld = Affine::rotation(xAxis, 20) * Affine{{{{0, 0, -2}, {1, 0, 0}, {0, 3, 0}}}, {7, 8, 9}};
  const auto field = [](Vec3 p) { return p.x + 10 * p.y + 100 * p.z; };
  const Result result = run(filled(oblique, field), "reorient");
  EXPECT_THAT(result.size(), ElementsAre(4, 3, 5));
  const auto& axes = result.description.grid.indexToWorld.axes;
  EXPECT_TRUE(axes[0].x < -0.9 && axes[1].y < -2.7 && axes[2].z > 1.8);
  EXPECT_LE(largestDifference(result.values, Result(filled(result.description, field)).values), 1e-3);
  EXPECT_EQ(run(filled(oblique, field), "reorient reorient to=ILP").values, Result(filled(oblique, field)).values);
  EXPECT_THAT(refusal(filled(oblique, field), "reorient to=RLS"), HasSubstr("such as RAS"));
}

TEST_P(Preparing, TheForegroundIsWhatLiesAboveTheMinimum) {
  const Dataset input = filled(volume({300, 9, 8}), [](Vec3 p) {
    return p == Vec3{140, 2, 7} ? -3 : p == Vec3{30, 5, 6} ? 4 : -9;
  });
  const Result cropped = run(input, "crop-foreground margin=1");
  EXPECT_THAT(cropped.size(), ElementsAre(113, 6, 3));
  EXPECT_EQ(cropped.description.grid.indexToWorld.origin, (Vec3{29, 1, 5}));
  EXPECT_THAT(run(input, "crop-foreground low=-3").values, ElementsAre(4));
  EXPECT_THAT(run(input, "threshold low=-4 high=0 as=spot crop-foreground from=input with=spot").values,
              ElementsAre(-3));
  expectPageless(input, recipeOf("crop-foreground"), 0);

  Engine engine({device()});
  const Plan nothing = makePlan(engine, {input}, recipeOf("crop-foreground low=4"));
  EXPECT_EQ(nothing.output.grid, input.description.grid);
  EXPECT_THAT(nothing.steps[0].warnings, ElementsAre(HasSubstr("no foreground")));
}

TEST_P(Preparing, PaddingIsEvenAndNeverCuts) {
  const Dataset row = withValues(picture(3, 1), {1, 2, 3});
  EXPECT_THAT(run(row, "pad size=6,1").values, ElementsAre(0, 1, 2, 3, 0, 0));
  EXPECT_THAT(run(row, "pad size=2,1").values, ElementsAre(1, 2, 3));
  EXPECT_THAT(run(row, "pad multiple=5,1 fill=9").values, ElementsAre(9, 1, 2, 3, 9));
  EXPECT_THAT(run(row, "crop size=1,1 pad size=3,1").values, ElementsAre(0, 2, 0));
}

TEST_P(Preparing, ResizingTakesTheLongestSide) {
  EXPECT_THAT(run(noisy(picture(60, 40)), "resize longest=30").size(), ElementsAre(30, 20, 1));
  EXPECT_THAT(run(noisy(picture(60, 2)), "resize longest=6").size(), ElementsAre(6, 1, 1));
}

TEST_P(Preparing, SteppedQuarterTurnsMixNoValues) {
  const Dataset input = noisy(picture(6, 5), 1, 200);
  EXPECT_EQ(run(input, "rotate angle=100 step=90 canvas=grow").values,
            run(input, "rotate angle=90 canvas=grow").values);
  std::vector<float> known = Result(input).values;
  known.push_back(0);
  const std::vector<float> turned = run(input, "rotate angle=60..120 step=90").values;
  EXPECT_THAT(turned, testing::Each(testing::AnyOfArray(known)));
  EXPECT_EQ(std::ranges::count(turned, 0), 5);
}

TEST_P(Preparing, AFlipSwapsLeftAndRightLabels) {
  const Dataset labels = labelRow({1, 1, 3, 2});
  EXPECT_THAT(run(labels, "flip axes=x swap=1:2").values, ElementsAre(1, 3, 2, 2));
  Engine engine({device()});
  const Inputs inputs{withValues(picture(4, 1), {1, 2, 3, 4}), labels};
  const Inputs flipped = computeWithLabels(engine, inputs, recipeOf("crop size=3,1 start=1,0 flip axes=x swap=1:2"));
  EXPECT_THAT(Result(flipped.image).values, ElementsAre(4, 3, 2));
  EXPECT_THAT(Result(*flipped.labels).values, ElementsAre(1, 3, 2));
  EXPECT_THAT(Result(*computeWithLabels(engine, inputs, recipeOf("flip swap=1:2 p=0")).labels).values,
              ElementsAre(1, 1, 3, 2));
}

TEST_P(Preparing, LabelsFollowAProjection) {
  Description stack = volume({2, 1, 2}), marks = stack;
  marks.kind = Kind::labels;
  marks.encoding.type = ValueType::uint8;
  Engine engine({device()});
  const Inputs projected =
      computeWithLabels(engine, {noisy(stack), withValues(marks, {0, 3, 1, 0})}, recipeOf("project mode=mean"));
  EXPECT_THAT(Result(*projected.labels).values, ElementsAre(1, 3));
}

TEST_P(Preparing, APerspectiveIsTheHomographyOfItsCorners) {
  // The top edge is half as long as the bottom one, so depth doubles towards it.
  const Dataset input = filled(picture(141, 101), eastward);
  const Result tilted = run(input, "perspective corners=35,0,105,0,140,100,0,100");
  for (const auto& [x, y] : {std::pair{40, 5}, {100, 50}, {20, 90}}) {
    const double widthShare = 0.5 + 0.5 * (y + 0.5) / 100;
    EXPECT_NEAR(tilted.at(x, y), 70 + (x + 0.5 - 70) / widthShare - 0.5, 1e-2);
  }
  EXPECT_EQ(tilted.at(135, 5), 0);
  EXPECT_EQ(run(input, "perspective amount=0").values, Result(input).values);
  expectPageless(noisy(volume({141, 40, 3})), recipeOf("perspective amount=0.9 rotate z=10"), 0.05);
}

}  // namespace
}  // namespace diptych::test

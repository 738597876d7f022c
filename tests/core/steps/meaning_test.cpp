#include <gmock/gmock.h>

#include "core/data/intent.h"
#include "core/run/outline.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;

Outline after(const Description& input, const std::string& words) { return outline({noisy(input)}, recipeOf(words)); }

TEST(Meaning, AnIntentStaysWhileItIsTrue) {
  Description statistic = volume({6, 6, 6});
  statistic.metadata[detail::intentKey] = "3 12 0 0";
  Description tensors = statistic;
  tensors.channels = 6;
  const auto keeps = [](const Description& input, const std::string& words) {
    return after(input, words).output.metadata.contains(detail::intentKey);
  };
  EXPECT_TRUE(keeps(statistic, "rotate z=20"));
  EXPECT_FALSE(keeps(statistic, "blur rotate z=20"));
  EXPECT_TRUE(keeps(tensors, "crop size=2,2,2"));
  EXPECT_FALSE(keeps(tensors, "rotate z=20"));
  EXPECT_FALSE(keeps(tensors, "elastic"));
}

TEST(Meaning, NamesFollowTheirChannels) {
  Description cells = picture(4, 4, 3);
  cells.channelNames = {"a", "b", "c"};
  EXPECT_THAT(after(cells, "blur channels pick=2,0").output.channelNames, ElementsAre("c", "a"));
  EXPECT_THAT(after(cells, "channels to=gray").output.channelNames, ElementsAre());
}

TEST(Meaning, AStepForIntensitiesStillTakesAFileThatNamesItsLabels) {
  Description labels = volume({5, 1, 1});
  labels.encoding.type = ValueType::uint8;
  const Dataset plain = withValues(labels, {0, 0, 90, 0, 0});
  labels.kind = Kind::labels;
  labels.labelNames[90] = {"liver"};
  EXPECT_NE(after(labels, "blur").error, "");

  labels.labelsByFile = true;
  Engine engine;
  const Dataset blurred = compute(engine, {withValues(labels, {0, 0, 90, 0, 0})}, recipeOf("blur"));
  EXPECT_EQ(Result(blurred).values, Result(compute(engine, {plain}, recipeOf("blur"))).values);
  EXPECT_TRUE(blurred.description.labelNames.empty());
  EXPECT_THAT(after(labels, "blur").steps[0].warnings, ElementsAre(testing::HasSubstr("--kind volume")));
  EXPECT_EQ(after(labels, "flip").output.labelNames, labels.labelNames);
}

}  // namespace

}  // namespace diptych::test

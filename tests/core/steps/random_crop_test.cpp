#include <gmock/gmock.h>

#include <map>

#include "core/run/plan.h"
#include "core/run/samples.h"
#include "core/steps/presets.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class RandomCrops : public StepTest {
 protected:
  /// How often each start along x is drawn.
  static std::map<int, double> shares(const Dataset& input, const std::string& words) {
    constexpr int samples = 2000;
    Engine engine({device()});
    Recipe recipe = recipeOf(words);
    std::map<int, double> starts;
    for (recipe.sample = 0; recipe.sample < samples; ++recipe.sample) {
      starts[std::stoi(makePlan(engine, {input}, recipe).record.steps.at(0).values.at("start"))] += 1. / samples;
    }
    return starts;
  }

  static testing::Matcher<std::pair<int, double>> drawn(int start, double share) {
    return Pair(start, DoubleNear(share, 0.035));
  }
};
ON_EACH_DEVICE(RandomCrops);

TEST_P(RandomCrops, ContainTheRegionOrLieWithinIt) {
  const Dataset row = noisy(picture(10, 1));
  EXPECT_THAT(shares(row, "roi-crop size=6,1 start=2,0 end=4,1"),
              ElementsAre(drawn(0, 1. / 3), drawn(1, 1. / 3), drawn(2, 1. / 3)));
  EXPECT_THAT(shares(row, "roi-crop size=6,1 start=2,0 shape=2,1 bounded=false"),
              ElementsAre(drawn(-2, 0.2), drawn(-1, 0.2), drawn(0, 0.2), drawn(1, 0.2), drawn(2, 0.2)));
  EXPECT_THAT(shares(row, "roi-crop size=3,1 start=2,0 end=9,1"),
              ElementsAre(drawn(2, 0.2), drawn(3, 0.2), drawn(4, 0.2), drawn(5, 0.2), drawn(6, 0.2)));
}

TEST_P(RandomCrops, RefuseAWrongRegion) {
  const auto why = [](const std::string& words) { return refusal(noisy(picture(10, 1)), "roi-crop " + words); };
  EXPECT_THAT(why("size=3,1 start=2,0"), HasSubstr("either an end or a shape"));
  EXPECT_THAT(why("size=3,1 start=2,0 end=4,1 shape=2,1"), HasSubstr("either an end or a shape"));
  EXPECT_THAT(why("size=3,1 start=2 end=4,1"), HasSubstr("start needs 2 numbers"));
  EXPECT_THAT(why("size=-3,1 start=2,0 end=4,1"), HasSubstr("size must be"));
  EXPECT_THAT(why("size=3,1 start=2,0 shape=-1,1"), HasSubstr("shape must be"));
  EXPECT_THAT(why("size=3,1 start=5,0 end=4,1"), HasSubstr("before its start"));
  EXPECT_THAT(why("size=3,1 start=5,0 end=11,1"), HasSubstr("region reaches outside"));
  EXPECT_THAT(why("size=11,1 start=5,0 end=6,1"), HasSubstr("crop is larger"));
  EXPECT_THAT(refusal(noisy(picture(10, 1)), "object-crop size=2"), HasSubstr("needs labels"));
}

TEST_P(RandomCrops, PickAClassAndThenOneOfItsObjects) {
  const Dataset row = labelRow({1, 0, 1, 0, 1, 0, 2, 2});
  const auto withClassTwoAt = [](double share) {
    const double other = (1 - share) / 3;
    return ElementsAre(drawn(0, other), drawn(2, other), drawn(4, other), drawn(6, share / 2), drawn(7, share / 2));
  };
  EXPECT_THAT(shares(row, "object-crop size=1"), withClassTwoAt(0.5));
  EXPECT_THAT(shares(row, "object-crop size=1 ignore-class=true"), withClassTwoAt(0.25));
  EXPECT_THAT(shares(row, "object-crop size=1 weights=1,3"), withClassTwoAt(0.75));
  EXPECT_THAT(shares(row, "object-crop size=1 classes=2,1 weights=1,3"), withClassTwoAt(0.25));
  for (const char* words : {"classes=2", "ignore=1", "min-size=2,1", "ignore-class=true k-largest=1"}) {
    EXPECT_THAT(shares(row, std::string("object-crop size=2,1 ") + words), ElementsAre(drawn(6, 1))) << words;
  }
}

TEST_P(RandomCrops, FallBackOnTheWholeInputAndPadASmallOne) {
  const Dataset row = labelRow({0, 0, 0, 5});
  EXPECT_THAT(shares(row, "object-crop size=3,1 foreground=0.5"), ElementsAre(drawn(0, 0.25), drawn(1, 0.75)));
  EXPECT_THAT(shares(row, "object-crop size=3,1 min-size=2"), ElementsAre(drawn(0, 0.5), drawn(1, 0.5)));
  EXPECT_THAT(run(row, "object-crop size=8,1").values, ElementsAre(0, 0, 0, 0, 0, 5, 0, 0));
}

TEST_P(RandomCrops, ManySamplesAtOnceEqualEachAloneAndTheirRecords) {
  Description labels = volume({40, 36, 20});
  labels.kind = Kind::labels;
  labels.encoding.type = ValueType::uint8;
  const Inputs scan{noisy(volume({40, 36, 20})), filled(labels, [](Vec3 p) { return length(p - Vec3{9, 9, 9}) < 4; })};
  std::vector<SampleRequest> requests{{{noisy(picture(3, 3))}, recipeOf("slope")}};
  for (std::uint64_t sample = 0; sample < 12; ++sample) {
    requests.push_back({scan, findPreset(sample % 2 ? "nnunet" : "nnunet-ct").recipe});
    requests.back().recipe.steps[sample % 2 ? 1 : 3].values["size"] = "24";
    requests.back().recipe.sample = sample;
    requests.push_back({{noisy(picture(300, 200 + sample, 3, ValueType::uint8))}, findPreset("imagenet").recipe});
    requests.back().recipe.sample = sample;
  }
  Engine engine({device()}), other({device()}), cpu;
  const std::vector<SampleResult> results = computeSamples(engine, requests);
  EXPECT_THAT(results[0].error, HasSubstr("slope"));
  for (std::size_t i = 1; i < requests.size(); ++i) {
    const Inputs alone = computeWithLabels(other, requests[i].inputs, results[i].record);
    EXPECT_EQ(Result(results[i].image).values, Result(alone.image).values);
    EXPECT_TRUE(!alone.labels || Result(*results[i].labels).values == Result(*alone.labels).values);
    EXPECT_EQ(makePlan(cpu, requests[i].inputs, requests[i].recipe).record, results[i].record);
  }
}

}  // namespace
}  // namespace diptych::test

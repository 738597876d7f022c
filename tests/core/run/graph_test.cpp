#include <gmock/gmock.h>

#include <atomic>

#include "core/data/text.h"
#include "core/engine/paging/pages.h"
#include "core/engine/paging/pass_graph.h"
#include "core/engine/passes/whole_raster.h"
#include "core/run/output_pass.h"
#include "core/steps/step_context.h"
#include "core/view/final_patches.h"
#include "tests/core/results.h"

// Passes that several others need, and results that are stored whole.
namespace diptych::test {
namespace {

using Graph = StepTest;
ON_EACH_DEVICE(Graph);

/// The same graph, in which each pass counts the cells that it computes.
PassPtr counting(const PassPtr& pass, std::atomic<std::int64_t>& cells, std::map<Key, PassPtr>& copies) {
  if (copies.contains(pass->key)) return copies[pass->key];
  const auto copy = std::make_shared<Pass>(*pass);
  for (PassPtr& input : copy->inputs) input = counting(input, cells, copies);
  if (pass->run) {
    copy->run = [run = pass->run, &cells](Stream& stream, const Tiles& inputs, const Tile& output) {
      cells += output.region.cells();
      run(stream, inputs, output);
    };
  }
  return copies[pass->key] = copy;
}

struct Counted {
  double timesOver;  ///< The cells computed, over those of the result.
  std::vector<float> values;
};

Counted counted(const EngineOptions& options, const Dataset& input, const std::string& words) {
  Engine engine(options);
  std::atomic<std::int64_t> cells = 0;
  std::map<Key, PassPtr> copies;
  const Tile all = computeOnHost(engine, counting(makePlan(engine, {input}, recipeOf(words)).image, cells, copies), {});
  const float* values = all.firstView().as<float>();
  return {1. * cells / all.region.cells(), {values, values + all.region.cells()}};
}

std::string diamonds(int count) {
  std::string words = "blur as=top0";
  for (int i = 0; i < count; ++i) {
    const std::string top = "top" + std::to_string(i), arm = "arm" + std::to_string(i);
    words +=
        join({" blur sigma=0.3 as=", arm, " mask from=", top, " with=", arm, " as=top", std::to_string(i + 1)}, "");
  }
  return words;
}

TEST_P(Graph, FortyDiamondsInARowArePlannedAndComputedOnceEach) {
  const Dataset input = noisy(picture(300, 200), 1, 200);
  const Plan plan = sketchPlan({input}, recipeOf(diamonds(40)));
  ASSERT_EQ(plan.error, "");
  EXPECT_EQ(detail::PassGraph(*plan.image).needs({{100, 100}, {120, 120, 1, 1, 1}}).size(), 82);

  const std::vector<float> expected = run(input, "blur").values;
  const Counted whole = counted({device()}, input, diamonds(40)),
                uncached = counted({device(), 64 << 10}, input, diamonds(40));
  EXPECT_EQ(whole.values, expected);
  EXPECT_EQ(uncached.values, expected);
  EXPECT_LT(whole.timesOver, 2 * 81);
  EXPECT_LT(uncached.timesOver, 2.5 * 81);
  Engine engine({device()});
  EXPECT_EQ(finalPatches(engine, {input}, recipeOf(diamonds(40)), {{.wholeWithin = 300}}, {}).front()->values,
            expected);
}

TEST_P(Graph, APageAndItsMirrorImageDoNotNeedAllThatLiesBetween) {
  const Plan plan = sketchPlan({tiled(noisy(picture(100, 1000)))}, recipeOf("blur as=soft flip axes=y join with=soft"));
  std::int64_t sourceRows = 0;
  for (const auto& need : detail::PassGraph(*plan.image).needs({.end = {100, 10, 1, 1, 1}})) {
    if (need.pass->source) sourceRows += need.region.size(yAxis);
  }
  EXPECT_EQ(sourceRows, 2 * (10 + 4));
}

TEST_P(Graph, ALongChainInSmallPagesGrowsWithItsLength) {
  const Dataset input = noisy(picture(400, 300));
  const std::string words = join(std::vector<std::string>(30, "blur sigma=2"), " ");
  const Counted paged = counted({device(), 2 << 20, 8000}, tiled(input), words);
  EXPECT_EQ(paged.values, run(input, words).values);
  EXPECT_LT(paged.timesOver, 2.5 * 30);
}

/// Adds the sum of all the cells above each, which no margin could give.
PassPtr sumsDownwards(Engine& engine, const Dataset& input, std::atomic<int>& runs) {
  Chain chain(sourcePass(input), nullptr, {}, &engine, {});
  const Random random(Key{});
  const Arguments arguments({}, {}, input.description, random, 1);
  StepOutcome outcome;
  StepContext step(chain, arguments, random, outcome);
  step.addWholeRaster(input.description, {chain.image()},
                      [&runs, whole = input.description.whole()](const detail::WholeRasterJob& work) {
                        ++runs;
                        work.forEachPage(0, work.job, [&](const Tile& page) { work.result.write(page); });
                        for (std::int64_t y = 1; y < whole.size(yAxis); ++y) {
                          const Tile rows = work.result.load(whole.with(yAxis, y - 1, y + 1));
                          auto* values = rows.firstView().as<float>();
                          for (std::int64_t x = 0; x < whole.size(xAxis); ++x)
                            values[whole.size(xAxis) + x] += values[x];
                          work.result.write(rows.within(whole.with(yAxis, y, y + 1)));
                        }
                      });
  return chain.image();
}

TEST_P(Graph, WorkOnAWholeRasterRunsOnceWhenNeededInMemoryOrOnDisk) {
  const Dataset input = tiled(filled(picture(300, 200), eastward));
  for (const std::size_t memory : {64 << 20, 64 << 10}) {
    Engine engine({device(), memory, 5000});
    std::atomic<int> runs = 0;
    const PassPtr sums = sumsDownwards(engine, input, runs);
    EXPECT_EQ(runs, 0);
    EXPECT_EQ(sums->source->access(), memory < 300UL * 200 * 4 ? Access::random : Access::whole);

    std::vector<double> progress;
    const Tile all = computeOnHost(engine, sums, {.progress = [&](double done) { progress.push_back(done); }});
    for (int i = 0; i < 300 * 200; ++i) ASSERT_EQ(all.firstView().as<float>()[i], i % 300 * (i / 300 + 1));
    EXPECT_TRUE(std::ranges::is_sorted(progress));
    EXPECT_LT(progress.front(), 0.1);
    computeOnHost(engine, sumsDownwards(engine, input, runs), {});
    EXPECT_EQ(runs, 1);
  }
}

TEST_P(Graph, CancelledWorkOnAWholeRasterStartsAgain) {
  const Dataset input = filled(picture(300, 200), eastward);
  Engine engine({.device = device(), .pageCells = 1000});
  std::atomic<int> runs = 0;
  const PassPtr sums = sumsDownwards(engine, input, runs);
  const std::stop_source stop;
  const Job cancelled{.stop = stop.get_token(), .progress = [&](double) { stop.request_stop(); }};
  EXPECT_EQ(errorOf([&] { computeOnHost(engine, sums, cancelled); }), "cancelled");
  EXPECT_EQ(computeOnHost(engine, sums, {}).firstView().as<float>()[300 * 200 - 1], 299 * 200);
  EXPECT_EQ(runs, 2);
}

}  // namespace

}  // namespace diptych::test

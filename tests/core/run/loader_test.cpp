#include <gmock/gmock.h>

#include <set>

#include "core/feed/epoch.h"
#include "tests/core/results.h"

// The loader's threads. What it offers to users is tested from Python.
namespace diptych::test {
namespace {

using namespace detail;
using Loading = StepTest;
ON_EACH_DEVICE(Loading);

std::shared_ptr<Loader> loaderOf(std::size_t items, const std::string& words, Device device) {
  return std::make_shared<Loader>(std::vector<LoaderItem>(items, {.name = "sample:photo"}),
                                  LoaderOptions{.recipe = recipeOf(words),
                                                .dealing = {.batchSize = 5},
                                                .engine = {device},
                                                .store = {.cacheBytes = 8 << 20},
                                                .element = Element::float32,
                                                .layout = Layout::channelsLast,
                                                .threads = 4});
}

TEST_P(Loading, BatchesComeInOrderWithTheValuesOfEachSampleAlone) {
  const std::string words = "resized-crop size=24 filter=triangle blur sigma=1..2 normalize";
  const std::shared_ptr<Loader> loader = loaderOf(13, words, device());
  const Dataset photo = openDataset("sample:photo");
  for (const std::uint64_t number : {0, 1}) {
    Recipe recipe = recipeOf(words);
    recipe.sample = number;
    const std::vector<float> expected = run(photo, recipe).values;
    std::set<std::int64_t> seen;
    for (Epoch epoch(loader, static_cast<std::int64_t>(number), 0, {}); !epoch.isOver();) {
      const LoadedBatch batch = epoch.next(std::chrono::minutes(5)).value_or(LoadedBatch{});
      const Tensor images = batch.images.value_or(Tensor{});
      for (std::int64_t slot = 0; slot < std::ssize(batch.visits); ++slot) {
        const auto* values = reinterpret_cast<const float*>(images[slot].memory.get());
        EXPECT_EQ(Stream(device()).receive(values, expected.size()), expected);
        seen.insert(batch.visits[slot].item);
      }
    }
    EXPECT_EQ(seen.size(), 13);
  }
}

TEST_P(Loading, AnEpochCanBeLeftAtAnyPoint) {
  const std::shared_ptr<Loader> loader = loaderOf(40, "crop size=16", device());
  for (int taken = 0; taken < 4; ++taken) {
    Epoch epoch(loader, taken, 0, {});
    for (int batch = 0; batch < taken; ++batch) EXPECT_TRUE(epoch.next(std::chrono::minutes(5)));
  }
}

}  // namespace
}  // namespace diptych::test

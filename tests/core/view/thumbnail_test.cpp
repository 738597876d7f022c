#include "core/view/thumbnail.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "core/engine/engine.h"
#include "core/steps/words.h"

namespace diptych {
namespace {

TEST(Thumbnail, IsWholeAndUprightHoweverManyPagesItTakes) {
  // Dark above and light below.
  std::vector<std::uint8_t> values(std::size_t{600} * 400, 20);
  std::fill(values.begin() + 600L * 200, values.end(), 200);
  const Inputs inputs{
      datasetInMemory({.grid = {.size = {600, 400, 1}}, .encoding = {.type = ValueType::uint8}}, values)};
  Engine engine({.pageCells = 1024});
  const Thumbnail thumbnail = makeThumbnail(engine, inputs, {.steps = parseSteps({"flip", "axes=y"})}, 60, 40);
  EXPECT_THAT(std::vector(thumbnail.pixels.begin(), thumbnail.pixels.begin() + 60L * 20), testing::Each(0xffc8c8c8));
  EXPECT_THAT(std::vector(thumbnail.pixels.begin() + 60L * 20, thumbnail.pixels.end()), testing::Each(0xff141414));
}

}  // namespace
}  // namespace diptych

#include "core/view/as_shown.h"

#include <gmock/gmock.h>

#include "core/io/open.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using detail::parseAsShown;

TEST(AsShown, IsTheSameInManyPagesAndFollowsTheRange) {
  const TemporaryFolder folder;
  const Inputs ground{tiled(filled(terrain(700, 600, 1, 1), [](Vec3 at) { return std::fmod(at.x + at.y, 300); }))};
  Engine engine({.memoryBytes = 4 << 20});
  detail::exportAsShown(engine, ground, {.path = folder / "shown.tif"}, parseAsShown("map=gray,range=0..255"), {});
  const Result values(ground.image), colours(openDataset(folder / "shown.tif"));
  EXPECT_TRUE(coincide(colours.description.grid, values.description.grid));
  int wrong = 0;
  for (int y = 0; y < 600; ++y) {
    for (int x = 0; x < 700; ++x)
      wrong += std::abs(colours.at(x, y, 0, 1) - std::clamp(values.at(x, y), 0.F, 255.F)) > 1;
  }
  EXPECT_EQ(wrong, 0);
}

TEST(AsShown, IsSpeltOutWholeAndRefusesWhatItCannotMean) {
  for (const char* text :
       {"map=viridis,range=-1.5..0.1,channel=2,frame=3,wavelength=1", "range=0..255", "tint=ff8000:0..9,tint=off"})
    EXPECT_EQ(toText(parseAsShown(text)), text);
  EXPECT_EQ(parseAsShown("tint=ff8000:0..9").colouring.channels.at(0).colour, 0xff0080ffU);
  for (const char* text : {"", "map=gray", "map=plaid,range=0..1", "range=1", "range=0..nan", "range=0..1,frame=-1",
                           "range=0..1,channel=1", "tint=ff8000", "tint=off,range=0..1"})
    EXPECT_THROW(parseAsShown(text), Error) << text;
  Engine engine;
  EXPECT_THROW(detail::exportAsShown(engine, {noisy(terrain(4, 4))}, {.path = "a.png"}, parseAsShown("range=0..1"), {}),
               Error);
}

}  // namespace
}  // namespace diptych::test

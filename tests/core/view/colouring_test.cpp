#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "core/data/colour_map.h"
#include "core/view/difference.h"
#include "core/view/frame.h"

namespace diptych {
namespace {

using testing::ElementsAre;
using testing::IsNan;

Patch patchOf(std::array<std::int64_t, 3> size, std::vector<float> values, int channels = 1) {
  const Description description{.grid = {.size = size}, .channels = channels};
  return {.description = description, .values = std::move(values), .full = description};
}

std::vector<std::uint32_t> pixelsOf(const Patch& patch, const Colouring& colouring) {
  const Picture picture = toPicture(patch, colouring, {0, 0, 1});
  return {picture.pixels.get(), picture.pixels.get() + static_cast<std::ptrdiff_t>(picture.width) * picture.height};
}

/// Relative luminance by the sRGB standard.
double luminance(std::uint32_t pixel) {
  const auto linear = [pixel](int shift) { return std::pow(((pixel >> shift & 255) / 255.0 + 0.055) / 1.055, 2.4); };
  return 0.2126 * linear(0) + 0.7152 * linear(8) + 0.0722 * linear(16);
}

TEST(ColourMaps, SequentialOnesGrowLighterAndTheCyclicOneCloses) {
  for (const char* name : {"gray", "terrain", "viridis", "magma"}) {
    const ColourMap& map = findColourMap(name);
    EXPECT_EQ(map.name, name);
    for (int level = 8; level < 256; ++level) EXPECT_GT(luminance(map.table[level]), luminance(map.table[level - 8]));
  }
  EXPECT_EQ(findColourMap("cyclic").table.front(), findColourMap("cyclic").table.back());
  const ColourTable& diverging = findColourMap("diverging").table;
  EXPECT_GT(luminance(diverging[128]), 0.85);
  EXPECT_NEAR(luminance(diverging.front()), luminance(diverging.back()), 0.02);
}

TEST(Colouring, ClampsRoundsAndHidesNodata) {
  EXPECT_THAT(
      pixelsOf(patchOf({6, 1, 1}, {-INFINITY, 10, 15, 20, 1e30, NAN}), {.colourMap = "gray", .range = {10, 20}}),
      ElementsAre(0xff000000, 0xff000000, 0xff808080, 0xffffffff, 0xffffffff, 0));
}

TEST(Colouring, OfAHillshadeFromAFileIsGrey) {
  EXPECT_EQ(colouringOf({.kind = Kind::elevation, .quantity = "shade"}, {}, {0, 255}, 0).colourMap, "gray");
  EXPECT_EQ(colouringOf({.kind = Kind::elevation, .quantity = "height"}, {}, {0, 255}, 0).colourMap, "terrain");
}

TEST(Colouring, ShowsEveryByteOfALargePictureAsItIs) {
  std::vector<float> values(std::size_t{701} * 301 * 3);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = i * 7 % 256;
  const auto pixels =
      pixelsOf(patchOf({701, 301, 1}, values, 3), {Colouring::Method::colours, "", {0, 255}, allColours});
  for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(pixels[i / 3] >> i % 3 * 8 & 255, values[i]) << i;
}

TEST(Colouring, TakesOpacityFromTheLastChannel) {
  Patch patch = patchOf({1, 1, 1}, {65535, 0, 0, 32768}, 4);
  patch.full.hasAlpha = true;
  patch.full.encoding.type = ValueType::uint16;
  EXPECT_THAT(pixelsOf(patch, {Colouring::Method::colours, "", {0, 65535}, allColours}), ElementsAre(0x800000ff));
}

TEST(Colouring, PlacesASliceByItsOuterEdges) {
  Patch patch = patchOf({1, 2, 3}, std::vector<float>(6));
  patch.description.grid.indexToWorld = Affine::translation({100, 200, 300}) * Affine::scaling({1, 2, 4});
  const Picture picture = toPicture(patch, {}, {1, 0, 0});
  EXPECT_EQ(picture.corner, (Vec3{100, 199, 298}));
  EXPECT_EQ(picture.row, (Vec3{0, 4, 0}));
  EXPECT_EQ(picture.column, (Vec3{0, 0, 12}));
}

TEST(Histogram, DescribesTheFiniteValuesAndItsBulkIgnoresASpike) {
  std::vector<float> values(2003);
  std::iota(values.begin(), values.end(), 0);
  values[2001] = NAN;
  values[2002] = INFINITY;
  Patch patch = patchOf({2003, 1, 1}, values);
  const Histogram even = histogramOf({&patch}, 0);
  EXPECT_EQ(even.count, 2001);
  EXPECT_DOUBLE_EQ(even.mean, 1000);
  EXPECT_NEAR(even.deviation, std::sqrt((2001.0 * 2001 - 1) / 12), 1e-9);
  patch.values[2000] = 1e9;
  EXPECT_EQ(histogramOf({&patch}, 0).bulk, (Interval{2, 1998}));
}

TEST(Histogram, EvenlySpreadWholeNumbersFillItsBinsEvenly) {
  std::vector<float> values(226);
  std::iota(values.begin(), values.end(), 30);
  const Patch patch = patchOf({226, 1, 1}, values);
  EXPECT_EQ(histogramOf({&patch}, 0).bins, std::vector<int>(113, 2));
}

TEST(Contrast, IsSharedOnlyBetweenValuesOfOneSubject) {
  const auto legendOf = [](const char* unit, Interval bulk) {
    return Legend{.description = {.kind = Kind::volume, .unit = unit}, .histogram = {.count = 9, .bulk = bulk}};
  };
  BySide<Legend> legends{legendOf("m", {0, 10}), legendOf("m", {5, 50})};
  chooseColourings(legends, {});
  EXPECT_EQ(legends.after.colouring.range, (Interval{0, 10}));
  legends.after = legendOf("°", {5, 50});
  chooseColourings(legends, {.looks = {{"volume//m", {.range = Interval{1, 2}}}}});
  EXPECT_EQ(legends.before.colouring.range, (Interval{1, 2}));
  EXPECT_EQ(legends.after.colouring.range, (Interval{5, 50}));
}

TEST(Difference, PairsCellsByTheirPlaceInTheWorld) {
  Patch after = patchOf({3, 1, 1}, {25, 31, 40});
  after.description.grid.indexToWorld.origin.x = 1;
  EXPECT_THAT(differenceOf(patchOf({3, 1, 1}, {10, 20, 30}), after, 0).values, ElementsAre(5, 1, IsNan()));
}

TEST(Difference, GoesTheShortWayRoundACircle) {
  Patch after = patchOf({1, 1, 1}, {5});
  after.full.display = {.range = Interval{0, 360}, .cyclic = true};
  EXPECT_THAT(differenceOf(patchOf({1, 1, 1}, {350}), after, 0).values, ElementsAre(15));
}

}  // namespace
}  // namespace diptych

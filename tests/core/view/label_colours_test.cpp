#include "core/data/label_colours.h"

#include <gtest/gtest.h>

#include <set>

#include "core/io/open.h"
#include "tests/support/files.h"

namespace diptych {
namespace {

/// CIE L*a*b* of an sRGB pixel, where a difference of 10 is plain to see.
Vec3 labOf(std::uint32_t pixel) {
  Vec3 linear;
  for (int c = 0; c < 3; ++c) {
    const double level = detail::bytesOfColour(pixel)[c] / 255.0;
    linear[c] = level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4);
  }
  const double x = std::cbrt(dot(linear, {0.4124, 0.3576, 0.1805}) / 0.9505),
               y = std::cbrt(dot(linear, {0.2126, 0.7152, 0.0722})),
               z = std::cbrt(dot(linear, {0.0193, 0.1192, 0.9505}) / 1.089);
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

TEST(LabelColours, TellTouchingOrgansApart) {
  SKIP_WITHOUT_REAL_FILES();
  const Dataset organs = openDataset(test::realFile("volumes/totalseg_example_seg.nii.gz"));
  ASSERT_EQ(organs.description.cellBytes(), 1);
  const auto [width, height, depth] = organs.description.grid.size;
  std::vector<std::byte> labels(width * height * depth);
  organs.source->read(organs.description.whole(), labels.data(), {});
  std::set<std::pair<int, int>> touching;
  for (const std::int64_t step : {std::int64_t{1}, width, width * height}) {
    for (std::size_t i = step; i < labels.size(); ++i)
      touching.emplace(std::to_integer<int>(labels[i]), std::to_integer<int>(labels[i - step]));
  }
  std::erase_if(touching, [](const auto& pair) { return pair.first == pair.second || pair.first * pair.second == 0; });
  ASSERT_GT(touching.size(), 50);
  for (const auto& [a, b] : touching)
    EXPECT_GT(length(labOf(labelColours()[a - 1]) - labOf(labelColours()[b - 1])), 15) << a << " and " << b;
}

}  // namespace
}  // namespace diptych

#include <algorithm>
#include <numeric>

#include "kernels/filter/separable.h"
#include "kernels/filter/shrink.h"
#include "kernels/reduce/reduce.h"
#include "tests/kernels/arrays.h"

namespace diptych::kernels {
namespace {

using test::DeviceArray;
using Filters = test::OnEachDevice;
ON_EACH_DEVICE(Filters);

int reflected(int index, int size) {
  while (index < 0 || index >= size) index = index < 0 ? -1 - index : 2 * size - 1 - index;
  return index;
}

TEST_P(Filters, BlurEqualsADirectSumAlsoWhenTheRadiusExceedsTheGrid) {
  const Box box{.end = {37, 5, 6}};
  const std::array<double, 3> sigma{1.3, 2, 0.4};
  const std::array<int, 3> radius{5, 8, 2};
  for (const bool holes : {false, true}) {
    std::vector<float> values = test::randomValues(box.cells() * 2, 0, 100);
    for (std::size_t i = 3; holes && i < values.size(); i += 11) values[i] = notANumber;
    const View plain = View::dense(values.data(), box, 2);
    std::vector<float> expected = values;
    for (int i = 0; i < std::ssize(values); ++i) {
      const int x = i / 2 % 37, y = i / 74 % 5, z = i / 370;
      double sum = 0, weights = 0;
      for (int dz = -radius[2]; dz <= radius[2]; ++dz) {
        for (int dy = -radius[1]; dy <= radius[1]; ++dy) {
          for (int dx = -radius[0]; dx <= radius[0]; ++dx) {
            const double value =
                values[plain.offset(reflected(x + dx, 37), reflected(y + dy, 5), reflected(z + dz, 6)) + i % 2];
            const double weight = std::exp(-0.5 * std::pow(std::hypot(dx / sigma[0], dy / sigma[1], dz / sigma[2]), 2));
            sum += std::isnan(value) ? 0 : weight * value;
            weights += std::isnan(value) ? 0 : weight;
          }
        }
      }
      if (!std::isnan(values[i])) expected[i] = sum / weights;
    }

    Stream stream(device());
    const DeviceArray<float> input(stream, values, box, 2);
    const auto output = DeviceArray<float>::poisoned(stream, box, 2);
    filterSeparably(stream, input.view(), output.view(),
                    {{gaussianTaps(sigma[0]), gaussianTaps(sigma[1]), gaussianTaps(sigma[2])}, box.end, holes});
    EXPECT_LT(test::largestDifference(output.floats(), expected), 1e-4);
  }
}

TEST_P(Filters, ShrinkAveragesTheValidCellsOrPicksOne) {
  Stream stream(device());
  const DeviceArray<std::uint8_t> input(stream, {1, 3, 0, 0, 9, 5, 0, 0, 0, 7}, {.end = {5, 2, 1}}, 1,
                                        {ValueType::uint8, true, 0});
  const auto output = DeviceArray<float>::poisoned(stream, {.end = {3, 1, 1}});
  shrink(stream, input.view(), output.view(), {2, 2, 1}, false);
  EXPECT_EQ(test::largestDifference(output.floats(), {3, notANumber, 8}), 0);
  shrink(stream, input.view(), output.view(), {2, 2, 1}, true);
  EXPECT_EQ(test::largestDifference(output.floats(), {notANumber, notANumber, 7}), 0);
}

TEST_P(Filters, MomentsAndDigitsCountEveryFiniteValue) {
  const Box box{.end = {300, 70, 2}};
  std::vector<float> values = test::randomValues(box.cells(), -50, 100);
  values[7] = notANumber;
  values[9] = infinity;
  Stream stream(device());
  const DeviceArray<float> input(stream, values, box);
  std::erase_if(values, [](float value) { return !std::isfinite(value); });

  Moments total;
  for (const Moments& block : blockMoments(stream, input.view(), false)) total.add(block);
  EXPECT_EQ(total.count, values.size());
  EXPECT_NEAR(total.sum, std::accumulate(values.begin(), values.end(), 0.), 1e-5);
  EXPECT_EQ(total.minimum, std::ranges::min(values));
  EXPECT_EQ(total.maximum, std::ranges::max(values));

  const std::vector<std::uint64_t> digits = countDigits(stream, input.view(), 1, anyHighDigit);
  EXPECT_EQ(std::accumulate(digits.begin(), digits.begin() + digitCount / 2, 0UL),
            static_cast<std::size_t>(std::ranges::count_if(values, [](float value) { return value < 0; })));
  EXPECT_EQ(std::accumulate(digits.begin(), digits.end(), 0UL), values.size());
}

}  // namespace
}  // namespace diptych::kernels

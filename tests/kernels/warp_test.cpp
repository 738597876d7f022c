#include "kernels/warp/warp.h"

#include "tests/kernels/arrays.h"

namespace diptych::kernels {
namespace {

using test::DeviceArray;
using WarpKernel = test::OnEachDevice;
ON_EACH_DEVICE(WarpKernel);

constexpr double fill = 17;

IndexMap slanted(int dimensions) {
  IndexMap map{{{{0.83, -0.41, 0.2}, {0.37, 1.09, -0.3}, {-0.11, 0.13, 0.7}}}, {-4.217, -9.733, 0.379}};
  if (dimensions == 2) {
    map.linear[2] = {0, 0, 1};
    map.shift[2] = 0;
  }
  for (int i = 0; i < 9; ++i) map.narrow[i / 3][i % 3] = map.linear[i / 3][i % 3];
  return map;
}

/// Walks back into the grid one fold at a time, as the borders are defined.
int folded(int index, int size, Border border) {
  while (index < 0 || index >= size) {
    const bool low = index < 0;
    if (border == Border::constant) return -1;
    if (border == Border::nearest || size == 1) return low ? 0 : size - 1;
    if (border == Border::wrap) index += low ? size : -size;
    if (border == Border::reflect) index = low ? -1 - index : 2 * size - 1 - index;
    if (border == Border::mirror) index = low ? -index : 2 * size - 2 - index;
  }
  return index;
}

double weightAt(double offset, Interpolation interpolation) {
  const double d = std::abs(offset);
  if (interpolation == Interpolation::nearest) return offset >= -0.5 && offset < 0.5 ? 1 : 0;
  if (interpolation == Interpolation::linear) return std::max(1 - d, 0.);
  return d < 1 ? 1.5 * d * d * d - 2.5 * d * d + 1 : d < 2 ? -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2 : 0;
}

double reference(const Sampler& sampler, const IndexMap& map, Int3 cell, int channel) {
  std::array<std::vector<std::pair<int, double>>, 3> taps;
  for (int axis = 0; axis < 3; ++axis) {
    const Double3& row = map.linear[axis];
    const double position = map.shift[axis] + row[0] * cell[0] + row[1] * cell[1] + row[2] * cell[2];
    for (int index = std::floor(position) - 1; index <= position + 2; ++index) {
      const double weight = weightAt(position - index, sampler.interpolation);
      if (weight != 0) taps[axis].emplace_back(folded(index, sampler.size[axis], sampler.border), weight);
    }
  }
  double sum = 0;
  for (const auto& [z, wz] : taps[2]) {
    for (const auto& [y, wy] : taps[1]) {
      for (const auto& [x, wx] : taps[0]) {
        sum += wx * wy * wz *
               (x < 0 || y < 0 || z < 0 ? fill : sampler.source.load(sampler.source.offset(x, y, z) + channel));
      }
    }
  }
  return sum;
}

std::vector<float> referenceOver(const Box& to, const WarpTask& task) {
  std::vector<float> expected(to.cells() * task.channels);
  for (int i = 0; i < std::ssize(expected); ++i) {
    const int n = i / task.channels;
    const Int3 cell{to.begin[0] + n % to.size(0), to.begin[1] + n / to.size(0) % to.size(1),
                    to.begin[2] + n / to.size(0) / to.size(1)};
    expected[i] = reference(task.sampler, task.map, cell, i % task.channels);
  }
  return expected;
}

template <class T>
void expectReference(Device device, ValueType type, int dimensions, int channels) {
  // Wide enough for whole warps of a GPU to lie inside the source.
  const Box from{.end = {dimensions == 3 ? 23 : 71, dimensions == 3 ? 19 : 59, dimensions == 3 ? 7 : 1}};
  const Box to{{3, 5, dimensions == 3 ? 1 : 0}, {dimensions == 3 ? 41 : 101, 35, dimensions == 3 ? 6 : 1}};
  std::vector<T> values = test::randomValues<T>(from.cells() * channels, 0, 100);
  Stream stream(device);
  const DeviceArray<T> source(stream, values, from, channels, {type});
  for (int mode = 0; mode < 15; ++mode) {
    const auto output = DeviceArray<float>::poisoned(stream, to, channels);
    WarpTask task{{.dimensions = dimensions,
                   .channels = channels,
                   .sampler = {source.view(), from.end, static_cast<Interpolation>(mode % 3),
                               static_cast<Border>(mode / 3), fill},
                   .output = output.view(),
                   .map = slanted(dimensions)}};
    warp(stream, {&task, 1});

    task.sampler.source = View::dense(values.data(), from, channels, {type});
    EXPECT_LT(test::largestDifference(output.floats(), referenceOver(to, task)), 2e-3)
        << dimensions << "D, mode " << mode;
  }
}

TEST_P(WarpKernel, FollowsTheDefinitionOfEveryInterpolationAndBorder) {
  expectReference<float>(device(), ValueType::float32, 2, 1);
  expectReference<std::uint8_t>(device(), ValueType::uint8, 2, 3);
  expectReference<std::uint16_t>(device(), ValueType::uint16, 2, 4);
  expectReference<std::int16_t>(device(), ValueType::int16, 3, 1);
  expectReference<float>(device(), ValueType::float32, 3, 1);
  expectReference<double>(device(), ValueType::float64, 3, 1);
}

// Whole, a float volume goes through a GPU's shared memory; slice by slice it does not.
TEST_P(WarpKernel, ALargeVolumeFollowsTheDefinitionAndEqualsItsSlices) {
  const Box from{.end = {44, 37, 35}}, to{{3, 5, 1}, {52, 41, 39}};
  std::vector<float> values = test::randomValues<float>(from.cells(), 0, 100);
  Stream stream(device());
  const DeviceArray<float> source(stream, values, from);
  const IndexMap shifted{.shift = {0.25, -3.5, 2}};
  const IndexMap swapped{{{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}}, {0.5, 40.25, -1}, {{{0, 0, 1}, {-1, 0, 0}, {0, 1, 0}}}};
  for (const IndexMap& map : {slanted(3), shifted, swapped}) {
    for (const Border border : {Border::constant, Border::mirror}) {
      const auto whole = DeviceArray<float>::poisoned(stream, to), sliced = DeviceArray<float>::poisoned(stream, to);
      WarpTask task{{.dimensions = 3,
                     .sampler = {source.view(), from.end, Interpolation::linear, border, fill},
                     .output = whole.view(),
                     .map = map}};
      std::vector<WarpTask> tasks{task};
      for (int z = to.begin[2]; z < to.end[2]; ++z) {
        tasks.emplace_back(task).output =
            sliced.view().within({{to.begin[0], to.begin[1], z}, {to.end[0], to.end[1], z + 1}});
      }
      warp(stream, tasks);
      EXPECT_EQ(whole.floats(), sliced.floats());
      task.sampler.source = View::dense(values.data(), from);
      EXPECT_LT(test::largestDifference(whole.floats(), referenceOver(to, task)), 2e-3);
    }
  }
}

template <class T>
void expectTunedEqualsGeneral(Device device, ValueType type, int dimensions, int channels) {
  const Box from{.end = {72, 61, dimensions == 3 ? 45 : 1}};
  const Box to{{2, 7, 0}, {69, 50, dimensions == 3 ? 41 : 1}};
  std::vector<T> values = test::randomValues<T>(from.cells() * channels, 0, 100);
  for (std::size_t i = 0; i < values.size() && std::is_floating_point_v<T>; i += 1009)
    values[i] = std::numeric_limits<T>::quiet_NaN();
  Stream stream(device);
  const DeviceArray<T> source(stream, values, from, channels, {type});
  const std::vector<float> draws = test::randomValues<float>(std::size_t{10} * 12, -1, 1);
  for (int trial = 0; trial < 10; ++trial) {
    IndexMap map;
    for (int i = 0; i < dimensions * dimensions; ++i) {
      const int row = i / dimensions, column = i % dimensions;
      map.linear[row][column] = map.narrow[row][column] = 0.35F * draws[12 * trial + i] + (row == column ? 0.8F : 0);
      map.shift[row] = 9 * draws[12 * trial + 9 + row];
    }
    const auto tuned = DeviceArray<float>::poisoned(stream, to, channels),
               general = DeviceArray<float>::poisoned(stream, to, channels);
    const Sampler sampler{source.view(), from.end, Interpolation::linear, static_cast<Border>(trial % 5), fill, 0,
                          trial == 5};
    std::vector<WarpTask> tasks(
        2, {{.dimensions = dimensions, .channels = channels, .sampler = sampler, .output = tuned.view(), .map = map}});
    tasks[1].output = general.view();
    tasks[1].bends = {Bend{}};  // Waves of no height, which only the general kernel takes.
    warp(stream, tasks);
    EXPECT_EQ(test::largestDifference(tuned.floats(), general.floats()), 0) << dimensions << "D, trial " << trial;
  }
}

TEST_P(WarpKernel, TheAffineKernelsEqualTheGeneralOneAtBordersAndBesideNodata) {
  expectTunedEqualsGeneral<std::uint8_t>(device(), ValueType::uint8, 2, 3);
  expectTunedEqualsGeneral<std::int16_t>(device(), ValueType::int16, 3, 1);
  expectTunedEqualsGeneral<float>(device(), ValueType::float32, 3, 1);
}

TEST_P(WarpKernel, GivesEachTaskOfALaunchItsOwnMapAndOperations) {
  Stream stream(device());
  const Box row{.end = {4, 1, 1}};
  const DeviceArray<float> source(stream, {1, 2, 3, 4}, row);
  const std::array outputs{DeviceArray<float>::poisoned(stream, row),
                           DeviceArray<float>::poisoned(stream, {.end = {2, 1, 1}})};
  std::vector<WarpTask> tasks(2, {{.sampler = {source.view(), row.end}}});
  tasks[0].output = outputs[0].view();
  tasks[0].ops = {{.factor = {10}}, {.shift = {1}, .high = 35}};
  tasks[1].output = outputs[1].view();
  tasks[1].map.shift = {1.5, 0, 0};
  tasks[1].ops = {{.pivot = {2}}};
  warp(stream, tasks);
  EXPECT_EQ(outputs[0].floats(), (std::vector<float>{11, 21, 31, 35}));
  EXPECT_EQ(outputs[1].floats(), (std::vector<float>{0.5, 1.5}));
}

}  // namespace
}  // namespace diptych::kernels

#include "kernels/labels/blobs.h"

#include "tests/kernels/arrays.h"

namespace diptych::kernels {
namespace {

using BlobKernel = test::OnEachDevice;
ON_EACH_DEVICE(BlobKernel);

/// Clears a blob by flooding it, and returns its box.
Box flood(const View& labels, Int3 seed) {
  const auto at = [&](Int3 cell) -> std::uint8_t& {
    return labels.as<std::uint8_t>()[labels.offset(cell[0], cell[1], cell[2])];
  };
  const int label = at(seed);
  Box box{seed, seed};
  for (std::vector<Int3> open{seed}; !open.empty();) {
    const Int3 cell = open.back();
    open.pop_back();
    if (!labels.box.contains(cell[0], cell[1], cell[2]) || at(cell) != label) continue;
    at(cell) = 0;
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = std::min(box.begin[axis], cell[axis]);
      box.end[axis] = std::max(box.end[axis], cell[axis] + 1);
      for (const int step : {-1, 1}) open.emplace_back(cell)[axis] += step;
    }
  }
  return box;
}

// With a third of the cells in each label, blobs are near to spanning the volume and as tangled as they get.
TEST_P(BlobKernel, FindsWhatFloodingFinds) {
  const Box box{.end = {70, 45, 30}};
  std::vector<std::uint8_t> values = test::randomValues<std::uint8_t>(box.cells(), 0, 3);
  Stream stream(device());
  const std::vector<Blob> blobs =
      findBlobs(stream, test::DeviceArray(stream, values, box, 1, {ValueType::uint8}).view(), 0);
  const View labels = View::dense(values.data(), box);
  std::size_t found = 0;
  for (int cell = 0; cell < box.cells(); ++cell) {
    if (values[cell] == 0) continue;
    ASSERT_LT(found, blobs.size());
    const Blob& blob = blobs[found++];
    ASSERT_EQ(blob.label, values[cell]);
    const Box expected = flood(labels, {cell % 70, cell / 70 % 45, cell / 3150});
    ASSERT_EQ(blob.box.begin, expected.begin);
    ASSERT_EQ(blob.box.end, expected.end);
  }
  EXPECT_EQ(found, blobs.size());
}

}  // namespace
}  // namespace diptych::kernels

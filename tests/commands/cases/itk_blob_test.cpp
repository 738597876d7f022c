#include <itkConnectedComponentImageFilter.h>

#include <random>
#include <set>

#include "core/engine/engine.h"
#include "core/engine/paging/reductions.h"
#include "core/run/plan.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

/// The label, then the first cell of the box on each axis, then the cell after its last.
using LabelledBox = std::array<std::int64_t, 7>;

std::multiset<LabelledBox> boxesByItk(const Volume& labels) {
  using Mask = itk::Image<std::uint32_t, 3>;
  const Mask::Pointer mask = Mask::New();
  Mask::SizeType size;
  std::ranges::copy(labels.size, size.begin());
  mask->SetRegions(size);
  mask->Allocate();

  std::multiset<LabelledBox> boxes;
  for (const std::int64_t label : std::set(labels.values.begin(), labels.values.end())) {
    if (label == 0) continue;
    std::ranges::transform(labels.values, mask->GetBufferPointer(), [&](double value) { return value == label; });
    const auto filter = itk::ConnectedComponentImageFilter<Mask, Mask>::New();
    filter->SetInput(mask);
    filter->Update();
    std::vector<LabelledBox> found(filter->GetObjectCount(), {label, labels.size[0], labels.size[1], labels.size[2]});
    const std::uint32_t* numbers = filter->GetOutput()->GetBufferPointer();
    for (std::int64_t cell = 0; cell < std::ssize(labels.values); ++cell) {
      for (int axis = 0; axis < 3 && numbers[cell] > 0; ++axis) {
        LabelledBox& box = found[numbers[cell] - 1];
        box[1 + axis] = std::min(box[1 + axis], mask->ComputeIndex(cell)[axis]);
        box[4 + axis] = std::max(box[4 + axis], mask->ComputeIndex(cell)[axis] + 1);
      }
    }
    boxes.insert(found.begin(), found.end());
  }
  return boxes;
}

void expectBlobsOfItk(const std::filesystem::path& path, const testing::Matcher<std::size_t>& count) {
  const std::multiset<LabelledBox> expected = boxesByItk(readVolume(path));
  EXPECT_THAT(expected.size(), count);
  for (const DeviceInfo& info : listDevices().devices) {
    Engine engine({info.device});
    const auto blobs = blobsOf(engine, makePlan(engine, openInputs(path, path), {}).inputLabels, 0, {});
    std::multiset<LabelledBox> boxes;
    for (const kernels::Blob& blob : *blobs) {
      LabelledBox box{static_cast<std::int64_t>(blob.label)};
      for (int axis = 0; axis < 3; ++axis) {
        box[1 + axis] = blob.box.begin[axis];
        box[4 + axis] = blob.box.begin[axis] + blob.box.size(axis);
      }
      boxes.insert(box);
    }
    EXPECT_TRUE(boxes == expected) << info.name;
  }
}

TEST(ItkBlobs, MatchPerClassInNoise) {
  const TemporaryFolder folder;
  Volume labels{{33, 20, 9}, 1, "short", {}, Values(5940)};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is meant to repeat.
  for (double& label : labels.values) label = random() % 3;
  writeVolume(folder / "labels.nii", labels);
  expectBlobsOfItk(folder / "labels.nii", testing::Gt(300));
}

TEST(ItkBlobs, MatchInARealCt) {
  SKIP_WITHOUT_REAL_FILES();
  expectBlobsOfItk(realFile("volumes/totalseg_example_seg.nii.gz"), 65);
}

}  // namespace
}  // namespace diptych::test

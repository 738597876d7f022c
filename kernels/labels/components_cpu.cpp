#include "kernels/labels/components_math.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {
namespace {

/// Room for `count` numbers, their total, and the levels of their prefix sum.
Buffer allocateForSums(Stream& stream, int count) {
  constexpr std::size_t mostLevels = 8;
  return stream.allocate((std::size_t{1} * count + count / (SumGroups::groupSize - 1) + 2 * mostLevels) * sizeof(int));
}

void sumBefore(Stream& stream, int* values, int count) {
  const int groups = (count - 1) / SumGroups::groupSize + 1;
  if (groups > 1) {
    forEachIndex(stream, groups, SumGroups{values, values + count, count, false});
    sumBefore(stream, values + count, groups);
  }
  forEachIndex(stream, groups, SumGroups{values, values + count, count, true});
}

/// Replaces each number by the sum of those before it, waits, and returns the total.
int accumulate(Stream& stream, int* values, int count) {
  stream.fill(values + count, 0, sizeof(int));
  sumBefore(stream, values, count + 1);
  return stream.receive(values + count, 1).front();
}

}  // namespace

// Memory is only asked for while the stream is idle, so that a failure frees nothing that a kernel still uses.
BlobMap::BlobMap(Stream& stream, const View& labels, const Box& box, BlobRule rule)
    : stream_(stream),
      runs_{LabelView(labels), WordGrid(box), rule},
      words_(stream.allocate(runs_.grid.count() * sizeof(Runs::Word))),
      before_(allocateForSums(stream, runs_.grid.count())) {
  runs_.words = reinterpret_cast<Runs::Word*>(words_.get());
  runs_.before = reinterpret_cast<int*>(before_.get());
  forEachIndex(stream, runs_.grid.count(), MarkRuns{runs_});
  const int runCount = accumulate(stream, runs_.before, runs_.grid.count());

  blobs_ = stream.allocate(runCount * sizeof(int));
  const Buffer numberMemory = allocateForSums(stream, runCount);
  int* numbers = reinterpret_cast<int*>(numberMemory.get());
  runs_.blobs = reinterpret_cast<int*>(blobs_.get());
  using enum NumberRuns::Stage;
  forEachIndex(stream, runCount, NumberRuns{start, runs_.blobs, numbers});
  forEachIndex(stream, runs_.grid.count(), JoinRuns{runs_});
  forEachIndex(stream, runCount, NumberRuns{findRoots, runs_.blobs, numbers});
  count_ = accumulate(stream, numbers, runCount);
  forEachIndex(stream, runCount, NumberRuns{takeNumbers, runs_.blobs, numbers});
  stream.wait();
}

std::vector<BlobFacts> BlobMap::facts() const {
  if (count_ == 0) return {};
  auto* facts = stream_.scratch<BlobFacts>(count_);
  stream_.fill(facts, 0, count_ * sizeof(BlobFacts));
  forEachIndex(stream_, static_cast<int>(runs_.grid.box.rows()), MeasureRows{runs_, facts});
  if (runs_.rule.ofBackground) forEachStrip(stream_, runs_.grid.box, MeasureSurroundings{runs_, facts});
  return stream_.receive(facts, count_);
}

void BlobMap::paint(const View& output, const std::vector<Label>& table, bool keepsOthers) const {
  forEachStrip(stream_, runs_.grid.box, PaintBlobs{runs_, LabelView(output), stream_.send(table), keepsOthers});
  stream_.wait();
}

}  // namespace diptych::kernels::detail

#include <algorithm>

#include "kernels/labels/blobs_math.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::kernels {

std::vector<Blob> findBlobs(Stream& stream, const View& labels, double background) {
  // Not scratch memory, which would go when the count is waited for.
  const Buffer memory = stream.allocate((labels.box.cells() + 1) * sizeof(int));
  int* counter = reinterpret_cast<int*>(memory.get());
  BlobCell cell{{}, labels, background, counter + 1, counter, nullptr};
  const auto run = [&](std::initializer_list<BlobCell::Stage> stages) {
    stream.fill(counter, 0, sizeof(int));
    for (const BlobCell::Stage stage : stages) {
      cell.stage = stage;
      forEachCell(stream, labels.box, cell);
    }
  };

  using enum BlobCell::Stage;
  run({start, join, count});
  const int found = stream.receive(counter, 1).front();
  cell.blobs = stream.scratch<Blob>(found);
  run({number, measure});
  std::vector<Blob> blobs = stream.receive(cell.blobs, found);
  for (Blob& blob : blobs) std::ranges::transform(blob.box.end, blob.box.end.begin(), std::negate{});
  std::ranges::sort(blobs, {}, &Blob::firstCell);
  return blobs;
}

}  // namespace diptych::kernels

#include <algorithm>

#include "core/engine/paging/slab_work.h"
#include "core/engine/passes/label_passes.h"
#include "core/io/storage/scratch.h"
#include "kernels/labels/watershed.h"

namespace diptych::detail {
namespace {

using kernels::detail::DistanceAxes;

/// The first slabs take as many axes as they hold whole lines of, and each further axis has slabs of its own.
void measureInSlabs(SlabWork& work, DistanceAxes axes) {
  const int lastAxis = work.image.size(zAxis) > 1 ? zAxis : yAxis;
  for (axes.first = 0; axes.first <= lastAxis; axes.first = axes.last + 1) {
    const std::vector<Region> slabs = work.slabsAlong(axes.first);
    axes.last = axes.first;
    while (axes.last < lastAxis && slabs.front().size(axes.last + 1) == work.image.size(axes.last + 1)) ++axes.last;
    axes.finishes = axes.last == lastAxis;
    const Job part = work.job.part(axes.first / (lastAxis + 1.), (axes.last + 1) / (lastAxis + 1.));
    for (std::size_t i = 0; i < slabs.size(); ++i) {
      const Tile input = axes.first == 0 ? work.input(slabs[i]) : work.kept(slabs[i]), output = work.roomFor(slabs[i]);
      work.compute([&](Stream& stream) { measureDistances(stream, input.firstView(), output.firstView(), axes); });
      work.keep(output);
      part.report((i + 1.) / slabs.size());
    }
  }
}

}  // namespace

PassPtr distancePass(const Chain& chain, Key key, const PassPtr& labels, const Description& output, Vec3 cellLengths,
                     bool toObjects) {
  // In the length of a cell along x, so that the squares on a grid of cubes are whole numbers.
  DistanceAxes axes{.unit = static_cast<float>(cellLengths.x), .toObjects = toObjects};
  for (int axis = 0; axis < 3; ++axis) axes.weights[axis] = std::pow(cellLengths[axis] / cellLengths.x, 2);
  return slabWorkPass(chain.engine(), key, output, labels, DistanceAxes::bytesPerCell,
                      [axes](SlabWork& work) { measureInSlabs(work, axes); });
}

PassPtr watershedPass(const Chain& chain, Key key, const PassPtr& blobs, const PassPtr& distances, Vec3 cellLengths,
                      double peaksApart) {
  using kernels::detail::Label;
  const std::size_t memoryBytes = chain.engine() != nullptr ? chain.engine()->state().options.memoryBytes : 0;
  const Description& output = blobs->description;
  const auto split = [=, whole = output.whole(), encoding = output.encoding](const WholeRasterJob& work) {
    // The three arrays share the budget of one file.
    const std::size_t arrayBytes = whole.cells() * sizeof(Label);
    const Bytes all = allocateScratch(3 * arrayBytes, memoryBytes);
    for (const std::size_t input : {0, 1}) {
      work.forEachPage(input, work.job.part(0.1 * input, 0.1 * input + 0.1), [&](const Tile& page) {
        copyCells(page.region, sizeof(Label), page.memory.get(), page.layout, all.get() + input * arrayBytes, whole);
      });
    }
    forEachImage(whole, [&](std::int64_t wavelength, std::int64_t frame) {
      std::byte* image = all.get() + whole.offsetOf({0, 0, 0, wavelength, frame}) * sizeof(Label);
      kernels::detail::splitBlobs({reinterpret_cast<const Label*>(image),
                                   reinterpret_cast<const float*>(image + arrayBytes),
                                   reinterpret_cast<Label*>(image + 2 * arrayBytes),
                                   static_cast<Label>(encoding.hasNodata ? encoding.nodata : 0),
                                   boxOf(whole).end,
                                   {cellLengths.x, cellLengths.y, cellLengths.z},
                                   peaksApart,
                                   [&] { throwIfStopped(work.job.stop); }});
      work.job.report(0.2 + 0.8 * (frame + 1) / whole.size(frameAxis));
    });
    work.result.write({Buffer(all, all.get() + 2 * arrayBytes), whole, whole, 1, encoding});
  };
  return wholeRasterPass(chain.engine(), key, output, {blobs, distances}, split);
}

}  // namespace diptych::detail

#include <numeric>

#include "core/engine/paging/slab_work.h"
#include "core/engine/passes/label_passes.h"
#include "kernels/labels/blobs_math.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

using kernels::detail::BlobFacts;
using kernels::detail::BlobMap;
using kernels::detail::BlobRule;
using kernels::detail::Label;

/// Joins the blobs of slabs that come in memory order. Until then each is a piece, with a number of its own.
class Seams {
 public:
  Seams(const Region& image, BlobRule rule, std::size_t memoryBytes)
      : width_(image.size(xAxis)),
        rule_(rule),
        slices_({.grid = {{width_, image.size(yAxis), 2}}, .encoding = {ValueType::uint32}}, memoryBytes),
        bothSlices_{.end = {width_, image.size(yAxis), 2, 1, 1}},
        depth_(image.size(zAxis)) {
    if (depth_ > 1) slices_.open();
  }

  /// Returns the numbers of the new pieces, from 1.
  std::vector<Label> addPieces(const std::vector<BlobFacts>& pieces) {
    if (pieces.size() + facts_.size() >= INT_MAX) throw usageError("there are more than 2^31 objects.");
    std::vector<Label> numbers(pieces.size());
    std::iota(numbers.begin(), numbers.end(), facts_.size() + 1);
    for (const Label number : numbers) parents_.push_back(static_cast<int>(number) - 1);
    facts_.insert(facts_.end(), pieces.begin(), pieces.end());
    return numbers;
  }

  /// Takes those numbers as a dense tile on the host.
  void joinToEarlier(const Tile& numbers) {
    const Region& slab = numbers.region;
    const std::int64_t top = slab.begin[yAxis], bottom = slab.end[yAxis], last = slab.end[zAxis] - 1;
    const std::int64_t diagonal = rule_.byCorners ? 1 : 0;
    const auto rowOf = [&](const Tile& tile, std::int64_t y) {
      return reinterpret_cast<const Label*>(tile.memory.get()) + (y - tile.region.begin[yAxis]) * width_;
    };
    if (top > 0) joinRows(rowOf(numbers, top), lastRow_.data());
    if (slab.begin[zAxis] > 0) {
      const Tile above = slices_.load(placeOf(top - diagonal, bottom + diagonal, slab.begin[zAxis] - 1));
      for (std::int64_t y = top; y < bottom; ++y) {
        for (std::int64_t other = y - diagonal; other <= y + diagonal; ++other) {
          if (other >= 0 && other < above.region.end[yAxis]) joinRows(rowOf(numbers, y), rowOf(above, other));
        }
      }
    }
    lastRow_.assign(rowOf(numbers, bottom - 1), rowOf(numbers, bottom));
    if (last + 1 == depth_) return;
    const Region place = placeOf(top, bottom, last);
    std::byte* lastSlice = numbers.memory.get() + (slab.cells() - place.cells()) * sizeof(Label);
    slices_.write({Buffer(numbers.memory, lastSlice), place, place, 1, numbers.encoding});
  }

  /// The label of each piece.
  std::vector<Label> finish(const ChooseLabels& choose) {
    std::vector<Label> labels(parents_.size());
    Label blobs = 0;
    for (int piece = 0; piece < std::ssize(parents_); ++piece) {
      const int root = forest().rootOf(piece);
      labels[piece] = root == piece ? blobs++ : labels[root];
      root == piece ? void(facts_[labels[piece]] = facts_[piece]) : facts_[labels[piece]].add(facts_[piece]);
    }
    facts_.resize(blobs);
    const std::vector<Label> chosen = choose ? choose(facts_) : std::vector<Label>{};
    for (Label& label : labels) label = choose ? chosen[label] : label + 1;
    return labels;
  }

 private:
  kernels::detail::Forest forest() { return {parents_.data()}; }

  /// Two slices take turns, since a slab may be only some rows of one.
  Region placeOf(std::int64_t top, std::int64_t bottom, std::int64_t z) const {
    return intersection(bothSlices_.with(yAxis, top, bottom).with(zAxis, z % 2, z % 2 + 1), bothSlices_);
  }

  void joinRows(const Label* own, const Label* other) {
    const std::int64_t diagonal = rule_.byCorners ? 1 : 0;
    std::pair<Label, Label> joined;
    for (std::int64_t x = 0; x < width_; ++x) {
      if (own[x] == 0) continue;
      for (std::int64_t at = std::max<std::int64_t>(x - diagonal, 0); at <= std::min(x + diagonal, width_ - 1); ++at) {
        if (other[at] == 0 || joined == std::pair{own[x], other[at]}) continue;
        joined = {own[x], other[at]};
        const int a = static_cast<int>(own[x]) - 1, b = static_cast<int>(other[at]) - 1;
        if (rule_.ofBackground || facts_[a].highest == facts_[b].highest) forest().join(a, b);
      }
    }
  }

  std::int64_t width_;
  BlobRule rule_;
  Store slices_;
  Region bothSlices_;
  std::int64_t depth_;
  std::vector<Label> lastRow_;
  std::vector<int> parents_;
  std::vector<BlobFacts> facts_;
};

/// With several slabs, each is labelled twice: to find the seams, and to be painted.
void labelBlobs(SlabWork& work, BlobRule rule, const ChooseLabels& choose) {
  using Table = std::function<std::vector<Label>(const BlobMap&)>;
  const auto paint = [&](const Region& slab, const Tile& output, bool isResult, const Table& table) {
    const int margin = rule.ofBackground ? 1 : 0;
    const Tile labels = work.input(intersection(slab.grown(margin, margin, margin), work.image));
    work.compute([&](Stream& stream) {
      const BlobMap blobs(stream, labels.firstView(), boxOf(slab), rule);
      blobs.paint(output.firstView(), table(blobs), isResult);
    });
    if (isResult) work.keep(output);
  };
  const std::vector<Region> slabs = work.slabsAlong(xAxis);
  if (slabs.size() == 1) {
    return paint(work.image, work.roomFor(work.image), true,
                 [&](const BlobMap& blobs) { return choose ? choose(blobs.facts()) : std::vector<Label>{}; });
  }

  Seams seams(work.image, rule, work.storeBytes());
  double done = 0;
  for (const Region& slab : slabs) {
    const Tile numbers = work.allocate(slab, {ValueType::uint32});
    paint(slab, numbers, false, [&](const BlobMap& blobs) { return seams.addPieces(blobs.facts()); });
    seams.joinToEarlier(work.onHost(numbers));
    work.job.report(done += 0.5 / slabs.size());
  }
  const std::vector<Label> labels = seams.finish(choose);
  auto next = labels.begin();
  for (const Region& slab : slabs) {
    paint(slab, work.roomFor(slab), true, [&](const BlobMap& blobs) {
      const auto first = std::exchange(next, next + blobs.count());
      return std::vector(first, next);
    });
    work.job.report(done += 0.5 / slabs.size());
  }
}

}  // namespace

PassPtr blobPass(const Chain& chain, Key key, const PassPtr& labels, const Description& output, BlobRule rule,
                 ChooseLabels choose) {
  return slabWorkPass(chain.engine(), key, output, labels, BlobMap::bytesPerCell,
                      [rule, choose = std::move(choose)](SlabWork& work) { labelBlobs(work, rule, choose); });
}

}  // namespace diptych::detail

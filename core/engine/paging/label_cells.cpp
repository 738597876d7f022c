#include "core/engine/paging/label_cells.h"

#include "core/engine/engine_state.h"
#include "core/engine/paging/evaluator.h"
#include "core/engine/paging/slabs.h"

namespace diptych::detail {
namespace {

/// Keeps the cells whose hash ends in enough zeros, and asks for one more whenever it is full.
class Sample {
 public:
  void offer(std::uint64_t hash, Vec3 cell) {
    constexpr std::size_t most = 12000;
    if ((hash & mask_) != 0) return;
    kept_.emplace_back(hash, cell);
    if (kept_.size() < most) return;
    mask_ = mask_ << 1 | 1;
    std::erase_if(kept_, [&](const auto& entry) { return (entry.first & mask_) != 0; });
  }

  std::vector<Vec3> cells() const {
    std::vector<Vec3> cells(kept_.size());
    std::ranges::transform(kept_, cells.begin(), [](const auto& entry) { return entry.second; });
    return cells;
  }

 private:
  std::uint64_t mask_ = 0;
  std::vector<std::pair<std::uint64_t, Vec3>> kept_;
};

/// The last step of SplitMix64.
std::uint64_t hashOf(std::uint64_t number) {
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
  number = (number ^ number >> 27) * 0x94D049BB133111EB;
  return number ^ number >> 31;
}

LabelCells findCells(Engine& engine, const PassPtr& labels, const Job& job) {
  std::map<double, Sample> samples;
  auto last = samples.end();
  std::uint64_t visited = 0;
  Evaluator evaluator(engine, Purpose::reduction, job.stop);
  forEachSlab(labels->whole().with(wavelengthAxis, 0, 1).with(frameAxis, 0, 1), [&](const Region& slab) {
    job.checkpoint();
    const Tile tile = evaluator.onHost(*labels, slab);
    const kernels::View view = tile.firstView();
    for (int z = view.box.begin[2]; z < view.box.end[2]; ++z) {
      for (int y = view.box.begin[1]; y < view.box.end[1]; ++y) {
        for (int x = 0; x < view.box.end[0]; ++x) {
          const double label = view.loadStored(view.offset(x, y, z));
          if (last == samples.end() || last->first != label) last = samples.try_emplace(label).first;
          last->second.offer(hashOf(++visited), {1. * x, 1. * y, 1. * z});
        }
      }
    }
  });
  LabelCells cells;
  for (const auto& [label, sample] : samples) cells[label] = sample.cells();
  return cells;
}

}  // namespace

std::shared_ptr<const LabelCells> labelCellsOf(Engine& engine, const PassPtr& labels, const Job& job) {
  return engine.state().memo.obtain(labels->key.with("label cells"), [&] { return findCells(engine, labels, job); });
}

}  // namespace diptych::detail

#include "core/engine/paging/paired_slabs.h"

#include <algorithm>

#include "core/engine/paging/slab_work.h"
#include "core/engine/paging/sweep.h"
#include "kernels/runtime/strip.h"

namespace diptych::detail {

void forEachPairedSlab(Engine& engine, std::vector<PassPtr> passes, int margin, const Job& job,
                       const std::function<void(const Region&, const Tiles&)>& use) {
  constexpr double mostCells = 1 << 22;
  Region whole = passes.front()->whole();
  double bytesPerCell = 0;
  std::vector<const Pass*> plain;
  for (PassPtr& pass : passes) {
    pass = withStores(engine, pass);
    plain.push_back(pass.get());
    for (const int axis : {wavelengthAxis, frameAxis})
      whole.end[axis] = std::max(whole.end[axis], pass->whole().end[axis]);
    bytesPerCell += pass->cellBytes() + workingBytes(engine.state(), *pass, pass->whole()) / pass->whole().cells();
  }
  const Job rest = makeWholeRasters(engine, plain, job);
  const EngineState& state = engine.state();
  const double cells = std::min(state.budget.pageBytes / bytesPerCell,
                                state.options.pageCells > 0 ? state.options.pageCells : mostCells);
  std::vector<Region> slabs;
  forEachImage(whole, [&](std::int64_t wavelength, std::int64_t frame) {
    const Region image = whole.with(wavelengthAxis, wavelength, wavelength + 1).with(frameAxis, frame, frame + 1);
    std::ranges::copy(slabsAlong(image, xAxis, std::llround(cells)), std::back_inserter(slabs));
  });

  Turnstile turnstile;
  sweep(engine, Purpose::reduction, slabs.size(), rest, [&](Evaluator& evaluator, std::size_t slab) {
    Tiles tiles;
    for (const Pass* pass : plain) {
      Region region = slabs[slab].grown(margin, margin, margin);
      for (const int axis : {wavelengthAxis, frameAxis}) {
        if (pass->whole().size(axis) == 1) region = region.with(axis, 0, 1);
      }
      tiles.push_back(evaluator.onHost(*pass, intersection(region, pass->whole())));
    }
    turnstile.pass(slab, evaluator.stop(), [&] { use(slabs[slab], tiles); });
  });
}

void readRow(const Tile& tile, std::int64_t y, std::int64_t z, int channel, std::span<double> values) {
  const kernels::View view = tile.firstView();
  kernels::detail::decodeChannel(view, view.offset(0, static_cast<int>(y), static_cast<int>(z)) + channel,
                                 static_cast<int>(values.size()), values.data());
  if (!view.codec.isScaled) return;
  // As the steps see them.
  for (double& value : values) value = static_cast<float>(value * view.codec.scale + view.codec.offset);
}

}  // namespace diptych::detail

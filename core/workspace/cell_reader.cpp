#include "core/workspace/cell_reader.h"

#include <algorithm>
#include <cmath>

#include "core/engine/paging/evaluator.h"
#include "core/engine/passes/mix_pass.h"
#include "core/engine/passes/whole_raster.h"
#include "core/run/plan.h"
#include "core/view/final_patches.h"
#include "core/view/sides.h"

namespace diptych::detail {

const double* Cells::at(Index cell) const {
  cell[wavelengthAxis] = region.begin[wavelengthAxis];
  cell[frameAxis] = region.begin[frameAxis];
  return &values[region.offsetOf(cell) * channels];
}

CellReader::CellReader(Engine& engine, const Inputs& inputs, const Recipe& recipe, Side side, Job job,
                       std::string layer)
    : engine_(engine), inputs_(inputs), recipe_(recipe), side_(side), job_(std::move(job)), layer_(std::move(layer)) {
  job_.progress = {};
  // Where a step puts its result may depend on the values, so an outline will not do.
  data = fetch({.side = side})->full;
  if (!kernels::Codec(data.encoding).isWide()) return;

  const Plan plan =
      planShowing(&engine, inputs, recipe, layer_.empty() ? std::vector<std::string>{} : std::vector{layer_}, job_);
  const PassPtr values = !layer_.empty()        ? plan.shown.at(layer_)->image
                         : side == Side::before ? plan.input
                                                : plan.image;
  if (!holdsWideValues(*values)) return;
  makeWholeRasters(engine, {values.get()}, job_);
  wide_ = values;
}

Cells CellReader::read(const Region& part, int depth) const {
  if (wide_) return readWide(part);
  const int across = depth == 0 ? 1 : 0, down = depth == 2 ? 1 : 2;
  const Grid grid = data.cropped(part).grid;
  const Viewport twoPixelsPerCell{worldCentre(grid), grid.indexToWorld.axes[across] * 0.5,
                                  grid.indexToWorld.axes[down] * 0.5, static_cast<int>(2 * part.size(across)),
                                  static_cast<int>(2 * part.size(down))};
  const auto patch = fetch({side_, Layer::values, twoPixelsPerCell, part.begin[frameAxis], part.begin[wavelengthAxis]});
  return {patch->region, patch->description.channels, {patch->values.begin(), patch->values.end()}};
}

std::shared_ptr<const Patch> CellReader::fetch(ViewRequest request) const {
  request.name = layer_;
  return finalPatches(engine_, inputs_, recipe_, {request}, job_).front();
}

Cells CellReader::readWide(const Region& part) const {
  job_.checkpoint();
  const Tile tile = Evaluator(engine_, Purpose::reduction, job_.stop).onHost(*wide_, part);
  const Encoding& encoding = tile.encoding;
  Cells cells{part, tile.channels, std::vector<double>(part.cells() * tile.channels)};
  withType(encoding.type, [&]<class T>(T) {
    const auto* stored = reinterpret_cast<const T*>(tile.memory.get());
    std::transform(stored, stored + cells.values.size(), cells.values.begin(),
                   [&](double value) { return encoding.hasNodata && value == encoding.nodata ? NAN : value; });
  });
  return cells;
}

}  // namespace diptych::detail

#include "core/engine/passes/fused_pass.h"

#include <algorithm>

#include "kernels/warp/border.h"

namespace diptych {
namespace {

using kernels::WarpOutput;
using kernels::WarpTask;

struct CellRange {
  std::int64_t first, last;
};

/// The cells within `radius` of positions between two bounds, allowing for the kernel's floats.
CellRange cellsNear(double low, double high, double radius) {
  constexpr double farthest = 1 << 30;
  const double margin = radius + 0.01 + 1e-5 * (high - low);
  return {static_cast<std::int64_t>(std::clamp(std::ceil(low - margin), -farthest, farthest)),
          static_cast<std::int64_t>(std::clamp(std::floor(high + margin), -farthest, farthest))};
}

/// The cells of an axis that stand for a range which may run past its ends. Never empty.
CellRange throughBorder(CellRange range, std::int64_t size, Border border) {
  const auto held = [&](std::int64_t index) { return std::clamp<std::int64_t>(index, 0, size - 1); };
  if (border == Border::constant || border == Border::nearest || size == 1)
    return {held(range.first), held(range.last)};
  if (range.last - range.first >= 2 * size) return {0, size - 1};

  // The extremes lie at the range's ends or beside a fold.
  const std::int64_t period = border == Border::mirror ? size - 1 : size;
  CellRange result{size, 0};
  for (std::int64_t fold = (range.first / period - 1) * period; fold <= range.last + period; fold += period) {
    for (const std::int64_t index : {fold - 1, fold}) {
      const std::int64_t cell = kernels::beyondBorder(std::clamp(index, range.first, range.last), size, border);
      result = {std::min(result.first, cell), std::max(result.last, cell)};
    }
  }
  return result;
}

Region regionNear(const Bounds& bounds, double radius, const Grid& grid, Border border, Region region) {
  for (int axis = 0; axis < 3; ++axis) {
    const CellRange cells =
        throughBorder(cellsNear(bounds.low[axis], bounds.high[axis], radius), grid.size[axis], border);
    region = region.with(axis, cells.first, cells.last + 1);
  }
  return region;
}

double radiusOf(const Fusion& fusion) {
  if (fusion.produces == WarpOutput::votedLabels) return 1;
  if (fusion.produces == WarpOutput::nearestLabels) return 0.5;
  const Interpolation interpolation = fusion.sampler.interpolation;
  return interpolation == Interpolation::cubic ? 2 : interpolation == Interpolation::linear ? 1 : 0.5;
}

kernels::Int3 sizeOf(const Grid& grid) {
  return {static_cast<int>(grid.size[0]), static_cast<int>(grid.size[1]), static_cast<int>(grid.size[2])};
}

/// Appends the bends' fields to a pass's inputs, and returns what each of those needs.
decltype(Pass::needs) addFields(Pass& pass, const std::shared_ptr<const Fusion>& fusion) {
  std::vector<std::size_t> bendOfInput(pass.inputs.size());
  for (std::size_t i = 0; i < fusion->map.bends().size(); ++i) {
    if (const PassPtr& field = fusion->map.bends()[i].field) {
      pass.inputs.push_back(field);
      bendOfInput.push_back(i);
    }
  }
  return [fusion, bendOfInput](std::size_t input, const Region& region) {
    const BendStage& stage = fusion->map.bends()[bendOfInput[input]];
    const Bounds nodes = fusion->map.boundsBefore(bendOfInput[input], region).mapped(stage.toLocal);
    return regionNear(nodes, 1.5, stage.field->description.grid, Border::nearest, {});
  };
}

/// A task with all but its views, channels and operations.
WarpTask taskFor(const Fusion& fusion, int dimensions, Tiles::const_iterator field) {
  WarpTask task;
  task.produces = fusion.produces;
  task.dimensions = dimensions;
  task.sampler = fusion.sampler;
  task.map = toIndexMap(fusion.map.first());
  for (const BendStage& stage : fusion.map.bends()) {
    kernels::Bend& bend = task.bends.emplace_back(stage.bend);
    bend.toLocal = toIndexMap(stage.toLocal);
    bend.then = toIndexMap(stage.then);
    if (!stage.field) continue;
    bend.field = field++->firstView();
    bend.fieldSize = sizeOf(stage.field->description.grid);
  }
  return task;
}

/// A map that leaves a single slice needs its third coordinate even if both grids are flat.
int dimensionsOf(const Grid& input, const Grid& output, const CellMap& map) {
  const Bounds bounds = map.sourceBounds({.end = {output.size[0], output.size[1], output.size[2], 1, 1}});
  const bool inPlane = bounds.low.z == 0 && bounds.high.z == 0 && map.first().origin.z == 0;
  return input.size[2] == 1 && output.size[2] == 1 && inPlane ? 2 : 3;
}

}  // namespace

PassPtr fusedPass(Key key, const PassPtr& input, const Description& output, Fusion given) {
  const Grid& grid = input->description.grid;
  given.sampler.size = sizeOf(grid);
  const auto fusion = std::make_shared<const Fusion>(std::move(given));
  const bool values = fusion->produces == WarpOutput::values;
  Pass pass{.key = key, .description = output, .encoding = values ? Encoding{} : output.encoding, .inputs = {input}};
  pass.effortPerCell = 4. * output.channels + 40. * fusion->map.bends().size();
  pass.needs = [fusion, input, fields = addFields(pass, fusion)](std::size_t which, const Region& region) {
    if (which > 0) return fields(which, region);
    return regionNear(fusion->map.sourceBounds(region), radiusOf(*fusion), input->description.grid,
                      fusion->sampler.border, region);
  };

  pass.addTasks = [fusion, values, dimensions = dimensionsOf(grid, output.grid, fusion->map),
                   wavelengths = output.wavelengths](const Tiles& inputs, const Tile& tile,
                                                     std::vector<WarpTask>& tasks) {
    const WarpTask common = taskFor(*fusion, dimensions, inputs.begin() + 1);
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      for (int channel = 0; channel < tile.channels; channel += tasks.back().channels) {
        WarpTask& task = tasks.emplace_back(common);
        task.sampler.source = inputs.front().view(wavelength, frame);
        task.output = tile.view(wavelength, frame);
        task.layer = frame * wavelengths + wavelength;
        task.firstChannel = channel;
        const bool alone = fusion->apart || !fusion->fills.empty();
        task.channels = !values ? tile.channels : alone ? 1 : kernels::channelsPerTask(tile.channels - channel);
        if (!fusion->fills.empty()) task.sampler.fill = fusion->fills[channel];
        for (const PointOpFor& op : fusion->ops) task.ops.push_back(op(channel));
      }
    });
  };
  return std::make_shared<Pass>(std::move(pass));
}

PassPtr displacementPass(Key key, const Grid& input, const Grid& output, const CellMap& map) {
  const int dimensions = dimensionsOf(input, output, map);
  const auto fusion = std::make_shared<const Fusion>(Fusion{map, WarpOutput::displacements});
  Pass pass{.key = key};
  pass.description = {.kind = Kind::volume, .grid = output, .channels = dimensions, .quantity = "displacement"};
  pass.needs = addFields(pass, fusion);
  pass.addTasks = [fusion, dimensions, from = input.indexToWorld, to = output.indexToWorld](
                      const Tiles& fields, const Tile& tile, std::vector<WarpTask>& tasks) {
    WarpTask& task = tasks.emplace_back(taskFor(*fusion, dimensions, fields.begin()));
    task.output = tile.firstView();
    task.toWorld = {toIndexMap(from), toIndexMap(to)};
  };
  return std::make_shared<Pass>(std::move(pass));
}

bool reachesOutside(const Fusion& fusion, const Grid& input, const Region& output) {
  if (fusion.sampler.border != Border::constant) return false;
  const Bounds bounds = fusion.map.sourceBounds(output);
  const bool wholeEdgeCell = fusion.sampler.holdsEdge || radiusOf(fusion) < 1;
  const double slack = wholeEdgeCell ? 0.499 : 1 - radiusOf(fusion);
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.low[axis] < -slack || bounds.high[axis] > input.size[axis] - 1 + slack) return true;
  }
  return false;
}

}  // namespace diptych

#include "core/steps/geometry/region_crop.h"

#include <algorithm>

namespace diptych {
namespace {

Vec3 exactlyPerAxis(const StepContext& step, const std::string& name, double rest) {
  const int dimensions = step.input.dimensions();
  if (const auto count = std::ssize(step.arguments.numbers(name)); count != dimensions) {
    refuse(name + " needs " + toText(dimensions) + " numbers for this input, not " + toText(count) + ".");
  }
  return step.arguments.perAxis(name, dimensions, rest);
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  if (given.has("end") == given.has("shape")) refuse("give the region either an end or a shape.");
  const Vec3 size = exactlyPerAxis(step, "size", 1), whole = sizeOf(step.input.grid);
  CellBox region{exactlyPerAxis(step, "start", 0)};
  region.size = given.has("end") ? exactlyPerAxis(step, "end", 1) - region.start : exactlyPerAxis(step, "shape", 1);

  const bool bounded = given.flag("bounded");
  const std::string input = "the input of " + toText(whole, step.input.dimensions()) + " cells";
  for (int axis = 0; axis < 3; ++axis) {
    if (region.size[axis] < 0) refuse("the region's end is before its start.");
    if (!bounded) continue;
    if (region.start[axis] < 0 || region.start[axis] + region.size[axis] > whole[axis]) {
      refuse("the region reaches outside " + input + "; allow that with bounded=false.");
    }
    if (size[axis] > whole[axis]) refuse("the crop is larger than " + input + "; allow that with bounded=false.");
  }
  step.outcome.overlays.push_back(boxOverlay(step.input.grid, region, "region"));
  addCropAround(step, region, size, bounded, step.random());
}

Parameter cornerParameter(std::string name, std::string help, Role role, double least) {
  Parameter parameter = sizeParameter(std::move(help), role);
  parameter.name = std::move(name);
  parameter.limits.low = least;
  parameter.advanced = role == Role::none;
  return parameter;
}

Values aroundTheMiddle(const Description& input) {
  return {{"size", sizeShare(input, 0.5).at("size")},
          {"start", sizeShare(input, 0.3).at("size")},
          {"shape", sizeShare(input, 0.2).at("size")}};
}

}  // namespace

void addCropAround(StepContext& step, const CellBox& region, Vec3 size, bool bounded, Random random) {
  CellBox crop{.size = size};
  for (int axis = 0; axis < 3; ++axis) {
    const double room = step.input.grid.size[axis] - size[axis];
    auto [first, last] = std::minmax({region.start[axis], region.start[axis] + region.size[axis] - size[axis]});
    if (bounded) {
      first = room < 0 ? std::ceil(room / 2) + 0. : std::max(first, 0.);
      last = room < 0 ? first : std::min(last, room);
    }
    crop.start[axis] = random.whole(first, last);
  }
  addCrop(step, crop);
  step.recordAs({cropStepFor(crop, step.input.dimensions())});
}

StepType roiCropStep() {
  constexpr double farthest = -(1 << 28);
  return {.name = "roi-crop",
          .title = "Crop around a region",
          .family = "geometry",
          .help = "A crop at a random place that contains a region, or lies within it",
          .kinds = movableKinds(),
          .parameters = {sizeParameter("The size of the result"),
                         cornerParameter("start", "The region's first cell", Role::boxStart, farthest),
                         cornerParameter("shape", "The region's size", Role::boxSize, 0),
                         cornerParameter("end", "In place of a shape: the cell after the region's last", Role::none,
                                         farthest),
                         flagOf("bounded", "Keeps the crop within the input", true)},
          .telling = aroundTheMiddle,
          .build = build};
}

}  // namespace diptych

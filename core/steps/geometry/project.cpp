#include <numeric>

#include "core/data/intent.h"
#include "core/engine/passes/combining_pass.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/geometry/geometry.h"
#include "core/steps/neighbourhood.h"
#include "kernels/intensity/strips.h"

namespace diptych {
namespace {

using kernels::detail::Project;

/// The one cell along the axis is as long as all were, and lies in their middle.
Description projectionOf(Description data, int axis, Project::Mode mode) {
  if (axis == frameAxis) {
    const std::vector<Vec3> shifts = detail::arrayShiftsOf(data);
    data.frames = 1;
    if (!shifts.empty()) detail::setArrayShifts(data, {shifts.front()});
    for (std::vector<double>* list : {&data.frameSeconds, &data.frameZMillimetres}) {
      if (!list->empty()) *list = {std::accumulate(list->begin(), list->end(), 0.) / list->size()};
    }
  } else {
    std::array<std::int64_t, 3> factors{1, 1, 1};
    factors[axis] = data.grid.size[axis];
    data.grid = data.grid.coarsened(factors);
  }
  data.encoding = withoutScale(data.encoding);
  data.metadata.erase(detail::intentKey);
  const bool staysInRange = mode != Project::Mode::sum && (mode != Project::Mode::mean || data.hasAlpha);
  if (staysInRange) return data;
  if (mode == Project::Mode::sum) data.display.range.reset();
  data.encoding =
      retyped(data.encoding, kernels::Codec(data.encoding).isWide() ? ValueType::float64 : ValueType::float32);
  if (data.encoding.hasNodata) data.encoding.nodata = std::numeric_limits<float>::lowest();
  return data;
}

PassPtr projected(const PassPtr& values, int axis, Project::Mode mode) {
  const std::int64_t count = values->whole().size(axis);
  Pass pass{.description = projectionOf(values->description, axis, mode), .effortPerCell = 2. * count};
  pass.encoding = detail::losslessEncoding(pass.description);
  pass.needs = [=](std::size_t, const Region& region) { return region.with(axis, 0, count); };
  pass.run = [=](Stream& stream, const Tiles& inputs, const Tile& tile) {
    const Tile& input = inputs.front();
    std::int64_t pitch = input.channels;
    for (int faster = 0; faster < axis; ++faster) pitch *= input.layout.size(faster);
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const kernels::View to = tile.view(wavelength, frame);
      forEachStrip(stream, to.box, Project{input.view(wavelength, frame), to, pitch, count, mode});
    });
  };
  return withInput(values, values->key.with("projected", axis, mode), std::move(pass));
}

void build(StepContext& step) {
  const Description& input = step.input;
  const std::string& name = step.arguments.text("axis");
  const int axis = name == "frames" ? frameAxis : name.front() - 'x';
  const auto mode = step.arguments.choice<Project::Mode>("mode");
  detail::warnOfDirections(step);
  if (input.kind == Kind::labels && (mode == Project::Mode::mean || mode == Project::Mode::sum))
    refuse("labels have no " + step.arguments.text("mode") + "; use max or min, or put a formula before it.");
  if (input.hasAlpha && mode == Project::Mode::sum) refuse("opacity has no sum; put channels before it.");
  if (input.whole().size(axis) == 1) step.warn("the input has one cell along " + name + ", so nothing changes.");

  const PassPtr labels = step.labels();
  step.chain.continueFrom(projected(step.chain.image(), axis, mode),
                          labels ? projected(labels, axis, Project::Mode::max) : nullptr);
  if (axis >= zAxis || input.dimensions() == 2) return;

  // The two axes that are left become x and y, so that later steps and files see a plane.
  const std::array<int, 3> from{axis == xAxis ? yAxis : xAxis, zAxis, axis};
  const Grid flat = step.chain.description().grid;
  Grid plane = flat;
  Affine toFlat = Affine::scaling({0, 0, 0});
  for (int to = 0; to < 3; ++to) {
    toFlat.axes[to][from[to]] = 1;
    plane.size[to] = flat.size[from[to]];
  }
  plane.indexToWorld = flat.indexToWorld * toFlat;
  step.chain.move(toFlat, plane);
}

}  // namespace

StepType projectStep() {
  Parameter axis = choiceOf("axis", "One of the grid's own, or the frames, which it is by default for 2D data",
                            {"z", "x", "y", "frames"});
  axis.adapt = [](Parameter& parameter, const Description& input) {
    if (input.dimensions() == 2) parameter.initial = "frames";
  };
  return {
      .name = "project",
      .title = "Project",
      .family = "geometry",
      .help = "The maximum, minimum, mean or sum along an axis or over the frames",
      .kinds = movableKinds(),
      .parameters = {axis, choiceOf("mode", "What is taken of the values on each line", {"max", "min", "mean", "sum"})},
      .build = build};
}

}  // namespace diptych

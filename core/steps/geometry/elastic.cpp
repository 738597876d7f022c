#include <algorithm>

#include "core/engine/passes/filter_pass.h"
#include "core/steps/geometry/geometry.h"
#include "kernels/intensity/cells.h"
#include "kernels/runtime/for_each_cell.h"

// The field is a quadratic B-spline over a lattice with nodes one sigma apart. The spline smooths with a variance of
// 1/4 node^2, so the nodes are white noise blurred with the remaining 3/4.
namespace diptych {
namespace {

const double nodeSigma = std::sqrt(0.75);
/// The variance that is left of unit white noise after blurring along one axis with a sigma of one node.
const double variancePerAxis = 1 / (2 * std::sqrt(std::numbers::pi));
/// Displacements are held to this many times their RMS, so that a page's source has a bound. Two in a billion are.
constexpr double farthestInRms = 6;

/// Per axis, in cells. Both are 0 on an axis of one cell.
struct Scales {
  Vec3 sigma, strength;
  int axes = 0;
};

Scales scalesOf(const StepContext& step) {
  const Arguments& given = step.arguments;
  const Grid& grid = step.input.grid;
  const bool inCells = given.has("alpha");
  if (inCells && given.isGiven("strength")) refuse("give strength or alpha, not both.");
  Scales scales{.axes = static_cast<int>(std::ranges::count_if(grid.size, [](auto size) { return size > 1; }))};
  const double sigma = given.number("sigma");
  const double finest = inCells ? 1 : finestCellLength(step.input);
  if (sigma < finest / 2) refuse("sigma must be at least half a cell, which is " + toText(finest / 2, 3) + ".");
  const double strength =
      inCells ? given.number("alpha") / std::sqrt(3) * std::pow(variancePerAxis / sigma, scales.axes / 2.)
              : given.number("strength");
  const Vec3 cell = inCells ? Vec3{1, 1, 1} : cellLengths(grid);
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.size[axis] == 1) continue;
    scales.sigma[axis] = sigma / cell[axis];
    scales.strength[axis] = strength / cell[axis];
  }
  return scales;
}

/// Node numbers count from the centre, so that a change of sigma stretches the field rather than drawing another.
PassPtr latticePass(Key key, const kernels::Int3& centre) {
  Description lattice{.kind = Kind::volume, .channels = 4};
  for (int axis = 0; axis < 3; ++axis) lattice.grid.size[axis] = 2L * centre[axis] + 1;
  Pass noise{.key = key.with(centre), .description = lattice};
  noise.run = [key, centre](Stream& stream, const Tiles&, const Tile& output) {
    kernels::forEachCell(stream, boxOf(output.region), kernels::WhiteNoise{output.firstView(), centre, key.value()});
  };
  return withInput(std::make_shared<Pass>(noise), noise.key.with("blurred"),
                   blurPass(lattice, {nodeSigma, nodeSigma, nodeSigma}));
}

/// Whether the Jacobian's determinant is negative midway between any nodes, where the spline's slope is just their
/// difference. Only the middle of a very large lattice is looked at.
bool folds(StepContext& step, const BendStage& stage) {
  const Grid& grid = step.input.grid;
  const Bounds under = Bounds::of(Description{.grid = grid}.whole()).mapped(stage.toLocal);
  const double reach = grid.size[2] > 1 ? 16 : 96;
  Region nodes;
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = (under.low[axis] + under.high[axis]) / 2;
    nodes = nodes.with(axis, std::round(std::max(under.low[axis], middle - reach)),
                       std::round(std::min(under.high[axis], middle + reach)) + 1);
  }
  const Tile tile = step.read(stage.field, nodes);
  const kernels::View field = tile.firstView();
  const kernels::Box& box = field.box;
  const auto determinantAt = [&](int x, int y, int z) {
    Affine jacobian;
    for (int corner = 0; corner < 8; ++corner) {
      const float* node = field.as<float>() + field.offset(box.hold(0, x + corner % 2), box.hold(1, y + corner / 2 % 2),
                                                           box.hold(2, z + corner / 4));
      for (int along = 0; along < 3; ++along) {
        const double weight = (corner >> along & 1 ? 0.25 : -0.25) * stage.toLocal.axes[along][along];
        for (int k = 0; k < 3; ++k) jacobian.axes[along][k] += weight * node[k] * stage.bend.fieldToCells[k][k];
      }
    }
    return jacobian.determinant();
  };
  for (int z = box.begin[2]; z < std::max(box.end[2] - 1, box.begin[2] + 1); ++z) {
    for (int y = box.begin[1]; y < std::max(box.end[1] - 1, box.begin[1] + 1); ++y) {
      for (int x = box.begin[0]; x < std::max(box.end[0] - 1, box.begin[0] + 1); ++x) {
        if (determinantAt(x, y, z) < 0) return true;
      }
    }
  }
  return false;
}

void build(StepContext& step) {
  const Grid& grid = step.input.grid;
  const Scales scales = scalesOf(step);
  const double rms = std::pow(variancePerAxis, scales.axes / 2.);
  BendStage stage{
      .bend = {.kind = kernels::Bend::Kind::smoothField, .fieldLimit = static_cast<float>(farthestInRms * rms)}};
  kernels::Int3 centre{};
  double steepness = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.size[axis] == 1) continue;
    // Wide enough for the corners that a later rotation brings in, and for the blur's radius.
    centre[axis] = static_cast<int>(std::min(0.9 * grid.size[axis] / scales.sigma[axis], 2e8)) + 6;
    stage.toLocal.axes[axis][axis] = 1 / scales.sigma[axis];
    stage.toLocal.origin[axis] = centre[axis] - grid.centreIndex()[axis] / scales.sigma[axis];
    stage.bend.fieldToCells[axis][axis] = scales.strength[axis] / rms;
    steepness = scales.strength[axis] / scales.sigma[axis];
  }
  stage.field = latticePass(step.random().key(), centre);
  stage.reach = [most = scales.strength * farthestInRms](const Bounds& bounds) { return bounds.grown(most); };

  constexpr double neverFoldsBelow = 0.2;
  if (steepness > neverFoldsBelow && step.measures() && folds(step, stage)) {
    step.warn("the map folds over itself; keep strength below a fifth of sigma to avoid that.");
  }
  step.chain.bend(std::move(stage));
}

Adapt shareOfExtent(double initial, double most) {
  return [=](Parameter& parameter, const Description& input) {
    const bool isSigma = parameter.name == "sigma";
    const double least = isSigma ? finestCellLength(input) : 0;
    parameter.measureOn(input.grid);
    parameter.initial = toText(std::max(initial * extentOf(input), least), 2);
    parameter.slider = {tidy(least), tidy(2 * least + most * extentOf(input))};
  };
}

}  // namespace

StepType elasticStep() {
  return {.name = "elastic",
          .title = "Elastic",
          .family = "geometry",
          .help = "A smooth random deformation",
          .kinds = movableKinds(),
          .parameters = {{.name = "sigma",
                          .help = "How smooth the field is; by default a sixteenth of the longest side",
                          .limits = {0, 1e9},
                          .logarithmic = true,
                          .adapt = shareOfExtent(1. / 16, 0.3)},
                         {.name = "strength",
                          .help = "The RMS displacement along each axis; by default a hundredth of the longest side",
                          .limits = {0, 1e7},
                          .adapt = shareOfExtent(0.01, 0.05)},
                         {.name = "alpha",
                          .help = "In place of strength, as batchgenerators has it; sigma is then in cells too",
                          .slider = {0, 1000},
                          .limits = {0, 1e7},
                          .advanced = true}},
          .skippable = true,
          .build = build};
}

}  // namespace diptych

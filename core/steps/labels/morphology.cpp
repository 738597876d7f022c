#include "kernels/labels/morphology.h"

#include <algorithm>
#include <bit>

#include "core/engine/passes/combining_pass.h"
#include "core/engine/passes/label_passes.h"
#include "core/steps/geometry/geometry.h"
#include "core/steps/labels/labels.h"
#include "core/steps/neighbourhood.h"
#include "kernels/labels/strips.h"

namespace diptych {
namespace {

using kernels::detail::Ball;
using kernels::detail::BlobFacts;
using kernels::detail::Label;
using kernels::detail::LabelView;

enum class Operation { erode, dilate, open, close, fillHoles };

/// For each stage in turn, whether it dilates.
std::vector<bool> stagesOf(Operation operation) {
  if (operation == Operation::open || operation == Operation::close)
    return {operation == Operation::close, operation == Operation::open};
  return {operation == Operation::dilate};
}

void morphValues(StepContext& step, const Ball& ball, Operation operation) {
  constexpr int farthestRow = 20000;
  detail::warnOfDirections(step);
  const double rows = (2. * ball.reach[1] + 1) * (2. * ball.reach[2] + 1);
  if (rows > detail::mostNeighbours || ball.reach[0] > farthestRow) {
    refuse("a ball of " +
           toText({1. * ball.reach[0], 1. * ball.reach[1], 1. * ball.reach[2]}, step.input.dimensions()) +
           " cells is too large for values; lower the radius, or resample the data first.");
  }
  const double planes = std::bit_width(2U * ball.reach[0] + 1);
  for (const bool dilates : stagesOf(operation)) {
    step.chain.append(detail::channelFilterPass(
        step.input, ball.reach, planes * sizeof(int), rows,
        [=](Stream& stream, const kernels::detail::Channel& cells) { filterExtreme(stream, cells, ball, dilates); }));
  }
}

PassPtr morphed(Key key, const PassPtr& labels, const Description& output, const Ball& ball, Operation operation) {
  PassPtr result = labels;
  for (const bool dilates : stagesOf(operation)) {
    Pass pass = detail::labelPass(output, [=](Stream& stream, const kernels::View& from, const kernels::View& to) {
      morphLabels(stream, from, to, ball, dilates);
    });
    const auto& [x, y, z] = ball.reach;
    pass.needs = around(x, y, z);
    const int planesPerAxis = dilates ? 2 : output.encoding.hasNodata ? 3 : 1;
    pass.scratchBytesPerInputCell = sizeof(Label) * (1. + planesPerAxis * (output.dimensions() - 1));
    pass.effortPerCell = 2. * (x + y + z);
    result = withInput(result, key.with(dilates), std::move(pass));
  }
  if (operation != Operation::close) return result;

  // Labels that have grown up to each other would erode each other's own cells.
  Pass closed = detail::combiningPass(
      {labels, result}, output, [](Stream& stream, std::span<const kernels::View> views, const kernels::View& to) {
        forEachStrip(stream, to.box,
                     kernels::detail::FillBackground{LabelView(views[0]), LabelView(views[1]), LabelView(to)});
      });
  closed.key = key.with("closed");
  closed.encoding = output.encoding;
  return std::make_shared<Pass>(std::move(closed));
}

std::vector<Label> labelsAround(const std::vector<BlobFacts>& holes) {
  std::vector<Label> labels(holes.size());
  std::ranges::transform(holes, labels.begin(),
                         [](const BlobFacts& hole) { return hole.hasOneLabel() ? hole.highest : 0; });
  return labels;
}

void build(StepContext& step) {
  const auto operation = step.arguments.choice<Operation>("operation");
  if (operation == Operation::fillHoles) {
    if (step.input.kind != Kind::labels) {
      throw usageError("fill-holes takes labels.",
                       {"Put threshold before it, or open a mask with --kind labels.", Remedy::Setting::kind});
    }
    return detail::addForEachChannel(step, step.input, [&](Key key, const PassPtr& labels, const Description& output) {
      return detail::blobPass(step.chain, key, labels, output, {.ofBackground = true}, labelsAround);
    });
  }
  const double radius = step.arguments.number("radius");
  const Ball ball = detail::ballOf(step, radius, sizeOf(step.input.grid) - Vec3{1, 1, 1});
  if (radius > 0 && ball.limit < 1) {
    step.warn("the radius is less than a cell of " + toText(finestCellLength(step.input), 4) + " " +
              step.input.grid.lengthUnit() + ", so nothing changes.");
  }
  if (step.input.kind != Kind::labels)
    return detail::withoutClearColours(step, [&] { morphValues(step, ball, operation); });
  detail::addForEachChannel(step, step.input, [&](Key key, const PassPtr& labels, const Description& output) {
    return morphed(key, labels, output, ball, operation);
  });
}

}  // namespace

StepType morphologyStep() {
  Parameter operation = choiceOf("operation", "Opening erodes and then dilates, and closing does the reverse",
                                 {"erode", "dilate", "open", "close", "fill-holes"});
  return {.name = "morphology",
          .title = "Morphology",
          .family = "labels",
          .help = "Erodes, dilates, opens or closes labels or values by a ball, or fills the holes in labels",
          .kinds = movableKinds(),
          .parameters = {operation,
                         {.name = "radius",
                          .help = "Of the ball; by default one cell",
                          .limits = {0, Parameter::unlimited},
                          .adapt = detail::cellsOfLength(1, 15)}},
          .skippable = true,
          .telling =
              [](const Description& input) {
                return Values{{"operation", "dilate"}, {"radius", toText(3 * finestCellLength(input), 2)}};
              },
          .build = build};
}

}  // namespace diptych

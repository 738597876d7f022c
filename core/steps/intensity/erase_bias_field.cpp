#include <algorithm>

#include "core/steps/geometry/geometry.h"
#include "core/steps/intensity/intensity.h"
#include "core/steps/neighbourhood.h"
#include "kernels/intensity/strips.h"

namespace diptych {
namespace {

/// As torchvision's RandomErasing draws it: ten tries, and then nothing. In 3D the depth takes a third of the share.
std::optional<CellBox> drawBox(const Description& input, Interval area, Interval ratio, Random random) {
  const Vec3 whole = sizeOf(input.grid);
  for (int attempt = 0; attempt < 10; ++attempt) {
    const double share = random.uniform(area.low, area.high), depth = input.dimensions() == 3 ? std::cbrt(share) : 1;
    const double cells = whole.x * whole.y * share / depth;
    const double shape = std::exp(random.uniform(std::log(ratio.low), std::log(ratio.high)));
    CellBox box{.size = {std::round(std::sqrt(cells / shape)), std::round(std::sqrt(cells * shape)),
                         std::max(std::round(whole.z * depth), 1.)}};
    if (box.size.x < 1 || box.size.y < 1 || box.size.x >= whole.x || box.size.y >= whole.y) continue;
    for (int axis = 0; axis < 3; ++axis) box.start[axis] = random.whole(0, whole[axis] - box.size[axis]);
    return box;
  }
  return std::nullopt;
}

void buildErase(StepContext& step) {
  const Arguments& given = step.arguments;
  const int dimensions = step.input.dimensions();
  if (given.has("start") != given.has("size")) refuse("give start and size together, or neither.");
  const std::optional<CellBox> box =
      given.has("start") ? CellBox{given.perAxis("start", dimensions, 0), given.perAxis("size", dimensions, 1)}
                         : drawBox(step.input, given.range("area"), given.range("ratio"), step.random());
  if (!box) return step.recordAs({{.op = "erase", .enabled = false}});

  kernels::detail::Erase erase{.colours = step.input.colourChannels(),
                               .value = static_cast<float>(given.number("value"))};
  for (int axis = 0; axis < 3; ++axis) {
    erase.box.begin[axis] = static_cast<int>(box->start[axis]);
    erase.box.end[axis] = static_cast<int>(box->start[axis] + box->size[axis]);
  }
  step.chain.append({.description = step.input,
                     .run = eachImage([erase](Stream& stream, const kernels::View& from, const kernels::View& to) {
                       auto cells = erase;
                       cells.input = from;
                       cells.output = to;
                       forEachStrip(stream, to.box, cells);
                     })});
  Step recorded = cropStepFor(*box, dimensions);
  recorded.op = "erase";
  recorded.values["value"] = given.text("value");
  step.recordAs({recorded});
}

void buildBiasField(StepContext& step) {
  using kernels::detail::SmoothGain;
  const auto [low, high] = detail::saturationOf(step.input);
  SmoothGain gain{.colours = step.input.colourChannels(), .low = low, .high = high};
  const Vec3 centre = step.input.grid.centreIndex();
  for (int axis = 0; axis < 3; ++axis) {
    gain.centre[axis] = static_cast<float>(centre[axis]);
    gain.perCell[axis] = static_cast<float>(centre[axis] > 0 ? 1 / centre[axis] : 0);
  }
  const double strength = step.arguments.number("strength") * std::numbers::log2e;
  Random random = step.random();
  for (int x = 0; x < SmoothGain::terms; ++x) {
    for (int y = 0; x + y < SmoothGain::terms; ++y) {
      for (int z = x + y == 0 ? 1 : 0; x + y + z < SmoothGain::terms; ++z)
        gain.coefficients[x][y][z] = static_cast<float>(strength * random.uniform(-1, 1));
    }
  }
  step.chain.append({.description = step.input,
                     .run = eachImage([gain](Stream& stream, const kernels::View& from, const kernels::View& to) {
                       SmoothGain cells = gain;
                       cells.input = from;
                       cells.output = to;
                       forEachStrip(stream, to.box, cells);
                     })});
}

}  // namespace

StepType eraseStep() {
  Parameter start = detail::advanced(sizeParameter("In place of a draw: the box's first cell"));
  start.name = "start";
  start.limits.low = 0;
  return {.name = "erase",
          .title = "Erase",
          .family = "intensity",
          .help = "Blanks a random box, as torchvision's RandomErasing does",
          .kinds = imageKinds(),
          .parameters = {{.name = "area",
                          .help = "The box's share of the picture or volume",
                          .initial = "0.02..0.33",
                          .slider = {0.01, 1},
                          .limits = {1e-6, 1}},
                         {.name = "ratio",
                          .help = "Its height over its width, drawn evenly on a logarithmic scale",
                          .initial = "0.3..3.3",
                          .slider = {0.25, 4},
                          .limits = {1e-3, 1e3},
                          .logarithmic = true},
                         {.name = "value", .help = "What its cells become", .initial = "0", .adapt = valueSlider(0, 1)},
                         start,
                         detail::advanced(sizeParameter("In place of a draw: the box's size"))},
          .skippable = true,
          .build = buildErase};
}

StepType biasFieldStep() {
  return {.name = "bias-field",
          .title = "Bias field",
          .family = "intensity",
          .help = "Multiplies by a smooth random gain, as an MR coil does",
          .kinds = {Kind::picture, Kind::volume},
          .parameters = {{.name = "strength",
                          .help = "The largest coefficient of the cubic whose exponential is the gain",
                          .initial = "0.3",
                          .limits = {0, 4}}},
          .skippable = true,
          .telling = always({{"strength", "0.6"}}),
          .build = buildBiasField};
}

}  // namespace diptych

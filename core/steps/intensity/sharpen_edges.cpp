#include <algorithm>
#include <numeric>

#include "core/engine/passes/combining_pass.h"
#include "core/engine/passes/mix_pass.h"
#include "core/steps/neighbourhood.h"
#include "kernels/filter/separable.h"
#include "kernels/intensity/strips.h"

namespace diptych {
namespace {

void buildSharpen(StepContext& step) {
  detail::warnOfDirections(step);
  const PassPtr original = step.chain.image();
  const double sigma = step.arguments.number("sigma");
  detail::addGaussianBlur(step, {sigma, sigma, step.input.dimensions() == 3 ? sigma : 0}, false);
  const auto sharpen = [colours = step.input.colourChannels(), limits = detail::saturationOf(step.input),
                        amount = static_cast<float>(step.arguments.number("amount"))](
                           Stream& stream, std::span<const kernels::View> views, const kernels::View& output) {
    forEachStrip(stream, output.box,
                 kernels::detail::Sharpen{views[0], views[1], output, colours, amount, limits[0], limits[1]});
  };
  Pass pass = detail::combiningPass({original, step.chain.image()}, step.input, sharpen);
  pass.key = step.chain.key().with("sharpened");
  step.chain.continueFrom(std::make_shared<Pass>(std::move(pass)));
}

Description gradientOf(Description data) {
  data.encoding = {};
  if (data.kind == Kind::elevation) data.encoding = {.hasNodata = true, .nodata = spareNodata(ValueType::float32)};
  data.quantity = "gradient";
  data.unit = (data.unit.empty() ? "1" : data.unit) + "/" + data.grid.lengthUnit();
  data.metresPerValue.reset();
  data.display = {.colourMap = "gray"};
  return data;
}

void buildEdges(StepContext& step) {
  constexpr double widestSigmaCells = 512, leastResponse = 0.95;
  detail::warnOfDirections(step);
  // Opacity has no gradient, and would not suit the new values.
  if (step.input.hasAlpha) {
    detail::hideClearColours(step);
    std::vector<int> colours(step.input.colourChannels());
    std::iota(colours.begin(), colours.end(), 0);
    step.chain.append(pickPass(step.input, colours));
  }
  const Description input = step.chain.description();
  const Vec3 cell = detail::trustedCellLengths(step);
  kernels::detail::GaussianGradient gradient;
  gradient.skipsNodata = input.grid.space == Space::ground ||
                         step.chain.withNanDeclared(step.chain.image())->description.encoding.hasNodata;
  kernels::Int3 reach{};
  for (int axis = 0; axis < 3; ++axis) {
    if (input.grid.size[axis] == 1) continue;
    const double sigma = gradient.sigmaCells[axis] = step.arguments.number("sigma") / cell[axis];
    if (sigma > widestSigmaCells) {
      refuse("sigma comes to " + toText(sigma, 4) + " cells, and the limit is " + toText(widestSigmaCells) +
             "; resample the data first.");
    }
    gradient.cellLengths[axis] = cell[axis];
    reach[axis] = kernels::gaussianTaps(sigma).radius;
    if (const double response = kernels::detail::gradientResponse(sigma); response < leastResponse) {
      step.warn("sigma is " + toText(sigma, 2) + " cells along " + "xyz"[axis] +
                ", so gradients along it come out at " + toText(std::round(100 * response)) + "%; raise it to " +
                toText(0.7 * cell[axis], 2) + ".");
    }
  }
  const double planes = gradient.skipsNodata ? 14 : 7;
  Pass pass = detail::channelFilterPass(gradientOf(input), reach, planes * sizeof(float),
                                        planes / 4 * (reach[0] + reach[1] + reach[2]),
                                        [gradient](Stream& stream, const kernels::detail::Channel& channel) {
                                          filterGradientMagnitude(stream, channel, gradient);
                                        });
  step.chain.append(std::move(pass));
}

void fitToCoarsestCell(Parameter& sigma, const Description& input) {
  const Vec3 cell = cellLengths(input.grid);
  double coarsest = 0;
  for (int axis = 0; axis < 3; ++axis) coarsest = std::max(coarsest, input.grid.size[axis] > 1 ? cell[axis] : 0);
  const double cells = std::max(coarsest / finestCellLength(input), 1.);
  detail::cellsOfLength(cells, 8 * cells)(sigma, input);
}

}  // namespace

StepType sharpenStep() {
  return {.name = "sharpen",
          .title = "Sharpen",
          .family = "intensity",
          .help = "An unsharp mask: adds the difference between the values and their blur",
          .kinds = imageKinds(),
          .parameters = {{.name = "sigma",
                          .help = "Of the blur; by default about one cell",
                          .limits = {0, Parameter::unlimited},
                          .adapt = detail::cellsOfLength(1, 20)},
                         {.name = "amount",
                          .help = "How much of the difference is added",
                          .initial = "1",
                          .slider = {0, 5},
                          .limits = {-1e6, 1e6}}},
          .skippable = true,
          .telling =
              [](const Description& input) {
                return Values{{"sigma", toText(3 * finestCellLength(input), 2)}, {"amount", "2"}};
              },
          .build = buildSharpen};
}

StepType edgesStep() {
  return {.name = "edges",
          .title = "Edges",
          .family = "intensity",
          .help = "The magnitude of the Gaussian gradient, per unit of length",
          .kinds = imageKinds(),
          .parameters = {{.name = "sigma",
                          .help = "Of the Gaussian; by default the longest side of a cell",
                          .limits = {0, Parameter::unlimited},
                          .adapt = fitToCoarsestCell}},
          .build = buildEdges};
}

}  // namespace diptych

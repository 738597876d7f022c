#include "core/steps/layers/colouring.h"

#include <algorithm>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/data/default_look.h"
#include "core/data/label_colours.h"
#include "core/data/logarithmic.h"
#include "core/data/text.h"
#include "core/engine/passes/mix_pass.h"
#include "core/steps/layers/colour_key.h"
#include "kernels/layers/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::detail {
namespace {

Interval automaticRange(StepContext& step, const PassPtr& values) {
  if (const std::optional<Interval> fixed = fixedRange(values->description)) return *fixed;
  const auto between = [&](double share) {
    return Interval{step.percentile(values, 100 * share), step.percentile(values, 100 * (1 - share))};
  };
  const Interval bulk = between(outlierShare);
  if (std::isnan(bulk.low) && step.statistics(values).front().count == 0) return {0, 1};
  const bool needsExtent = !(bulk.high > bulk.low) || values->description.display.logarithmic;
  const Interval range = rangeFor(values->description, bulk, needsExtent ? between(0) : bulk);
  if (!std::isfinite(range.high - range.low)) refuse("many values are infinite; colorize them with low= and high=.");
  return range;
}

Interval rangeOf(StepContext& step, const PassPtr& values, const ColourChoice& choice) {
  if (values->description.kind == Kind::labels) return {0, 1};
  const Interval automatic = choice.low && choice.high ? Interval{} : automaticRange(step, values);
  const Interval range{choice.low.value_or(automatic.low), choice.high.value_or(automatic.high)};
  // Given both, a high below the low turns the map round.
  const bool isReversed = choice.low && choice.high && range.high < range.low;
  if (step.measures() && range.high <= range.low && !isReversed) {
    refuse("low (" + toText(range.low, 6) + ") and high (" + toText(range.high, 6) + ") leave no range; give both.");
  }
  return range;
}

std::vector<ColourKey> keysFor(const Description& data, const ColourTable& table, Interval range) {
  if (isColour(data)) return range == Interval{0, 255} ? notedColourKeys(data) : std::vector<ColourKey>{};
  if (data.kind != Kind::labels) return {keyOfTable(data, table, range)};
  ColourKey key{.quantity = data.quantity};
  for (const auto& [label, name] : data.labelNames) {
    if (label != 0 && !name.name.empty()) key.swatches.push_back({name.name, table[(label - 1) & 255]});
  }
  return {key};
}

}  // namespace

Description colourProduct(const Description& values) {
  Description output = values;
  output.kind = values.kind == Kind::volume || values.dimensions() == 3 ? Kind::volume : Kind::picture;
  output.channels = 4;
  output.channelNames.clear();
  output.hasAlpha = true;
  output.encoding = {ValueType::uint8};
  output.quantity = output.unit = "";
  output.metresPerValue.reset();
  output.display = {};
  return output;
}

PassPtr shownChannels(StepContext& step, const PassPtr& values) {
  const Description& data = values->description;
  if (data.colourChannels() == 1 || isColour(data)) return values;
  const std::string warning =
      "only the first of " + toText(data.channels) + " channels is coloured; `channels pick=` chooses another.";
  if (std::ranges::count(step.outcome.warnings, warning) == 0) step.warn(warning);
  return withInput(values, values->key.with("first channel"), pickPass(data, {0}));
}

PassPtr coloured(StepContext& step, const PassPtr& values, const PassPtr& whole, const ColourChoice& choice) {
  const PassPtr shown = shownChannels(step, values);
  const Description& data = shown->description;
  const bool isLabels = data.kind == Kind::labels;
  const Interval range = rangeOf(step, shownChannels(step, whole), choice);
  std::vector<std::uint32_t> table;
  const ColourTable colours =
      isLabels ? labelColoursOf(data) : findColourMap(choice.map.empty() ? defaultColourMap(data) : choice.map).table;
  if (!isColour(data)) table.assign(colours.begin(), colours.end());

  const bool byRatios = isLogarithmic(data, range);
  const auto onScale = [&](double end) {
    return byRatios ? kernels::detail::shownLogarithm(end) : static_cast<float>(end);
  };
  const float low = onScale(range.low), high = onScale(range.high);
  const kernels::detail::Colorize common{.isLabels = isLabels,
                                         .low = low,
                                         .levelsPerUnit = high != low ? 255 / (high - low) : 0,
                                         .levelsPerOpacity = data.hasAlpha ? 255 / fullOpacity(data) : 0,
                                         .isLogarithmic = byRatios};
  Pass pass{.description = colourProduct(data), .encoding = {ValueType::uint8}, .effortPerCell = 10};
  if (step.measures()) noteColourKeys(pass.description, keysFor(data, colours, range));
  pass.run = eachImage([common, table](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::detail::Colorize cell = common;
    cell.input = from;
    cell.output = to;
    cell.table = stream.send(table);
    kernels::forEachCell(stream, to.box, cell);
  });
  const Key key =
      shown->key.with("coloured", whole->key, choice.map, choice.low.value_or(NAN), choice.high.value_or(NAN));
  return withInput(shown, key, std::move(pass));
}

}  // namespace diptych::detail

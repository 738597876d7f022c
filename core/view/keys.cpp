#include "core/view/keys.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/data/thin_lines.h"
#include "core/steps/layers/names.h"
#include "core/steps/step_type.h"
#include "core/view/final_patches.h"
#include "core/view/label_pixels.h"
#include "core/view/sides.h"

namespace diptych::detail {
namespace {

/// Follows a picture back to the steps that painted it.
struct PaintTrail {
  const Recipe& recipe;
  const Outline& planned;
  const std::vector<StepOutcome>& outcomes;
  std::vector<std::size_t> painters;

  /// Nothing for a file.
  std::optional<std::size_t> makerOf(const std::string& layer, std::size_t reader) const {
    if (layer.empty()) return reader > 0 ? std::optional(reader - 1) : std::nullopt;
    const LayerOutline* found = findLayer(planned, layer);
    return found != nullptr ? found->step : std::nullopt;
  }

  /// What the labels that a step makes are classes of, if they are.
  std::string classifiedBy(std::optional<std::size_t> index) const {
    while (index && outcomes[*index].input.kind == Kind::labels) index = makerOf(recipe.steps[*index].from, *index);
    return index && recipe.steps[*index].op == "classify" ? outcomes[*index].input.quantity : "";
  }

  /// False if a step on the way has changed the colours.
  bool follow(std::optional<std::size_t> index) {
    if (!index) return true;
    const Step& step = recipe.steps[*index];
    if (!outcomes[*index].applied) return follow(makerOf(step.from, *index));
    if (!isColour(outcomes[*index].input)) {
      painters.push_back(*index);
    } else {
      const bool keepsColours = findStepType(step.op).family == "geometry" || step.op == "mask" || step.op == "blend";
      if (!keepsColours || !follow(makerOf(step.from, *index))) return false;
    }
    return step.op != "blend" || std::ranges::all_of(layersUsedBy(step), [&](const std::string& name) {
             const LayerOutline* layer = findLayer(planned, name);
             return layer == nullptr || !isColour(layer->description) || follow(layer->step);
           });
  }
};

/// A ramp from the sea floor to the highest peaks would leave the hills of a map a sliver of its bar.
void trim(ColourKey& key, Interval values) {
  constexpr double usedEnough = 0.6, margin = 0.03;
  const double low = key.ramp.front().value, high = key.ramp.back().value, span = values.high - values.low;
  values = {std::max(values.low - margin * span, low), std::min(values.high + margin * span, high)};
  if (key.logarithmic || !(values.high > values.low) || values.high - values.low > usedEnough * (high - low)) return;
  const auto above = [&](double value) {
    return std::ranges::lower_bound(key.ramp, value, {}, &ColourKey::Stop::value);
  };
  const auto stopAt = [&](double value) {
    const auto next = above(value), last = next == key.ramp.begin() ? next : next - 1;
    const double share = next->value > last->value ? (value - last->value) / (next->value - last->value) : 0;
    return ColourKey::Stop{value, blend(last->colour, next->colour, share)};
  };
  std::vector<ColourKey::Stop> kept{stopAt(values.low)};
  kept.insert(kept.end(), above(values.low), above(values.high));
  kept.push_back(stopAt(values.high));
  key.ramp = std::move(kept);
}

/// Classes that follow each other in one colour, as the high orders of streams do, share a swatch.
void joinLikeSwatches(ColourKey& key) {
  const auto all = std::exchange(key.swatches, {});
  for (auto first = all.begin(); first != all.end();) {
    const auto end = std::find_if(first, all.end(), [&](const auto& other) { return other.colour != first->colour; });
    key.swatches.push_back({end - first > 1 ? first->name + " to " + (end - 1)->name : first->name, first->colour});
    first = end;
  }
}

std::vector<ColourKey> keysOfPaint(Engine& engine, const Inputs& inputs, const Frame& frame, Side side,
                                   const Job& job) {
  const Legend& legend = frame.legends[side];
  const Recipe& recipe = frame.request.recipe;
  std::vector<ColourKey> keys = notedColourKeys(legend.description);
  const Outline planned = outline(inputs, recipe);
  PaintTrail trail{recipe, planned, frame.steps};
  if (keys.empty() || !trail.follow(trail.makerOf(legend.layer, recipe.steps.size()))) return {};

  if (!trail.painters.empty() && keys.front().quantity.empty() && keys.front().ramp.empty())
    keys.front().quantity = trail.classifiedBy(trail.painters.front());
  if (keys.size() == 1 && !keys.front().ramp.empty() && !trail.painters.empty() &&
      recipe.steps[trail.painters.front()].op == "color-relief") {
    constexpr std::int64_t mostCells = 1024;
    Recipe unpainted = upTo(recipe, trail.painters.front());
    unpainted.steps.back().enabled = false;
    const auto values = finalPatches(engine, inputs, unpainted, {{.wholeWithin = mostCells}}, job).front();
    Interval extent{INFINITY, -INFINITY};
    for (const double value : values->values) extent = {std::fmin(extent.low, value), std::fmax(extent.high, value)};
    if (values->full.quantity != shadeQuantity) trim(keys.front(), extent);
  }
  const auto [low, high] = legend.colouring.range;
  const auto withContrast = [&](std::uint32_t colour) {
    std::uint32_t shown = colour & 0xff000000U;
    for (const int shift : {0, 8, 16})
      shown |= std::lround(255 * std::clamp(((colour >> shift & 255) - low) / (high - low), 0.0, 1.0)) << shift;
    return shown;
  };
  std::ranges::for_each(keys, joinLikeSwatches);
  for (ColourKey& key : keys) key.recolour(withContrast);
  return keys;
}

void addLabelsInSight(const Patch& patch, int channel, const Camera& camera, std::set<float>& labels) {
  if (patch.values.empty()) return;
  const Region seen = visibleRegion(patch.description, camera);
  const auto& size = patch.description.grid.size;
  float last = 0;
  for (std::int64_t z = seen.begin[2]; z < seen.end[2]; ++z) {
    for (std::int64_t y = seen.begin[1]; y < seen.end[1]; ++y) {
      for (std::int64_t x = seen.begin[0]; x < seen.end[0]; ++x) {
        const float label = patch.values[((z * size[1] + y) * size[0] + x) * patch.description.channels + channel];
        if (std::exchange(last, label) != label && label != 0 && std::isfinite(label)) labels.insert(label);
      }
    }
  }
}

ColourKey keyOfLabels(const Description& data, const std::set<float>& inSight, const LabelLook& look) {
  const std::vector<float> labels(inSight.begin(), inSight.end());
  const std::vector<std::uint32_t> colours = labelPixels(data, labels, look);
  ColourKey key{.quantity = data.quantity};
  std::size_t numbered = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (colours[i] == 0) continue;
    const auto named = data.labelNames.find(static_cast<std::int64_t>(labels[i]));
    const bool hasName = named != data.labelNames.end() && !named->second.name.empty();
    key.swatches.push_back({hasName ? named->second.name : toText(labels[i]), colours[i]});
    numbered += hasName ? 0 : 1;
  }
  return numbered > mostNumberedLabels ? ColourKey{} : key;
}

std::uint32_t meanColourOf(const Picture& picture) {
  std::array<double, 4> sums{};
  for (std::int64_t i = 0; i < std::int64_t{picture.width} * picture.height; ++i) {
    if (picture.pixels[i] >> 24 == 0) continue;
    for (int c = 0; c < 4; ++c) sums[c] += picture.pixels[i] >> 8 * c & 255;
  }
  std::uint32_t mean = 0;
  for (int c = 0; c < 4 && sums[3] > 0; ++c) mean |= std::lround(std::min(255 * sums[c] / sums[3], 255.0)) << 8 * c;
  return mean;
}

/// Labels that are the side's own values. Over an image they get the colours that they have there.
ColourKey keyOfOwnLabels(const Inputs& inputs, const Frame& frame, Side side, double labelOpacity,
                         std::set<float> labels) {
  const Legend& legend = frame.legends[side];
  const FrameRequest& request = frame.request;
  const Picture* below = nullptr;
  for (std::size_t slice = 0; slice < frame.slices.size(); ++slice) {
    const Panel& panel = frame.slices[slice][side];
    if (!panel.patch) continue;
    addLabelsInSight(*panel.patch, std::max(legend.colouring.channel, 0), request.slices[slice].camera, labels);
    if (panel.labels) below = panel.picture.get();
  }
  ColourKey key = keyOfLabels(legend.description, labels, request.labelLook);
  const Outline planned = outline(inputs, request.recipe);
  const PaintTrail trail{request.recipe, planned, frame.steps};
  if (key.quantity.empty() && (side == Side::after || !legend.layer.empty()))
    key.quantity = trail.classifiedBy(trail.makerOf(legend.layer, request.recipe.steps.size()));
  const bool isOverImage = below != nullptr && frame.legends.before.description.kind != Kind::labels;
  if (isOverImage && request.labelLook.style == LabelLook::Style::fills) {
    const double opacity = opacityOverImage(legend.description, labelOpacity);
    key.recolour([&, mean = meanColourOf(*below)](std::uint32_t colour) { return blend(mean, colour, opacity); });
  }
  return key;
}

ColourKey keyOfTints(Engine& engine, const Inputs& inputs, const Frame& frame, Side side, std::set<float> labels,
                     const Job& job) {
  const FrameRequest& request = frame.request;
  for (std::size_t slice = 0; slice < frame.slices.size(); ++slice) {
    if (!frame.slices[slice][side].labels) continue;
    const Camera& camera = request.slices[slice].camera;
    const ViewRequest wanted{side, Layer::labels, camera.viewport(), request.frame, request.wavelength};
    addLabelsInSight(*finalPatches(engine, inputs, request.recipe, {wanted}, job).front(), 0, camera, labels);
  }
  return keyOfLabels(inputs.labels->description, labels, request.labelLook);
}

ColourKey keyOfChannels(const Legend& legend) {
  const std::vector<std::string>& names = legend.description.channelNames;
  ColourKey key;
  for (std::size_t c = 0; c < legend.colouring.channels.size(); ++c) {
    const ChannelLook& channel = legend.colouring.channels[c];
    if (!channel.shown) continue;
    key.swatches.push_back({c < names.size() && !names[c].empty() ? names[c] : "Channel " + std::to_string(c),
                            channel.colour | 0xff000000U});
  }
  return key;
}

}  // namespace

std::vector<ColourKey> keysOf(Engine& engine, const Inputs& inputs, const Frame& frame, Side side, double labelOpacity,
                              const std::set<float>& furtherLabels, const Job& job) {
  const Legend& legend = frame.legends[side];
  const Colouring& colouring = legend.colouring;
  std::vector<ColourKey> keys;
  switch (colouring.method) {
    case Colouring::Method::colourMap: {
      if (legend.description.quantity == shadeQuantity) break;  // Nobody reads a number off a shade.
      keys = {keyOfTable(legend.description, findColourMap(colouring.colourMap).table, colouring.range)};
      const std::vector<std::string>& names = legend.description.channelNames;
      if (colouring.channel < std::ssize(names) && !names[colouring.channel].empty())
        keys.front().quantity = names[colouring.channel];
      break;
    }
    case Colouring::Method::colours: keys = keysOfPaint(engine, inputs, frame, side, job); break;
    case Colouring::Method::labels: keys = {keyOfOwnLabels(inputs, frame, side, labelOpacity, furtherLabels)}; break;
    case Colouring::Method::composite: keys = {keyOfChannels(legend)}; break;
  }
  if (inputs.labels && colouring.method != Colouring::Method::labels)
    keys.push_back(keyOfTints(engine, inputs, frame, side, furtherLabels, job));
  std::erase_if(keys, [](const ColourKey& key) { return key.ramp.empty() && key.swatches.empty(); });
  return keys;
}

}  // namespace diptych::detail

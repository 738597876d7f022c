#include <algorithm>

#include "core/data/text.h"
#include "core/steps/layers/colour_key.h"
#include "core/steps/terrain/colour_ramp.h"
#include "core/steps/terrain/north.h"
#include "core/steps/terrain/terrain.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

using kernels::ColourStop;

constexpr kernels::Rgba transparent{};

// Of two stops at one height, the first colours that height and the second what lies just above.

std::vector<ColourStop> classesUpTo(const std::vector<ColourStop>& limits) {
  std::vector<ColourStop> stops;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    stops.push_back(limits[i]);
    stops.push_back({limits[i].value, i + 1 < limits.size() ? limits[i + 1].colour : transparent});
  }
  return stops;
}

std::vector<ColourStop> pointsAt(const std::vector<ColourStop>& points) {
  std::vector<ColourStop> stops;
  for (const ColourStop& point : points) {
    if (!stops.empty() && stops.back().value == point.value) continue;
    stops.insert(stops.end(),
                 {{std::nextafter(point.value, -kernels::infinity), transparent}, point, {point.value, transparent}});
  }
  return stops;
}

std::vector<ColourStop> entriesOf(const ColourRamp& ramp, const Chain& chain) {
  Statistics heights;
  if (std::ranges::any_of(ramp.entries, &ColourRamp::Entry::percent)) heights = chain.statistics().front();
  std::vector<ColourStop> stops;
  for (const auto& [value, percent, colour] : ramp.entries) {
    const double height =
        percent && heights.count > 0 ? std::lerp(heights.minimum, heights.maximum, value / 100) : value;
    stops.push_back({static_cast<float>(height), colour});
  }
  std::ranges::stable_sort(stops, {}, &ColourStop::value);
  return stops;
}

std::vector<ColourStop> stopsOf(const std::vector<ColourStop>& entries, ColourRamp::Interpolation interpolation) {
  if (interpolation == ColourRamp::Interpolation::discrete) return classesUpTo(entries);
  return interpolation == ColourRamp::Interpolation::exact ? pointsAt(entries) : entries;
}

detail::ColourKey keyOf(const std::vector<ColourStop>& entries, ColourRamp::Interpolation interpolation,
                        const Description& values) {
  detail::ColourKey key{values.holdsHeights() ? heightQuantity : values.quantity, values.unit};
  const auto text = [&](std::size_t entry) { return toText(entries[entry].value, 6); };
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::uint32_t colour = 0;
    for (int c = 0; c < 4; ++c) colour |= static_cast<std::uint32_t>(std::lround(entries[i].colour[c])) << 8 * c;
    if (interpolation == ColourRamp::Interpolation::interpolated) {
      key.ramp.push_back({entries[i].value, colour});
    } else if (colour >> 24 != 0 && (i == 0 || entries[i].value > entries[i - 1].value)) {
      key.swatches.push_back({interpolation == ColourRamp::Interpolation::exact ? text(i)
                              : i == 0                                          ? "up to " + text(i)
                              : std::isinf(entries[i].value)                    ? "above " + text(i - 1)
                                                                                : text(i - 1) + " to " + text(i),
                              colour});
    }
  }
  return key;
}

void build(StepContext& step) {
  const std::string& name = step.arguments.text("ramp");
  const ColourRamp ramp = loadRamp(std::ranges::count(builtInRamps(), name) > 0 ? name : step.file("ramp").string());
  const std::vector<ColourStop> entries = entriesOf(ramp, step.chain), stops = stopsOf(entries, ramp.interpolation);

  Pass pass{
      .key = step.chain.key(), .description = terrainProduct(step.input, "", "", {}), .inputs = {step.chain.image()}};
  pass.description.kind = Kind::picture;
  pass.description.channels = 4;
  pass.description.hasAlpha = true;
  pass.description.encoding = {ValueType::uint8};
  if (step.measures()) detail::noteColourKeys(pass.description, {keyOf(entries, ramp.interpolation, step.input)});
  pass.effortPerCell = 30;
  const float share = step.arguments.number("shade");
  if (share > 0) {
    detail::warnOfNorth(step);
    kernels::TerrainParameters shade{.formula = kernels::TerrainFormula::shade};
    setLight(shade, step.arguments.number("azimuth"), 45);
    pass.inputs.push_back(withInput(pass.inputs.front(), pass.key.with("shade"),
                                    neighbourhoodPass(shadeProduct(step.input), shade, Ground(step))));
  }
  pass.run = [stops, missing = ramp.missing, share](Stream& stream, const Tiles& inputs, const Tile& tile) {
    const ColourStop* onDevice = stream.send(stops);
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      kernels::forEachCell(stream, boxOf(tile.region),
                           kernels::ColourRelief{inputs.front().view(wavelength, frame),
                                                 inputs.back().view(wavelength, frame), tile.view(wavelength, frame),
                                                 onDevice, static_cast<int>(stops.size()), missing, share});
    });
  };
  step.chain.continueFrom(std::make_shared<Pass>(std::move(pass)));
}

}  // namespace

StepType colorReliefStep() {
  return {
      .name = "color-relief",
      .title = "Colour relief",
      .family = "terrain",
      .help = "Colours the heights, with a hillshade blended in if you like",
      .kinds = {Kind::elevation},
      .parameters =
          {{.name = "ramp",
            .type = ParameterType::file,
            .help = "A colour file of gdaldem, QGIS or GMT, or a built-in ramp; atlas is by metres above the sea, the "
                    "others "
                    "span the data",
            .initial = "terrain",
            .choices = builtInRamps()},
           {.name = "shade", .help = "How much of a hillshade is blended in", .initial = "0", .limits = {0, 1}},
           azimuthParameter(),
           zFactorParameter(),
           scaleParameter(),
           detail::northParameter()},
      .telling = [](const Description& input) { return input.holdsHeights() ? Values{{"shade", "0.7"}} : Values{}; },
      .objection = needsOneBand,
      .build = build};
}

}  // namespace diptych

#include "core/workspace/zones.h"

#include "core/data/text.h"
#include "core/engine/engine_state.h"
#include "core/engine/paging/paired_slabs.h"
#include "core/engine/passes/alignment.h"
#include "core/engine/passes/reprojection.h"
#include "core/run/output_pass.h"
#include "core/view/label_source.h"

namespace diptych::detail {
namespace {

PassPtr layerOf(const Plan& plan, const std::string& name) {
  if (name.empty()) return rounded(plan.image);
  if (name == labelsLayer && plan.labels) return plan.labels;
  if (plan.shown.contains(name)) return rounded(plan.shown.at(name)->image);
  std::vector<std::string> names(plan.layers.size());
  std::ranges::transform(plan.layers, names.begin(), &LayerOutline::name);
  throw usageError(
      "there is no layer '" + name + "', only " + join(names, ", ") + "." + suggestion(name, names),
      {"Open one with --with " + name + "=FILE, or put as=" + name + " on a step.", Remedy::Setting::layers});
}

void requireFit(const std::string& name, std::int64_t zones, std::int64_t values, const std::string& what) {
  if (zones == values || zones == 1) return;
  throw usageError("the layer '" + name + "' has " + toText(zones) + " " + what + ", and what is measured has " +
                       toText(values) + ".",
                   {"It needs as many, or one that serves for all."});
}

std::int64_t zoneOf(double label) {
  constexpr double largest = 1e18;
  if (label == std::round(label) && std::abs(label) < largest) return std::llround(label);
  throw usageError("zones are whole numbers, and their layer holds " + toText(label, 7) + ".",
                   {"Make labels of it with threshold or classify."});
}

}  // namespace

Zoning planZones(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::optional<std::string>& zones,
                 const std::string& values, const Job& job) {
  std::vector<std::string> names{zones.value_or(""), values};
  std::erase(names, "");
  const Plan plan = planShowing(&engine, inputs, recipe, names, job);
  Zoning zoning{
      .values = layerOf(plan, values), .warnings = warningsOf(plan, recipe), .files = filesRead(inputs, plan.steps)};
  const Description& data = zoning.data = zoning.values->description;
  if (!zones) return zoning;

  const PassPtr layer = layerOf(plan, *zones);
  const Description& own = layer->description;
  requireFit(*zones, own.channels, data.channels, "channels");
  requireFit(*zones, own.frames, data.frames, "frames");
  requireFit(*zones, own.wavelengths, data.wavelengths, "wavelengths");
  const Grid& input = inputs.image.description.grid;
  if (inputs.layers.contains(*zones) && !(hasPlace(own.grid) && hasPlace(input)) && own.grid.size != input.size)
    throw otherSize(*zones, own.grid, input);
  zoning.zones = needsProjecting(*layer, data.grid)
                     ? alignedThroughCrs(*zones, layer, data, Interpolation::nearest, zoning.warnings)
                     : aligned(*zones, layer, data, cellsToLayer(*zones, own.grid, data.grid, zoning.warnings),
                               Interpolation::nearest, zoning.warnings);
  if (own.channels > 1) {
    zoning.warnings.add(
        {.cause = "each channel of '" + *zones + "' has its own zones, so one number may be several objects.",
         .remedy = {"Make the zones from one channel, with channels pick=."}});
  }
  if (layer->key == zoning.values->key && data.kind == Kind::labels) {
    zoning.warnings.add({.cause = "what is measured is the zones themselves, so the means are their numbers.",
                         .remedy = {"To measure the input, end with formula from=input value=v."}});
  }
  zoning.names = own.labelNames;
  zoning.zoneChannels = own.channels;
  return zoning;
}

void tallyZones(Engine& engine, const Zoning& zoning, Tallies& tallies, const Job& job) {
  const Description& data = zoning.data;
  const std::vector<double> cellSizes = cellSizesByRow(data.grid, data.whole());
  const std::size_t width = data.grid.size[0];
  std::vector<double> values(width), labels(width, 1);
  const auto tallyRow = [&](const Tiles& tiles, GroupKey key, std::int64_t y, std::int64_t z) {
    if (zoning.zones && key.channel < zoning.zoneChannels) readRow(tiles[1], y, z, key.channel, labels);
    readRow(tiles[0], y, z, key.channel, values);
    for (std::size_t first = 0, end = 0; first < width; first = end) {
      const double label = labels[first];
      for (end = first + 1; end < width && labels[end] == label;) ++end;
      if (label == 0 || std::isnan(label)) continue;
      const std::int64_t zone = zoneOf(label);
      key.region = zoning.zones && !tallies.pools() ? zone : 0;
      tallies.add(tallies.group(key, data.display), std::span(values).subspan(first, end - first), cellSizes[y],
                  data.grid.indexToWorld({(first + end - 1) / 2., 1. * y, 1. * z}));
    }
  };
  std::vector<PassPtr> passes{zoning.values};
  if (zoning.zones) passes.push_back(zoning.zones);
  forEachPairedSlab(engine, passes, 0, job, [&](const Region& slab, const Tiles& tiles) {
    for (std::int64_t z = slab.begin[zAxis]; z < slab.end[zAxis]; ++z) {
      for (std::int64_t y = slab.begin[yAxis]; y < slab.end[yAxis]; ++y) {
        for (int channel = 0; channel < data.channels; ++channel)
          tallyRow(tiles, {0, slab.begin[frameAxis], slab.begin[wavelengthAxis], channel}, y, z);
      }
    }
  });
}

std::size_t tallyBytesOf(Engine& engine) { return engine.state().budget.storeBytes; }

ZoneTable measureObjects(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job) {
  const Outline planned = outline(inputs, recipe);
  const LabelSource source = sourceOfLabels(planned, recipe).value_or(LabelSource{recipe});
  const Zoning zoning = planned.output.kind == Kind::labels
                            ? planZones(engine, inputs, source.recipe, "", source.measured, job)
                            : planZones(engine, inputs, recipe, labelsLayer, "", job);
  Tallies tallies({50}, tallyBytesOf(engine), false);
  do {
    tallyZones(engine, zoning, tallies, job);
  } while (tallies.nextRound());
  return {zoning.data, zoning.names, zoning.zoneChannels, tallies.rows()};
}

}  // namespace diptych::detail

#include "core/batch/settings.h"

#include "core/batch/stamps.h"
#include "core/data/text.h"
#include "core/recipe/json_text.h"
#include "core/steps/json.h"

namespace diptych::detail {
namespace {

void noteOpening(const OpenOptions& open, Json& json) {
  const auto note = [&](const char* key, bool given, const Json& value = true) {
    if (given) json[key] = value;
  };
  note("kind", open.kind.has_value(), toText(open.kind.value_or(Kind{})));
  note("crs", !open.crs.empty(), open.crs);
  note("nodata", open.nodata.has_value(), toText(open.nodata.value_or(0)));
  note("exif", open.ignoreExif, "ignore");
  note("join-channels", open.joinChannels);
  note("series", !open.series.empty(), open.series);
  note("uneven", open.resampleUneven, "resample");
  note("field", !open.field.empty(), open.field);
  note("band", open.band > 0, open.band);
  note("heights", open.heightColours != HeightColours::none, toText(open.heightColours));
  note("detectors", !open.detectors.empty(), open.detectors.filename().string());
  note("sampling-rate", open.samplingHertz != 0, open.samplingHertz);
  note("variable", !open.variable.empty(), open.variable);
  note("time-axis", open.timeAxis.has_value(), open.timeAxis.value_or(0));
  note("delay", open.delayMicroseconds.has_value(), open.delayMicroseconds.value_or(0));
  note("wavelengths", !open.wavelengthsNanometres.empty(), open.wavelengthsNanometres);
  note("impulse-response", !open.impulseResponse.empty(), open.impulseResponse.filename().string());
}

}  // namespace

std::string settingsOf(const Batch& batch, const std::vector<BatchItem>& items) {
  const WriteOptions& write = batch.write;
  Json json{{"recipe", parseJson(toJson(batch.recipe))}};
  const auto note = [&](const char* key, bool given, const Json& value = true) {
    if (given) json[key] = value;
  };
  note("numbered", batch.count.has_value());
  note("format", !batch.format.empty(), batch.format);
  note("type", batch.type.has_value(), toText(batch.type.value_or(ValueType{})));
  note("labels", !batch.labelsFolder.empty());
  note("labels-out", !batch.labelsOutFolder.empty());
  std::string tiles;
  for (const BatchItem& item : items) tiles += batch.mosaic ? item.name + "\n" : "";
  note("mosaic", batch.mosaic, fingerprintOf(tiles));  // Each tile's result depends on which others there are.
  noteOpening(batch.open, json);
  note("layout", write.layout == Layout::channelsFirst, "chw");
  note("quality", write.quality != WriteOptions().quality, write.quality);
  note("co", !write.creationOptions.empty(), write.creationOptions);
  note("cog", write.cloudOptimised);
  note("split-channels", write.splitChannels);
  note("decoder", batch.decodesOnGpu, "gpu");
  note("annotations", !batch.annotations.empty());
  note("min-visible", batch.leastVisible > 0, batch.leastVisible);
  for (const auto& [name, layer] : batch.layers) {
    Json& opening = json["layers"][name] = Json::object();
    noteOpening(layer.options, opening);
    if (layer.options.layout == Layout::channelsFirst) opening["layout"] = "chw";
    if (!batch.mosaic || !isPairedFolder(layer.name)) continue;
    std::string layersTiles;
    for (const auto& [stem, file] : filesByStem(layer.name)) layersTiles += stem + "\n";
    opening["mosaic"] = fingerprintOf(layersTiles);
  }
  // Folders are known by this very text, which has always had replacement characters for what is not UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace diptych::detail

#include "app/arguments/settings.h"

#include <cmath>
#include <set>

#include "core/data/text.h"
#include "core/steps/layers/names.h"

namespace diptych {
namespace {

Layout layoutFrom(const CommandLine& line) {
  return line.choice("--layout") == "chw" ? Layout::channelsFirst : Layout::channelsLast;
}

std::vector<double> wavelengthsFrom(const CommandLine& line) {
  std::vector<double> nanometres;
  for (const std::string& word : split(line.text("--wavelengths"), ",")) {
    const std::optional<double> number = toNumber(trimmed(word));
    if (!number) throw usageError("--wavelengths takes nanometres, such as 700,760,850, not '" + word + "'.");
    nanometres.push_back(*number);
  }
  return nanometres;
}

}  // namespace

std::size_t memoryFrom(const CommandLine& line) {
  if (!line.has("--memory")) return 0;
  std::string size = lowercase(line.text("--memory"));
  if (size.ends_with('b')) size.resize(size.size() - (size.ends_with("ib") ? 2 : 1));
  const std::size_t prefix = size.empty() ? std::string::npos : std::string_view("kmgt").find(size.back());
  if (prefix != std::string::npos) size.pop_back();
  const double bytes = toNumber(size).value_or(0) * (prefix == std::string::npos ? 1 : std::pow(1024, prefix + 1));
  if (!(bytes >= 0x1p16 && bytes <= 0x1p50)) {
    throw usageError("--memory takes a size from 64K up, such as 64M or 8G, not '" + line.text("--memory") + "'.");
  }
  return static_cast<std::size_t>(bytes);
}

int threadsFrom(const CommandLine& line) { return static_cast<int>(line.whole("--threads", 1, 4096).value_or(0)); }

OpenOptions openOptionsFrom(const CommandLine& line, OpenOptions options) {
  options.memoryBytes = memoryFrom(line);
  options.crs = line.text("--crs", options.crs);
  if (line.has("--nodata")) options.nodata = line.number("--nodata");
  if (line.has("--kind")) options.kind = parseKind(line.choice("--kind"));
  if (line.has("--layout")) options.layout = layoutFrom(line);
  if (line.has("--exif")) options.ignoreExif = line.choice("--exif") == "ignore";
  options.field = line.text("--field", options.field);
  options.joinChannels |= line.has("--join-channels");
  options.series = line.text("--series", options.series);
  if (line.has("--band")) options.band = static_cast<int>(line.whole("--band", 1, 1 << 16).value_or(0));
  if (line.has("--heights")) options.heightColours = parseHeightColours(line.choice("--heights"));
  if (line.has("--uneven")) options.resampleUneven = line.choice("--uneven") == "resample";
  options.detectors = line.text("--detectors", options.detectors);
  options.samplingHertz = line.number("--sampling-rate").value_or(options.samplingHertz);
  if (line.has("--sampling-rate") && !(options.samplingHertz >= 1e3 && options.samplingHertz <= 1e12)) {
    throw usageError("--sampling-rate takes hertz, such as 40e6 for 40 MHz, not '" + line.text("--sampling-rate") +
                     "'.");
  }
  options.variable = line.text("--variable", options.variable);
  if (line.has("--time-axis")) options.timeAxis = line.whole("--time-axis", 0, 4);
  if (line.has("--delay")) options.delayMicroseconds = line.number("--delay");
  if (line.has("--wavelengths")) options.wavelengthsNanometres = wavelengthsFrom(line);
  options.impulseResponse = line.text("--impulse-response", options.impulseResponse);
  return options;
}

LayerFiles layersFrom(const CommandLine& line, LayerFiles layers) {
  std::set<std::string> given;
  for (const std::string& word : line.all("--with")) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos || equals + 1 == word.size()) {
      throw usageError("--with takes NAME=FILE, such as old=2019.tif, not '" + word + "'.");
    }
    const std::string name = word.substr(0, equals);
    if (const std::string why = whyNoLayerName(name); !why.empty()) throw usageError(why).within("--with");
    if (!given.insert(name).second) throw usageError("--with gives the name '" + name + "' twice.");
    layers[name] = {word.substr(equals + 1), openOptionsFrom(line.ofLayer(name))};
  }
  // Each reader keeps a share of its budget, and all the layers together get one such share.
  for (auto& [name, layer] : layers) layer.options.memoryBytes = memoryFrom(line) / layers.size();
  return layers;
}

Warnings warningsOfLayers(const CommandLine& line, const Inputs& inputs) {
  Warnings warnings;
  for (const auto& [name, layer] : inputs.layers) {
    if (!line.has("--nodata") || layer.description.encoding.hasNodata || line.ofLayer(name).has("--nodata")) continue;
    warnings.add({layer.name,
                  "declares no nodata, and --nodata is for the input alone.",
                  {"If it is for this layer too, add --nodata " + name + "=" + line.text("--nodata") + "."}});
  }
  return warnings;
}

WriteOptions writeOptionsFrom(const CommandLine& line) {
  WriteOptions options{.overwrite = line.has("--overwrite"),
                       .creationOptions = line.all("--co"),
                       .layout = layoutFrom(line),
                       .splitChannels = line.has("--split-channels"),
                       .cloudOptimised = line.has("--cog"),
                       .memoryBytes = memoryFrom(line)};
  options.quality = static_cast<int>(line.whole("--quality", 1, 100).value_or(options.quality));
  for (const std::string& recipe : line.all("--recipe")) options.protectedFiles.emplace_back(recipe);
  return options;
}

}  // namespace diptych

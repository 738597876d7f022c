#include "core/workspace/view_json.h"

#include <algorithm>

#include "core/data/label_colours.h"
#include "core/data/names.h"
#include "core/view/composite.h"

namespace diptych::detail {
namespace {

std::vector<std::string> labelStyles() { return {"fills", "outlines", "both"}; }
std::vector<std::string> solidStyles() { return {"volume", "maximum", "surfaces"}; }

std::uint32_t readColour(const Json& json) {
  const std::array<std::uint8_t, 3> bytes = json;
  return 0xff000000U | bytes[2] << 16 | bytes[1] << 8 | bytes[0];
}

std::optional<Interval> readRange(const Json& json) {
  if (!json.contains("range")) return std::nullopt;
  const Interval range{json["range"].at(0), json["range"].at(1)};
  return range.high > range.low ? std::optional(range) : std::nullopt;
}

double readShare(const Json& json) { return std::clamp(json.get<double>(), 0.0, 1.0); }

Json labelsJson(const LabelLook& look) {
  Json json{{"style", labelStyles()[static_cast<int>(look.style)]}, {"hidden", look.hidden}};
  if (look.solo) json["solo"] = *look.solo;
  for (const auto& [label, colour] : look.colours)
    json["colours"].push_back({{"label", label}, {"colour", bytesOfColour(colour)}});
  return json;
}

LabelLook readLabels(const Json& json) {
  LabelLook look{parseName<LabelLook::Style>(json.value("style", "fills"), labelStyles(), "style of labels")};
  look.hidden = json.value("hidden", look.hidden);
  if (json.contains("solo")) look.solo = json["solo"].get<std::int64_t>();
  for (const Json& own : json.value("colours", Json::array()))
    look.colours[own.at("label")] = readColour(own.at("colour"));
  return look;
}

Json solidJson(const SolidLook& look) {
  Json json{{"style", solidStyles()[static_cast<int>(look.style)]}};
  for (const auto& [at, opacity] : look.curve) json["opacity"].push_back({at, opacity});
  for (const auto& [low, high] : look.clip) json["clip"].push_back({low, high});
  return json;
}

SolidLook readSolid(const Json& json) {
  SolidLook look{parseName<SolidLook::Style>(json.value("style", "volume"), solidStyles(), "style of 3D")};
  for (const Json& corner : json.value("opacity", Json::array()))
    look.curve.push_back({readShare(corner.at(0)), readShare(corner.at(1))});
  std::ranges::stable_sort(look.curve, {}, &SolidLook::Opacity::at);
  for (std::size_t axis = 0; axis < look.clip.size() && json.contains("clip"); ++axis) {
    const Interval kept{readShare(json["clip"].at(axis).at(0)), readShare(json["clip"].at(axis).at(1))};
    if (kept.high >= kept.low) look.clip[axis] = kept;
  }
  return look;
}

}  // namespace

Json pointJson(Vec3 point) { return {point.x, point.y, point.z}; }

Vec3 readPoint(const Json& json) {
  const Vec3 point{json.at(0), json.at(1), json.at(2)};
  if (!(length(point) <= 1e15)) throw usageError("it has a position beyond 1e15.");
  return point;
}

Json section(const Json& json, const char* key) { return json.value(key, Json::object()); }

Json looksJson(const Looks& looks) {
  Json json = Json::object();
  for (const auto& [subject, look] : looks) {
    if (!look.colourMap.empty()) json[subject]["colourMap"] = look.colourMap;
    if (look.range) json[subject]["range"] = {look.range->low, look.range->high};
    for (const auto& [number, channel] : look.channels) {
      Json entry{{"channel", number}, {"colour", bytesOfColour(channel.colour)}, {"shown", channel.shown}};
      if (channel.range) entry["range"] = {channel.range->low, channel.range->high};
      json[subject]["channels"].push_back(entry);
    }
  }
  return json;
}

Looks readLooks(const Json& json) {
  Looks looks;
  for (const auto& [subject, look] : json.items()) {
    looks[subject].colourMap = look.value("colourMap", "");
    looks[subject].range = readRange(look);
    for (const Json& entry : look.value("channels", Json::array()))
      looks[subject].channels[entry.at("channel")] = {readColour(entry.at("colour")), readRange(entry),
                                                      entry.value("shown", true)};
  }
  return looks;
}

Json viewJson(const ViewSettings& view) {
  Json json{
      {"compare", toText(view.compare)},
      {"wipe", view.wipe},
      {"frame", view.frame},
      {"wavelength", view.wavelength},
      {"labelOpacity", view.labelOpacity},
      {"deformedGrid", view.deformedGrid},
      {"overlays", view.overlays},
      {"exaggeration", view.exaggeration},
      {"orbit",
       {{"azimuth", view.orbit.azimuthDegrees}, {"altitude", view.orbit.altitudeDegrees}, {"zoom", view.orbit.zoom}}}};
  if (view.channel != allColours) json["channel"] = view.channel;
  if (view.lastStep) json["lastStep"] = *view.lastStep;
  if (view.crosshair) json["crosshair"] = pointJson(*view.crosshair);
  if (!view.soloPane.empty()) json["soloPane"] = view.soloPane;
  if (!view.layers.before.empty()) json["before"] = view.layers.before;
  if (!view.layers.after.empty()) json["after"] = view.layers.after;
  if (!view.linked) json["linked"] = false;
  if (!view.smooth) json["smooth"] = false;
  if (view.orbit.pan != Vec3{}) json["orbit"]["pan"] = pointJson(view.orbit.pan);
  if (view.labelLook != LabelLook{}) json["labels"] = labelsJson(view.labelLook);
  if (view.solidLook != SolidLook{}) json["3d"] = solidJson(view.solidLook);
  for (const auto& [pane, framing] : view.framings) {
    json["panes"][pane] = {{"centre", pointJson(framing.centre)}, {"pixelLength", framing.pixelLength}};
  }
  return json;
}

ViewSettings readView(const Json& json) {
  ViewSettings view;
  const auto read = [](const Json& from, const char* key, auto& value, double low, double high) {
    value = std::clamp(from.value(key, static_cast<double>(value)), low, high);
  };
  view.compare = parseCompare(json.value("compare", toText(view.compare)));
  read(json, "wipe", view.wipe, 0, 1);
  read(json, "frame", view.frame, 0, 1e15);
  read(json, "wavelength", view.wavelength, 0, 1e15);
  read(json, "channel", view.channel, everyChannel, 1e9);
  read(json, "labelOpacity", view.labelOpacity, 0, 1);
  read(json, "exaggeration", view.exaggeration, 0.01, 100);
  read(section(json, "orbit"), "azimuth", view.orbit.azimuthDegrees, -1e9, 1e9);
  read(section(json, "orbit"), "altitude", view.orbit.altitudeDegrees, -90, 90);
  read(section(json, "orbit"), "zoom", view.orbit.zoom, 0.4, 20);
  view.deformedGrid = json.value("deformedGrid", view.deformedGrid);
  view.overlays = json.value("overlays", view.overlays);
  view.soloPane = json.value("soloPane", "");
  view.layers = {json.value("before", ""), json.value("after", "")};
  view.linked = json.value("linked", view.linked);
  view.smooth = json.value("smooth", view.smooth);
  if (section(json, "orbit").contains("pan")) view.orbit.pan = readPoint(json["orbit"]["pan"]);
  view.labelLook = readLabels(section(json, "labels"));
  view.solidLook = readSolid(section(json, "3d"));
  if (json.contains("lastStep")) read(json, "lastStep", view.lastStep.emplace(), 0, 1e9);
  if (json.contains("crosshair")) view.crosshair = readPoint(json["crosshair"]);
  const Json panes = section(json, "panes");
  for (const auto& [pane, framing] : panes.items()) {
    view.framings[pane].centre = readPoint(framing.at("centre"));
    read(framing, "pixelLength", view.framings[pane].pixelLength, 1e-12, 1e12);
  }
  return view;
}

}  // namespace diptych::detail

#include "core/io/microscopy/zarr_image.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/microscopy/page_stack.h"
#include "core/io/notes.h"
#include "core/io/storage/text_file.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

Json attributesOf(const fs::path& folder) {
  constexpr int deepest = 64;
  const auto parse = [](const fs::path& file) {
    return Json::parse(readShortTextFile(file), [](int depth, Json::parse_event_t, Json&) { return depth < deepest; });
  };
  if (fs::exists(folder / "zarr.json"))
    return parse(folder / "zarr.json").value("/attributes/ome"_json_pointer, Json::object());
  return fs::exists(folder / ".zattrs") ? parse(folder / ".zattrs") : Json::object();
}

fs::path within(const fs::path& folder, const Json& name) {
  const fs::path relative = fs::path(name.get<std::string>()).lexically_normal();
  if (relative.empty() || relative.is_absolute() || *relative.begin() == ".." || relative == ".")
    throw fileError(folder, "names '" + relative.string() + "', which is outside it.");
  return folder / relative;
}

template <class Work>
auto asOmeZarr(const fs::path& folder, Work work) {
  try {
    return work();
  } catch (const Json::exception& failure) {
    throw fileError(folder, std::string("has attributes that are not OME-Zarr's (") + failure.what() + ").");
  }
}

/// Early versions have five axes and do not list them, or list their names alone.
Json axesOf(const Json& image) {
  Json axes = image.value("axes", Json{"t", "c", "z", "y", "x"});
  for (Json& axis : axes) {
    if (axis.is_string()) axis = {{"name", axis}};
  }
  return axes;
}

std::vector<int> rolesOf(const Json& axes, const fs::path& folder) {
  std::vector<int> roles(axes.size());
  int nextInSpace = xAxis;
  for (std::size_t i = axes.size(); i-- > 0;) {
    const std::string name = lowercase(axes[i].at("name")), type = axes[i].value("type", "");
    const std::size_t named = name.size() == 1 ? std::string_view("xyz").find(name[0]) : std::string::npos;
    roles[i] = type == "time" || name == "t" ? frameAxis
               : named != std::string::npos  ? static_cast<int>(named)
               : type == "space"             ? std::min<int>(nextInSpace++, zAxis)
                                             : channelAxis;
  }
  if (std::ranges::any_of(roles, [&](int role) { return std::ranges::count(roles, role) > 1; })) {
    throw fileError(folder, "has more axes than x, y, z, one of channels and one of time.");
  }
  return roles;
}

void readPlace(const Json& image, const Json& axes, const fs::path& folder, ZarrImage& zarr) {
  std::vector<double> scale(axes.size(), 1), offset(axes.size());
  for (const Json* owner : {&image.at("datasets").at(0), &image}) {
    for (const Json& change : owner->value("coordinateTransformations", Json::array())) {
      const std::string type = change.at("type");
      if (type == "identity") continue;
      if ((type != "scale" && type != "translation") || !change.contains(type)) {
        zarr.warnings.add({folder, "has a transformation (" + type + ") that is not applied."});
        continue;
      }
      for (std::size_t i = 0; i < axes.size(); ++i) {
        const double value = change[type].at(i);
        scale[i] *= type == "scale" ? value : 1;
        offset[i] = type == "scale" ? offset[i] * value : offset[i] + value;
      }
    }
  }
  Description& data = zarr.description;
  data.metadata[lengthUnitKey] = "pixel";
  Affine toWorld;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const int axis = zarr.axes[i];
    const std::string unit = axes[i].value("unit", "");
    const std::optional<double> factor = axis == frameAxis ? secondsPerUnit(unit) : millimetresPerUnit(unit);
    if (axis == frameAxis && factor)
      data.frameSeconds = evenSeconds(data.frames, offset[i] * *factor, scale[i] * *factor);
    if (axis > zAxis) continue;
    if (!factor && scale[i] != 1)
      zarr.warnings.add(
          {folder, "gives the spacing in " + std::string(1, "xyz"[axis]) + " no known unit; it is taken as mm."});
    if (axis == xAxis && factor) data.metadata[lengthUnitKey] = unit;
    toWorld.axes[axis][axis] = scale[i] * factor.value_or(1);
    toWorld.origin[axis] = offset[i] * factor.value_or(1);
  }
  place(data, toWorld);
}

void readNames(const Json& attributes, Description& data) {
  const Json channels = attributes.value("/omero/channels"_json_pointer, Json::array());
  for (std::size_t i = 0; i < channels.size() && std::ssize(channels) == data.channels; ++i)
    data.channelNames.push_back(channels[i].value("label", ""));
  if (!attributes.contains("image-label") || data.channels > 1 || !isInteger(data.encoding.type)) return;
  data.kind = Kind::labels;
  data.labelsByFile = true;
  for (const Json& label : attributes["image-label"].value("properties", Json::array())) {
    if (label.contains("name") && label["name"].is_string())
      data.labelNames[label.at("label-value")].name = label["name"];
  }
}

}  // namespace

std::vector<SeriesChoice> zarrImagesIn(const fs::path& store) {
  return asOmeZarr(store, [&] {
    const Json attributes = attributesOf(store);
    if (attributes.contains("multiscales")) return std::vector<SeriesChoice>{{"The image", "."}};
    std::vector<SeriesChoice> images;
    const auto add = [&](const fs::path& folder) {
      images.push_back({folder.lexically_relative(store), "./" + folder.lexically_relative(store).string()});
    };
    const auto addWell = [&](const fs::path& well) {
      for (const Json& field : attributesOf(well).value("/well/images"_json_pointer, Json::array()))
        add(within(well, field.at("path")));
    };
    addWell(store);
    for (const Json& well : attributes.value("/plate/wells"_json_pointer, Json::array()))
      addWell(within(store, well.at("path")));
    if (!images.empty()) return images;
    for (int i = 0; attributesOf(store / std::to_string(i)).contains("multiscales"); ++i)
      add(store / std::to_string(i));
    if (images.empty())
      throw fileError(store, "is Zarr, but holds no image that OME-Zarr describes.",
                      {"Name the folder of an image, or save the array as .npy."});
    return images;
  });
}

ZarrImage readZarrImage(const fs::path& folder) {
  return asOmeZarr(folder, [&] {
    const Json attributes = attributesOf(folder);
    const Json& image = attributes.at("multiscales").at(0);
    if (image.contains("coordinateSystems"))
      throw fileError(folder, "is of a later OME-Zarr than 0.5.", {"Save it as 0.4 or 0.5."});
    const Json axes = axesOf(image);
    ZarrImage zarr{.axes = rolesOf(axes, folder)};
    for (const Json& level : image.at("datasets")) zarr.levels.push_back(within(folder, level.at("path")));
    zarr.finest = std::make_shared<ZarrArray>(within(folder, image.at("datasets").at(0).at("path")), zarr.axes);
    zarr.description = zarr.finest->description();
    readPlace(image, axes, folder, zarr);
    readNames(attributes, zarr.description);
    return zarr;
  });
}

}  // namespace diptych::detail

#include "core/workspace/workspace_file.h"

#include <algorithm>
#include <cmath>

#include "core/data/names.h"
#include "core/io/photoacoustic/detector_pattern.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/text_file.h"
#include "core/recipe/json_text.h"
#include "core/steps/json.h"
#include "core/steps/layers/names.h"
#include "core/steps/step_type.h"
#include "core/workspace/view_json.h"

namespace diptych {
namespace {

namespace fs = std::filesystem;
using namespace detail;

void require(bool condition, const std::string& message) {
  if (!condition) throw usageError(message);
}

std::vector<std::string> shapeNames() { return {"line", "rectangle", "ellipse", "polygon", "angle"}; }

bool existsAt(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

std::string relativeTo(const fs::path& folder, const fs::path& path) {
  return fs::absolute(path).lexically_normal().lexically_proximate(fs::absolute(folder).lexically_normal());
}

std::string resolvedIn(const fs::path& folder, const fs::path& path) {
  return fs::absolute(folder / path).lexically_normal();
}

Json pathJson(const std::string& name, const fs::path& folder) {
  if (isSampleName(name)) return {{"sample", name}};
  return {{"path", relativeTo(folder, name)}, {"absolutePath", fs::absolute(name).string()}};
}

std::string readPath(const Json& json, const fs::path& folder) {
  if (json.contains("sample")) return json["sample"];
  const std::string beside = resolvedIn(folder, json.at("path").get<std::string>()),
                    former = json.value("absolutePath", "");
  return !inputExists(beside) && inputExists(former) ? former : beside;
}

/// Calls `change` for the value of each parameter that names a file.
template <class Change>
void forEachFile(Recipe& recipe, Change change) {
  for (Step& step : recipe.steps) {
    for (auto& [name, value] : step.values) {
      const Parameter& parameter = findParameter(findStepType(step.op), name);
      if (parameter.type == ParameterType::file && std::ranges::count(parameter.choices, value) == 0) change(value);
    }
  }
}

Json inputJson(const std::string& name, const OpenOptions& options, const fs::path& folder) {
  Json json = pathJson(name, folder);
  if (options.kind) json["kind"] = toText(*options.kind);
  if (!options.crs.empty()) json["crs"] = options.crs;
  if (options.nodata) json["nodata"] = toText(*options.nodata);  // As text, since JSON has no NaN.
  if (options.layout == Layout::channelsFirst) json["layout"] = "chw";
  if (options.ignoreExif) json["exif"] = "ignore";
  if (options.joinChannels) json["joinChannels"] = true;
  if (!options.series.empty()) json["series"] = options.series;
  if (options.resampleUneven) json["uneven"] = "resample";
  if (!options.field.empty()) json["field"] = options.field;
  if (options.band > 0) json["band"] = options.band;
  if (options.heightColours != HeightColours::none) json["heights"] = toText(options.heightColours);
  if (!options.detectors.empty())
    json["detectors"] = detail::namesPattern(options.detectors) ? Json(options.detectors.string())
                                                                : pathJson(options.detectors, folder);
  if (options.samplingHertz != 0) json["samplingRate"] = options.samplingHertz;
  if (!options.variable.empty()) json["variable"] = options.variable;
  if (options.timeAxis) json["timeAxis"] = *options.timeAxis;
  if (options.delayMicroseconds) json["delay"] = *options.delayMicroseconds;
  if (!options.wavelengthsNanometres.empty()) json["wavelengths"] = options.wavelengthsNanometres;
  if (!options.impulseResponse.empty()) json["impulseResponse"] = pathJson(options.impulseResponse, folder);
  return json;
}

OpenOptions readOptions(const Json& json, const fs::path& folder) {
  OpenOptions options;
  if (json.contains("kind")) options.kind = parseKind(json["kind"]);
  options.crs = json.value("crs", "");
  options.nodata = toNumber(json.value("nodata", ""));
  if (json.value("layout", "") == "chw") options.layout = Layout::channelsFirst;
  options.ignoreExif = json.value("exif", "") == "ignore";
  options.joinChannels = json.value("joinChannels", false);
  options.series = json.value("series", "");
  options.resampleUneven = json.value("uneven", "") == "resample";
  options.field = json.value("field", "");
  options.band = json.value("band", 0);
  options.heightColours = parseHeightColours(json.value("heights", ""));
  if (json.contains("detectors"))
    options.detectors =
        json["detectors"].is_string() ? json["detectors"].get<std::string>() : readPath(json["detectors"], folder);
  options.samplingHertz = json.value("samplingRate", 0.0);
  options.variable = json.value("variable", "");
  if (json.contains("timeAxis"))
    options.timeAxis = static_cast<int>(std::clamp(json["timeAxis"].get<double>(), -1., 9.));
  if (json.contains("delay")) options.delayMicroseconds = json["delay"].get<double>();
  options.wavelengthsNanometres = json.value("wavelengths", std::vector<double>());
  if (json.contains("impulseResponse")) options.impulseResponse = readPath(json["impulseResponse"], folder);
  return options;
}

InputNames readInputs(const Json& workspace, const fs::path& folder) {
  const Json& input = workspace.at("input");
  InputNames names{.image = readPath(input, folder), .options = readOptions(input, folder)};
  if (workspace.contains("labels")) names.labels = readPath(workspace["labels"], folder);
  const Json layers = section(workspace, "layers");
  require(layers.is_object(), "its 'layers' must be a JSON object, in braces.");
  for (const auto& [name, layer] : layers.items()) {
    require(whyNoLayerName(name).empty(), whyNoLayerName(name));
    names.layers[name] = {readPath(layer, folder), readOptions(layer, folder)};
  }
  return names;
}

Json markJson(const Mark& mark) {
  Json points = Json::array();
  for (const Vec3 point : mark.points) points.push_back(pointJson(point));
  return {{"name", mark.name}, {"shape", shapeNames()[static_cast<int>(mark.shape)]}, {"points", points}};
}

Mark readMark(const Json& json) {
  Mark mark{json.at("name"), parseName<Mark::Shape>(json.at("shape"), shapeNames(), "shape")};
  for (const Json& point : json.at("points")) mark.points.push_back(readPoint(point));
  const std::size_t count = mark.points.size();
  const std::size_t wanted = mark.shape == Mark::Shape::line ? 2 : mark.shape == Mark::Shape::angle ? 3 : 4;
  require(mark.shape == Mark::Shape::polygon ? count >= 3 : count == wanted,
          "the region '" + mark.name + "' has the wrong number of points for its shape.");
  return mark;
}

}  // namespace

bool isWorkspaceName(const std::string& name) { return lowercase(name).ends_with(workspaceExtension); }

std::string toJson(const Workspace& workspace, const fs::path& folder) {
  Recipe recipe = workspace.edits.recipe;
  Json absolutePaths = Json::object();
  forEachFile(recipe, [&](std::string& value) {
    if (!existsAt(value)) return;
    const std::string absolute = fs::absolute(value);
    absolutePaths[value = relativeTo(folder, value)] = absolute;
  });
  Json json{{"format", workspaceFormat},
            {"input", inputJson(workspace.inputs.image, workspace.inputs.options, folder)}};
  if (!workspace.inputs.labels.empty()) json["labels"] = pathJson(workspace.inputs.labels, folder);
  for (const auto& [name, file] : workspace.inputs.layers) {
    json["layers"][name] = inputJson(file.name, file.options, folder);
  }
  json["recipe"] = Json::parse(toJson(recipe));
  if (!absolutePaths.empty()) json["absolutePaths"] = absolutePaths;
  json["regions"] = Json::array();
  for (const Mark& mark : workspace.edits.marks) json["regions"].push_back(markJson(mark));
  json["looks"] = looksJson(workspace.edits.looks);
  json["view"] = viewJson(workspace.view);
  return jsonText(json, 2) + "\n";
}

Workspace workspaceFromJson(const std::string& text, const fs::path& folder) {
  try {
    const Json json = parseJson(text);
    require(json.contains("format") && json.contains("input"), "it is not a workspace: it lacks 'format' or 'input'.");
    require(json["format"].get<double>() <= workspaceFormat,
            "it was saved by a newer version; update Diptych to open it.");
    Workspace workspace{
        readInputs(json, folder), {.looks = readLooks(section(json, "looks"))}, readView(section(json, "view"))};
    if (json.contains("recipe")) workspace.edits.recipe = draftFromJson(jsonText(json["recipe"]));
    forEachFile(workspace.edits.recipe, [&](std::string& value) {
      const std::string former = section(json, "absolutePaths").value(value, value);
      value = existsAt(folder / value) ? resolvedIn(folder, value) : former;
    });
    for (const Json& mark : json.value("regions", Json::array())) workspace.edits.marks.push_back(readMark(mark));
    if (workspace.view.lastStep >= workspace.edits.recipe.steps.size()) workspace.view.lastStep.reset();
    return workspace;
  } catch (const Json::exception& error) {
    throw usageError("it is damaged, or not a workspace: " + causeOf(error) + ".");
  }
}

Workspace loadWorkspace(const fs::path& path) {
  const std::string text = readShortTextFile(path);
  try {
    return workspaceFromJson(text, fs::absolute(path).parent_path());
  } catch (const Error& error) {
    throw error.within(path);
  }
}

}  // namespace diptych

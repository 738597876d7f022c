#include "core/batch/annotation_files.h"

#include <algorithm>
#include <cmath>

#include "core/batch/out_folder.h"
#include "core/data/text.h"
#include "core/io/storage/text_file.h"
#include "core/recipe/json_text.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

std::string withoutExtension(const fs::path& name) { return (name.parent_path() / stemOf(name)).lexically_normal(); }

void addObject(const nlohmann::json& object, Annotations& image) {
  const auto [left, top, width, height] = object.at("bbox").get<std::array<double, 4>>();
  Rows& boxes = *image.boxes;
  const auto keypoints = object.value("keypoints", std::vector<double>{});
  for (std::size_t i = 0; i + 3 <= keypoints.size(); i += 3) {
    if (!image.points) image.points.emplace();
    const bool isMarked = keypoints[i + 2] > 0;
    image.points->push_back(
        {isMarked ? keypoints[i] : NAN, isMarked ? keypoints[i + 1] : NAN, keypoints[i + 2], 1. * boxes.size()});
  }
  boxes.push_back({left, top, left + width, top + height, object.at("category_id").get<double>()});
}

AnnotationFiles readCoco(const fs::path& path) try {
  const nlohmann::json json = nlohmann::json::parse(File(path).contents());
  AnnotationFiles read{.isCoco = true, .files = {path}};
  std::map<nlohmann::json, Annotations*> byId;
  for (const auto& image : json.at("images")) {
    const std::string name = image.at("file_name");
    const auto [entry, fresh] = read.byStem.emplace(withoutExtension(name), Annotations{.boxes = Rows{}});
    if (!fresh || !byId.emplace(image.at("id"), &entry->second).second)
      throw fileError(path, "lists the name or the id of '" + name + "' twice.");
    if (image.contains("width"))
      entry->second.drawnOn = {image.at("width").get<double>(), image.at("height").get<double>()};
  }
  std::int64_t crowds = 0;
  for (const auto& object : json.at("annotations")) {
    const auto image = byId.find(object.at("image_id"));
    if (image == byId.end()) throw fileError(path, "has an annotation of an image that it does not list.");
    const nlohmann::json crowd = object.value("iscrowd", nlohmann::json(0));
    crowd == 1 || crowd == true ? void(++crowds) : addObject(object, *image->second);
  }
  if (crowds > 0) read.warnings.add({path, "has " + std::to_string(crowds) + " crowds, which are left out."});
  read.categories = json.value("categories", nlohmann::json::array()).dump();
  for (const auto& category : json.value("categories", nlohmann::json::array()))
    read.classes.emplace_back(category.at("id"), category.at("name"));
  return read;
} catch (const nlohmann::json::exception& error) {
  throw fileError(path, "is not in COCO's format: " + causeOf(error));
}

Rows yoloBoxes(const fs::path& path) {
  Rows boxes;
  const std::string text = readTextFile(path);
  for (const std::string_view line : linesOf(text)) {
    std::vector<double> row;
    for (const std::string& word : split(join(split(line, "\t"), " "), " ")) {
      if (!trimmed(word).empty()) row.push_back(toNumber(trimmed(word)).value_or(NAN));
    }
    if (row.empty()) continue;
    constexpr double overhang = 1.5;
    if (row.size() != 5 || !(row[0] >= 0) ||
        !std::all_of(row.begin() + 1, row.end(), [](double share) { return share >= 0 && share < overhang; }))
      throw fileError(path, "has a line that is not a class and a box's centre and size, as shares of the picture.");
    boxes.push_back({row[1] - row[3] / 2, row[2] - row[4] / 2, row[1] + row[3] / 2, row[2] + row[4] / 2, row[0]});
  }
  return boxes;
}

AnnotationFiles readYolo(const fs::path& folder) {
  AnnotationFiles read;
  for (const fs::path& file : filesNamedBy(folder)) {
    if (extensionOf(file) != ".txt" || file.filename() == "classes.txt") continue;
    read.byStem[withoutExtension(file.lexically_relative(folder))] = {.boxes = yoloBoxes(file), .areRelative = true};
    read.files.push_back(file);
  }
  if (read.files.empty()) throw fileError(folder, "holds no .txt of YOLO.");
  return read;
}

std::string yoloText(const AnnotatedOutput& output) {
  const auto [width, height] = output.size;
  std::string text;
  for (const std::vector<double>& box : output.boxes) {
    text += toText(box[4]);
    for (const double share : {(box[0] + box[2]) / 2 / width, (box[1] + box[3]) / 2 / height, (box[2] - box[0]) / width,
                               (box[3] - box[1]) / height})
      text += " " + toText(share, 7);
    text += "\n";
  }
  return text;
}

std::string cocoText(const AnnotationFiles& read, const std::vector<AnnotatedOutput>& outputs) {
  Json images = Json::array(), objects = Json::array();
  for (const auto& [name, size, boxes] : outputs) {
    images.push_back({{"id", images.size() + 1}, {"file_name", name}, {"width", size[0]}, {"height", size[1]}});
    for (const std::vector<double>& box : boxes) {
      const double width = box[2] - box[0], height = box[3] - box[1];
      objects.push_back({{"id", objects.size() + 1},
                         {"image_id", images.size()},
                         {"category_id", std::llround(box[4])},
                         {"bbox", {box[0], box[1], width, height}},
                         {"area", width * height},
                         {"iscrowd", 0}});
      int marked = 0;
      for (std::size_t i = 5; i + 3 <= box.size(); i += 3) {
        for (const Json& number : {Json(box[i]), Json(box[i + 1]), Json(std::llround(box[i + 2]))})
          objects.back()["keypoints"].push_back(number);
        marked += box[i + 2] > 0;
        objects.back()["num_keypoints"] = marked;
      }
    }
  }
  return jsonText({{"images", images}, {"annotations", objects}, {"categories", Json::parse(read.categories)}}) + "\n";
}

}  // namespace

const Annotations* AnnotationFiles::find(const std::string& stem) const {
  static const Annotations none{.boxes = Rows{}};
  const auto found = byStem.find(stem);
  return found != byStem.end() ? &found->second : isCoco ? nullptr : &none;
}

AnnotationFiles readAnnotations(const fs::path& path) {
  return fs::is_directory(path) ? readYolo(path) : readCoco(path);
}

Rows movedObjects(Engine& engine, const Plan& plan, Annotations annotations, double leastVisible, const Job& job) {
  if (!annotations.boxes) return {};
  for (std::size_t i = 0; i < annotations.boxes->size(); ++i) (*annotations.boxes)[i].push_back(static_cast<double>(i));
  const Annotations result = moved(engine, plan, annotations, leastVisible, job);
  const auto& size = plan.output.grid.size;
  std::map<double, std::vector<double>> keypoints;
  for (const std::vector<double>& point : result.points.value_or(Rows{})) {
    const bool isShown = point[0] >= 0 && point[0] <= size[0] && point[1] >= 0 && point[1] <= size[1];
    for (int i = 0; i < 3; ++i) keypoints[point[3]].push_back(isShown ? point[i] : 0);
  }
  Rows objects = result.boxes.value_or(Rows{});
  for (std::vector<double>& object : objects) {
    const std::vector<double>& own = keypoints[object.back()];
    object.pop_back();
    object.insert(object.end(), own.begin(), own.end());
  }
  return objects;
}

void writeAnnotations(const fs::path& folder, const AnnotationFiles& read,
                      const std::vector<AnnotatedOutput>& outputs) {
  const auto write = [&](const fs::path& path, const std::string& text) {
    checkWritable(path, {.overwrite = true, .protectedFiles = read.isCoco ? read.files : Files{}});
    replaceFile(path, text);
  };
  if (read.isCoco) return write(folder / "annotations.json", cocoText(read, outputs));
  for (const AnnotatedOutput& output : outputs)
    write(folder / (withoutExtension(output.name) + ".txt"), yoloText(output));
}

}  // namespace diptych::detail

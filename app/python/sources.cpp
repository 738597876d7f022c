#include "app/python/sources.h"

#include <set>

#include "core/batch/annotation_files.h"
#include "core/io/storage/file.h"
#include "core/io/write.h"
#include "core/workspace/workspace_file.h"

namespace diptych::python {
namespace {

using detail::Rows;

/// Names keep their bytes, as Python's own do.
nb::object nameOf(const std::string& name) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(name.data(), std::ssize(name)));
}
std::string bytesOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

Items find(const Words& inputs, const std::string& labelsFolder, const std::string& annotationsPath) {
  Items items;
  Warnings warnings;
  interruptibly([&](const Job&) {
    const auto annotations =
        annotationsPath.empty() ? std::nullopt : std::optional(detail::readAnnotations(annotationsPath));
    std::set<std::string> met;
    for (const BatchItem& found : detail::findItems({.inputs = inputs, .labelsFolder = labelsFolder}, warnings)) {
      if (!labelsFolder.empty() && found.labels.empty())
        throw fileError(found.input, "has no labels in '" + labelsFolder + "'.");
      const detail::Annotations* own = annotations ? annotations->find(found.stem) : nullptr;
      if (annotations && own == nullptr) continue;
      items.push_back({.key = found.name,
                       .name = found.input,
                       .labels = found.labels,
                       .isRecord = found.isRecord,
                       .annotations = own ? std::make_shared<const detail::Annotations>(*own) : nullptr});
      if (annotations && annotations->byStem.contains(found.stem)) met.insert(found.stem);
    }
    if (!annotations) return;
    if (met.empty()) throw fileError(annotationsPath, "names none of the images.");
    warnings.append(annotations->warnings);
    if (const std::size_t absent = annotations->byStem.size() - met.size(); absent > 0)
      warnings.add({annotationsPath, "names " + std::to_string(absent) + " images that are not there."});
  });
  warn(warnings);
  return items;
}

void append(Items& items, const nb::bytes& key, const nb::bytes& name, const std::optional<nb::bytes>& file) {
  items.push_back({.key = bytesOf(key),
                   .name = bytesOf(name),
                   .bytes = file ? std::make_shared<const std::string>(bytesOf(*file)) : nullptr});
}

void annotate(Items& items, std::size_t index, const std::optional<Rows>& boxes, const std::optional<Rows>& points) {
  items.at(index).annotations = std::make_shared<const detail::Annotations>(detail::Annotations{boxes, points});
}

void saveWorkspace(const std::filesystem::path& path, const InputNames& inputs, const Recipe& recipe, bool overwrite) {
  const Workspace workspace{.inputs = inputs, .edits = {.recipe = recipe}};
  writeTextFile(path, toJson(workspace, std::filesystem::absolute(path).parent_path()), {.overwrite = overwrite});
}

}  // namespace

void bindSources(nb::module_& module) {
  nb::class_<Items>(module, "Items")
      .def(nb::init<>())
      .def_static("find", &find)
      .def("__len__", &Items::size)
      .def("append", &append, nb::arg(), nb::arg(), nb::arg().none())
      .def("pick",
           [](const Items& items, const std::vector<std::size_t>& indices) {
             Items picked(indices.size());
             for (std::size_t i = 0; i < indices.size(); ++i) picked[i] = items.at(indices[i]);
             return picked;
           })
      .def("key", [](const Items& items, std::size_t index) { return nameOf(items.at(index).key); })
      .def("names",
           [](const Items& items, std::size_t index) {
             return nb::make_tuple(nameOf(items.at(index).name), nameOf(items.at(index).labels));
           })
      .def("set_key", [](Items& items, std::size_t index, const nb::bytes& key) { items.at(index).key = bytesOf(key); })
      .def("set_labels",
           [](Items& items, std::size_t index, const nb::bytes& name) { items.at(index).labels = bytesOf(name); })
      .def("set_class",
           [](Items& items, std::size_t index, std::int64_t number) { items.at(index).classNumber = number; })
      .def("annotate", &annotate, nb::arg(), nb::arg().none(), nb::arg().none());

  module.def(
      "save_workspace",
      [](const std::string& path, const std::string& image, const std::string& labels, const Words& words,
         const std::map<std::string, std::pair<std::string, Words>>& layers, const Recipe& recipe, bool overwrite) {
        InputNames inputs{image, labels, openOptionsOf(words)};
        for (const auto& [name, file] : layers) inputs.layers[name] = {file.first, openOptionsOf(file.second)};
        saveWorkspace(path, inputs, recipe, overwrite);
      });
}

}  // namespace diptych::python

#include "app/arguments/settings.h"
#include "app/python/sources.h"
#include "app/python/tensors.h"
#include "core/feed/epoch.h"
#include "kernels/jpeg/nvjpeg.h"
#include "kernels/runtime/parallel.h"

namespace diptych::python {
namespace {

using detail::LoadedBatch;
using HeldLoader = Held<detail::Loader>;
using HeldEpoch = Held<detail::Epoch>;

/// Those that may be running. The GIL guards it.
std::vector<std::weak_ptr<detail::Epoch>>& epochs() {
  static std::vector<std::weak_ptr<detail::Epoch>> all;
  std::erase_if(all, [](const auto& epoch) { return epoch.expired(); });
  return all;
}

void stopEpochs() {
  for (const auto& each : epochs()) {
    if (const auto epoch = each.lock()) epoch->stop();
  }
}

std::size_t bytesIn(const std::string& size) { return size.empty() ? 0 : memoryFrom(CommandLine({"--memory", size})); }

bool decodesOnGpu(Device device, const std::string& decoder) {
  const std::string obstacle = decoder == "cpu" ? ""
                               : device.isGpu() ? kernels::detail::whyNoNvjpeg()
                                                : "the loader is not on a GPU";
  if (decoder == "gpu" && !obstacle.empty())
    throw Error(ErrorCode::device, "JPEGs cannot be decoded on the GPU: " + obstacle + ".");
  if (decoder == "auto" && device.isGpu() && !obstacle.empty())
    warn({"JPEGs are decoded on the CPU, since " + obstacle + ". Install diptych[cuda], or pass decoder=\"cpu\"."});
  return decoder != "cpu" && obstacle.empty();
}

HeldLoader create(const Items& items, const Recipe& recipe, const std::map<std::string, const HeldInputs*>& layers,
                  const Words& words, const nb::dict& given) {
  const auto get = [&]<class T>(const char* name, T& value) { value = nb::cast<T>(given[name]); };
  const auto text = [&](const char* name) { return nb::cast<std::string>(given[name]); };
  detail::LoaderOptions options{.recipe = recipe, .dealing = {.seed = recipe.seed}};
  get("batch_size", options.dealing.batchSize);
  get("shuffle", options.dealing.shuffles);
  get("drop_last", options.dealing.dropsLast);
  get("rank", options.dealing.rank);
  get("world_size", options.dealing.worldSize);
  get("steps_per_epoch", options.dealing.stepsPerEpoch);
  get("min_visible", options.leastVisible);
  get("prefetch", options.batchesAhead);
  options.threads = nb::cast<std::optional<int>>(given["threads"]).value_or(cpuThreads());
  options.engine = {deviceNamed(text("device")), bytesIn(text("memory"))};
  options.store = {openOptionsOf(words), decodesOnGpu(options.engine.device, text("decoder")), bytesIn(text("cache"))};
  if (!text("dtype").empty()) options.element = detail::parseElement(text("dtype"));
  options.labelElement = detail::parseElement(text("label_dtype"));
  options.layout = nb::cast<bool>(given["channels_first"]) ? Layout::channelsFirst : Layout::channelsLast;
  nb::list lenders;
  for (const auto& [name, layer] : layers) {
    options.layers[name] = (*layer)->front().image;
    lenders.append(layer->lenders());
  }
  std::shared_ptr<detail::Loader> loader;
  interruptibly([&](const Job&) { loader = std::make_shared<detail::Loader>(items, options); });
  return {loader, lenders};
}

/// `given` has inputs, each with the items that they stand for.
HeldEpoch start(const HeldLoader& loader, std::int64_t number, std::int64_t firstBatch,
                const std::vector<std::pair<const HeldInputs*, std::vector<std::size_t>>>& given) {
  std::vector<detail::ItemStore::Opened> opened(given.empty() ? 0 : loader->store.items.size());
  nb::list lenders;
  lenders.append(loader.lenders());
  for (const auto& [inputs, items] : given) {
    for (std::size_t i = 0; i < items.size(); ++i)
      opened.at(items[i]) = std::make_shared<detail::OpenedItem>((*inputs)->at(i));
    lenders.append(inputs->lenders());
  }
  const auto epoch = std::make_shared<detail::Epoch>(loader.shared(), number, firstBatch, std::move(opened));
  epochs().emplace_back(epoch);
  return {epoch, lenders};
}

nb::dict toDict(const LoadedBatch& batch) {
  nb::dict parts;
  for (const auto& [name, tensor] :
       {std::pair{"images", &batch.images}, {"labels", &batch.labels}, {"classes", &batch.classes}})
    parts[name] = *tensor ? lent(**tensor) : nb::none();
  nb::list items, samples, repeats, boxes, points, failures;
  for (const auto& [item, sample, isRepeat] : batch.visits) {
    items.append(item);
    samples.append(sample);
    repeats.append(isRepeat);
  }
  for (const detail::Annotations& annotations : batch.annotations) {
    boxes.append(annotations.boxes);
    points.append(annotations.points);
  }
  for (const auto& [visit, error] : batch.failures)
    failures.append(nb::make_tuple(visit.item, error.code() == ErrorCode::file,
                                   nb::steal(PyUnicode_DecodeFSDefault(error.what()))));
  for (const auto& [name, list] : {std::pair{"items", items},
                                   {"samples", samples},
                                   {"repeats", repeats},
                                   {"boxes", boxes},
                                   {"points", points},
                                   {"failures", failures}})
    parts[name] = list;
  return parts;
}

std::optional<nb::dict> next(const HeldEpoch& epoch) {
  if (epoch.isInherited()) throw usageError("an epoch does not go on in a forked process; begin one there.");
  while (!epoch->isOver()) {
    const std::optional<LoadedBatch> batch = [&] {
      const WithoutGil released;
      return epoch->next(std::chrono::milliseconds(50));
    }();
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!batch) continue;
    warn(batch->warnings);
    return toDict(*batch);
  }
  return std::nullopt;
}

}  // namespace

void bindLoader(nb::module_& module) {
  // Their threads must end before the process's statics do.
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(&stopEpochs));
  nb::module_::import_("os").attr("register_at_fork")(nb::arg("after_in_child") =
                                                          nb::cpp_function([] { epochs().clear(); }));
  nb::class_<HeldEpoch>(module, "Epoch").def("next", &next);
  nb::class_<HeldLoader>(module, "Loader")
      .def_static("create", &create)
      .def("start", &start)
      .def("__len__", [](const HeldLoader& loader) { return loader->orderOf(0).batches(); });
}

}  // namespace diptych::python

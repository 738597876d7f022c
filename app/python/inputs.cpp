#include <algorithm>
#include <mutex>

#include "app/python/tensors.h"
#include "core/batch/stamps.h"
#include "core/engine/passes/sources.h"
#include "core/feed/array_input.h"
#include "core/run/outline.h"
#include "kernels/runtime/error.h"

namespace diptych::python {
namespace {

HeldInputs held(std::vector<Inputs> inputs, nb::object lenders) {
  return {std::make_shared<const std::vector<Inputs>>(std::move(inputs)), std::move(lenders)};
}

/// Uses the stream that the producers of a GPU's arrays are asked to hold up until their values are complete.
void withEntryStream(Device gpu, const std::function<void(Stream&)>& use) {
  static std::mutex mutex;
  static auto* const streams = new std::map<Device, Stream>;  // They outlast CUDA's own end.
  const std::scoped_lock lock(mutex);
  use(streams->try_emplace(gpu, gpu).first->second);
}

std::uintptr_t entryStream(int index) {
  static std::map<int, std::uintptr_t> known;
  std::uintptr_t handle = known[index];
  if (handle != 0) return handle;
  interruptibly([&](const Job&) {
    withEntryStream({index}, [&](Stream& stream) { handle = reinterpret_cast<std::uintptr_t>(stream.cuda()); });
  });
  return known[index] = handle;
}

HeldInputs read(const std::string& name, const std::string& labels, const Words& words, std::uint64_t token) {
  const OpenOptions options = openOptionsOf(words);
  Inputs inputs;
  interruptibly([&](const Job&) {
    inputs = openInputs(name, labels, options);
    const Key key = Key{}.with(token, detail::stampOf(filesRead(inputs)));
    inputs.image = detail::named(inputs.image, key);
    if (inputs.labels) inputs.labels = detail::named(*inputs.labels, key.with("labels"));
  });
  return held({inputs}, nb::none());
}

HeldInputs overArrays(const std::vector<Array>& arrays, bool stacked, const Words& words, const std::string& axes,
                      const std::vector<double>& spacing, const std::vector<double>& origin) {
  const detail::ArrayOptions options{openOptionsOf(words), axes, spacing, origin};
  std::vector<detail::Tensor> tensors(arrays.size());
  std::ranges::transform(arrays, tensors.begin(), borrowed);
  std::vector<Inputs> all;
  interruptibly([&](const Job& job) {
    for (detail::Tensor& tensor : tensors) {
      if (tensor.device.isGpu()) withEntryStream(tensor.device, &Stream::wait);
      tensor.axes.resize(tensor.shape.size());
      for (std::int64_t i = 0; i < (stacked ? tensor.shape.at(0) : 1); ++i)
        all.push_back({detail::datasetOver(stacked ? tensor[i] : tensor, options)});
      job.checkpoint();
    }
  });
  const nb::capsule lenders(new std::vector(arrays),
                            [](void* kept) noexcept { delete static_cast<std::vector<Array>*>(kept); });
  return held(std::move(all), lenders);
}

HeldInputs withLabels(const HeldInputs& images, const HeldInputs& labels) {
  std::vector<Inputs> all = *images.shared();
  for (std::size_t i = 0; i < all.size(); ++i) {
    Dataset& own = all[i].labels.emplace(labels->at(i).image);
    if (own.description.kind != Kind::labels)
      throw usageError("the labels are no label map.", {"Open them with kind=\"labels\"."});
    // A bare array lies where its image does, if it has that size.
    Grid& grid = own.description.grid;
    if (own.name == "array.npy" && grid.size == all[i].image.description.grid.size)
      grid = all[i].image.description.grid;
  }
  return held(std::move(all), nb::make_tuple(images.lenders(), labels.lenders()));
}

HeldInputs withLayer(const HeldInputs& inputs, const std::string& name, const HeldInputs& layer) {
  Inputs all = inputs->front();
  all.layers[name] = layer->front().image;
  return held({all}, nb::make_tuple(inputs.lenders(), layer.lenders()));
}

void check(const HeldInputs& inputs, const Recipe& recipe) {
  const Outline planned = outline(inputs->front(), recipe);
  if (!planned.error.empty()) throw Error(planned.mistake, ErrorCode::usage);
}

}  // namespace

void bindInputs(nb::module_& module) {
  module.def("entry_stream", &entryStream);
  nb::class_<HeldInputs>(module, "Inputs")
      .def_static("read", &read)
      .def_static("over_arrays", &overArrays)
      .def("with_labels", &withLabels)
      .def("with_layer", &withLayer)
      .def("check", &check)
      .def("warn", [](const HeldInputs& inputs) { warn(inputs->front().warnings()); })
      .def_prop_ro("has_labels", [](const HeldInputs& inputs) { return inputs->front().labels.has_value(); });
}

}  // namespace diptych::python

#include "core/feed/batch_in_making.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/feed/delivery.h"

namespace diptych::detail {

BatchInMaking::BatchInMaking(Loader& loader, std::vector<Visit> visits) : loader_(loader), samples_(visits.size()) {
  for (std::size_t slot = 0; slot < visits.size(); ++slot) samples_[slot].visit = visits[slot];
}

Tensor BatchInMaking::allocate(Stream& stream, const Description& data, Element element, bool hasChannels) const {
  const bool channelsFirst = loader_.options.layout == Layout::channelsFirst;
  std::vector<int> axes{sampleAxis};
  for (const int axis : {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis}) {
    if (axis == zAxis && hasChannels && channelsFirst) axes.push_back(channelAxis);
    if (axis <= yAxis || data.whole().size(axis) > 1) axes.push_back(axis);
  }
  if (hasChannels && !channelsFirst) axes.push_back(channelAxis);
  Tensor tensor = Tensor::dense(stream.device(), element, axes, data.whole(), data.channels, size());
  tensor.memory = loader_.lend(stream, tensor.denseBytes());
  return tensor;
}

std::string BatchInMaking::describe(std::int64_t slot, const Form& form) const {
  std::vector<std::string> sizes;
  for (int axis = 0; axis < axisCount; ++axis) {
    if (axis <= yAxis || form.region.size(axis) > 1) sizes.push_back(std::to_string(form.region.size(axis)));
  }
  return "'" + loader_.store.items[samples_[slot].visit.item].key + "' gives " + join(sizes, " x ") + " cells of " +
         std::to_string(form.channels) + " " + toText(form.element) + (form.labels ? " with labels" : "");
}

void BatchInMaking::admit(Stream& stream, std::int64_t slot, const Description& image, const Description* labels) {
  const Form form{image.whole(), image.channels,
                  loader_.options.element.value_or(kernels::detail::elementOf(arrayEncodingOf(image).type)),
                  labels ? std::optional(labels->whole()) : std::nullopt};
  const std::scoped_lock lock(mutex_);
  if (first_) {
    if (form == first_->second) return;
    throw usageError(
        "the samples of a batch must be alike, but " + describe(first_->first, first_->second) + " and " +
            describe(slot, form) + ".",
        {"Have the recipe crop or resize to one size and convert to one number of channels, and give a dtype."});
  }
  loaded_.images = allocate(stream, image, form.element, true);
  if (labels) loaded_.labels = allocate(stream, *labels, loader_.options.labelElement, false);
  first_ = {slot, form};
}

void BatchInMaking::warn(const Message& warning) {
  if (!loader_.isNews(warning.text())) return;
  const std::scoped_lock lock(mutex_);
  loaded_.warnings.add(warning);
}

void BatchInMaking::addClasses(Stream& stream) {
  std::vector<std::int64_t> classes;
  const Sample* lacking = nullptr;
  for (const Sample& sample : samples_) {
    if (sample.failure) continue;
    sample.classNumber ? classes.push_back(*sample.classNumber) : void(lacking = &sample);
  }
  if (classes.empty()) return;
  if (lacking)
    throw usageError("'" + loader_.store.items[lacking->visit.item].key +
                     "' has no class, and others of its batch have one.");
  Tensor& tensor =
      loaded_.classes.emplace(Tensor::dense(stream.device(), Element::int64, {sampleAxis}, {}, 1, std::ssize(classes)));
  tensor.memory = stream.isGpu() ? loader_.lend(stream, tensor.denseBytes()) : allocateOnHost(tensor.denseBytes());
  stream.copy(tensor.memory.get(), classes.data(), tensor.denseBytes());
  stream.wait();
}

void BatchInMaking::finish(Stream& stream, std::int64_t count) {
  const std::scoped_lock lock(mutex_);
  made_ += count;
  if (made_ < size()) return;
  std::vector<Tensor*> tensors;
  if (loaded_.images) tensors.push_back(&*loaded_.images);
  if (loaded_.labels) tensors.push_back(&*loaded_.labels);
  for (std::int64_t slot = 0; slot < size(); ++slot) {
    Sample& sample = samples_[slot];
    if (sample.failure) {
      loaded_.failures.emplace_back(sample.visit, *sample.failure);
      continue;
    }
    for (const Tensor* tensor : tensors) {
      if (loaded_.failures.empty()) continue;
      const Tensor values = (*tensor)[slot];
      stream.copy((*tensor)[std::ssize(loaded_.visits)].memory.get(), values.memory.get(), values.denseBytes());
    }
    loaded_.visits.push_back(sample.visit);
    loaded_.annotations.push_back(std::move(sample.annotations));
  }
  for (Tensor* tensor : tensors) tensor->shape.front() = std::ssize(loaded_.visits);
  if (!loaded_.failures.empty()) stream.wait();
  addClasses(stream);
}

}  // namespace diptych::detail

#include "core/feed/item_store.h"

#include "core/batch/gpu_decoding.h"
#include "core/data/text.h"
#include "core/engine/passes/sources.h"
#include "core/io/archives/archive.h"
#include "core/io/archives/in_memory.h"
#include "core/io/overrides.h"
#include "core/io/pictures/jpeg_bytes.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

std::size_t bytesOf(const Dataset& dataset) {
  return dataset.description.whole().cells() * dataset.description.cellBytes();
}

void makeResident(Dataset& dataset, Stream& stream, const std::stop_token& stop) {
  if (dynamic_cast<const DeviceSource*>(dataset.source.get()) != nullptr) return;
  const std::size_t bytes = bytesOf(dataset);
  Buffer values = allocateOnHost(bytes);
  dataset.source->read(dataset.description.whole(), values.get(), stop);
  if (stream.isGpu()) {
    const Buffer onHost = std::exchange(values, stream.allocate(bytes));
    stream.copy(values.get(), onHost.get(), bytes);
    stream.wait();
  }
  dataset = withValuesOn(stream.device(), values, std::move(dataset));
}

/// True if no world file or the like lies there, which could give a picture a place.
bool isBare(const fs::path& folder) {
  std::error_code failure;
  if (!archiveFileOf(folder).empty()) return false;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
    const std::string name = lowercase(entry.path().filename());
    if (name.ends_with("gw") || name.ends_with(".wld") || name.ends_with(".aux.xml")) return false;
  }
  return !failure;
}

}  // namespace

std::optional<Error> failureOf(const std::function<void()>& work) try {
  work();
  return std::nullopt;
} catch (const Error& error) {
  if (error.code() != ErrorCode::file && error.code() != ErrorCode::usage) throw;
  return error;
}

ItemStore::ItemStore(std::vector<LoaderItem> all, StoreOptions options)
    : items(std::move(all)), options_(std::move(options)), cache_(options_.cacheBytes > 0 ? items.size() : 0) {}

/// Looking for side-car files would take longer than reading such a picture.
bool ItemStore::isBareJpeg(const fs::path& path) {
  if (!hasJpegName(path) || options_.open.joinChannels) return false;
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  if (const std::shared_lock lock(mutex_); bareFolders_.contains(folder)) return bareFolders_.at(folder);
  const std::scoped_lock lock(mutex_);
  if (!bareFolders_.contains(folder)) bareFolders_[folder] = isBare(folder);
  return bareFolders_[folder];
}

OpenedItem ItemStore::open(const LoaderItem& item) {
  OpenedItem opened{.classNumber = item.classNumber};
  opened.failure = failureOf([&] {
    Dataset& image = opened.inputs.image;
    if (item.bytes) {
      image = datasetOfBytes(item.bytes, item.key, options_.open);
    } else if (!item.labels.empty()) {
      opened.inputs = openInputs(item.name, item.labels, options_.open);
      if (item.isRecord && !opened.classNumber) opened.classNumber = classOfRecord(item.name);
      return;
    } else if (const auto record = item.isRecord ? findRecord(item.name) : std::nullopt) {
      image = record->archive->open(record->name, item.name, options_.open);
      if (!opened.classNumber) opened.classNumber = record->archive->classOf(record->name);
    } else if (isBareJpeg(item.name)) {
      image = datasetOfBytes(std::make_shared<const std::string>(File(item.name).contents()), item.name, options_.open);
    } else {
      opened.inputs = openInputs(item.name, "", options_.open);
      return;
    }
    applyOverrides(image, options_.open);
  });
  return opened;
}

ItemStore::Opened ItemStore::cached(std::int64_t index) {
  if (cache_.empty()) return nullptr;
  const std::shared_lock lock(mutex_);
  return cache_[index];
}

bool ItemStore::reserve(const Inputs& inputs) {
  const std::size_t bytes = bytesOf(inputs.image) + (inputs.labels ? bytesOf(*inputs.labels) : 0);
  if (cachedBytes_.fetch_add(bytes) + bytes <= options_.cacheBytes) return true;
  cachedBytes_ -= bytes;
  return false;
}

ItemStore::Opened ItemStore::keep(std::int64_t index, OpenedItem item, Stream& stream, const Job& job) {
  if (cache_.empty() || item.failure) return std::make_shared<OpenedItem>(std::move(item));
  const std::shared_ptr<void> claim = decoding_.hold(index);
  if (Opened meanwhile = cached(index)) return meanwhile;
  if (!reserve(item.inputs)) return std::make_shared<OpenedItem>(std::move(item));
  item.failure = failureOf([&] {
    makeResident(item.inputs.image, stream, job.stop);
    if (item.inputs.labels) makeResident(*item.inputs.labels, stream, job.stop);
  });
  const std::scoped_lock lock(mutex_);
  return cache_[index] = std::make_shared<OpenedItem>(std::move(item));
}

std::vector<ItemStore::Opened> ItemStore::fetch(Stream& stream, std::span<const std::int64_t> indices, const Job& job) {
  std::vector<Opened> all(indices.size());
  std::map<std::size_t, OpenedItem> fresh;
  std::vector<Dataset*> images;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    all[i] = cached(indices[i]);
    if (all[i]) continue;
    OpenedItem& opened = fresh[i] = open(items[indices[i]]);
    if (!opened.failure) images.push_back(&opened.inputs.image);
  }
  if (options_.decodesOnGpu) decodeOnGpu(stream, images);
  for (auto& [i, opened] : fresh) all[i] = keep(indices[i], std::move(opened), stream, job);
  return all;
}

}  // namespace diptych::detail

#pragma once

#include <atomic>
#include <shared_mutex>
#include <span>

#include "core/batch/annotations.h"
#include "core/engine/cache/claims.h"
#include "core/io/open.h"
#include "kernels/runtime/error.h"
#include "kernels/runtime/stream.h"

namespace diptych::detail {

/// One input of a loader: a name to open, a file's bytes, or else what each epoch is given.
struct LoaderItem {
  std::string key;
  std::string name, labels;
  std::shared_ptr<const std::string> bytes;
  std::optional<std::int64_t> classNumber;  ///< A record may bring its own instead.
  bool isRecord = false;
  std::shared_ptr<const Annotations> annotations;
};

struct OpenedItem {
  Inputs inputs;
  std::optional<std::int64_t> classNumber;
  std::optional<Error> failure;  ///< What is wrong with this item alone.
};

struct StoreOptions {
  OpenOptions open;
  bool decodesOnGpu = false;
  /// For decoded inputs on the device. Nothing leaves it: in shuffled epochs no other choice would find more there.
  std::size_t cacheBytes = 0;
};

/// Opens, decodes and caches a loader's items. Thread-safe.
class ItemStore {
 public:
  ItemStore(std::vector<LoaderItem> all, StoreOptions options);

  using Opened = std::shared_ptr<const OpenedItem>;
  /// One for each index. The cache is on the stream's device.
  std::vector<Opened> fetch(Stream& stream, std::span<const std::int64_t> indices, const Job& job);

  const std::vector<LoaderItem> items;

 private:
  OpenedItem open(const LoaderItem& item);
  bool isBareJpeg(const std::filesystem::path& path);
  Opened cached(std::int64_t index);
  bool reserve(const Inputs& inputs);
  Opened keep(std::int64_t index, OpenedItem item, Stream& stream, const Job& job);

  StoreOptions options_;
  std::atomic<std::size_t> cachedBytes_ = 0;
  Claims<std::int64_t> decoding_;
  std::shared_mutex mutex_;  // For what follows.
  std::vector<Opened> cache_;
  std::map<std::string, bool> bareFolders_;
};

/// Runs work for one sample, and returns what is wrong with that sample alone.
std::optional<Error> failureOf(const std::function<void()>& work);

}  // namespace diptych::detail

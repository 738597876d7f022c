#pragma once

#include <set>

#include "core/engine/engine.h"
#include "core/feed/epoch_order.h"
#include "core/feed/item_store.h"
#include "core/feed/tensor.h"
#include "kernels/runtime/buffer_pool.h"

namespace diptych::detail {

struct LoaderOptions {
  Recipe recipe;  ///< Its key and sample are set for each sample.
  std::map<std::string, Dataset> layers;
  Dealing dealing;
  EngineOptions engine;
  StoreOptions store;
  std::optional<Element> element;  ///< By default the result's own.
  Element labelElement = Element::int64;
  Layout layout = Layout::channelsFirst;
  double leastVisible = 0;
  int threads = 1;
  std::int64_t batchesAhead = 2;
};

/// What the epochs of one recipe over some items share.
class Loader {
 public:
  /// Throws for a wrong recipe, and if the device fails.
  Loader(std::vector<LoaderItem> items, LoaderOptions chosen);

  EpochOrder orderOf(std::int64_t epoch) const { return {std::ssize(store.items), options.dealing, epoch}; }
  /// Memory for a batch, which is never reused while anything holds it.
  Buffer lend(Stream& stream, std::size_t bytes);
  /// False if it has been asked this before.
  bool isNews(const std::string& warning);

  const LoaderOptions options;
  Engine engine;
  ItemStore store;

 private:
  BufferPool hostBatches_;
  std::mutex mutex_;
  std::set<std::string> told_;
};

}  // namespace diptych::detail

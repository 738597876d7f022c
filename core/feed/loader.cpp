#include "core/feed/loader.h"

#include "core/steps/layers/layer_table.h"
#include "core/steps/validation.h"
#include "kernels/runtime/lending.h"

namespace diptych::detail {
namespace {

/// Fresh pages would cost a batch more than its arithmetic does.
constexpr std::size_t mostIdleBatchBytes = std::size_t{1} << 30;

}  // namespace

Loader::Loader(std::vector<LoaderItem> items, LoaderOptions chosen)
    : options(std::move(chosen)),
      engine(options.engine),
      store(std::move(items), options.store),
      hostBatches_(allocateOnHost, mostIdleBatchBytes) {
  validate(options.recipe);
  std::vector<std::string> layers{inputLayer, labelsLayer};
  for (const auto& [name, layer] : options.layers) layers.push_back(name);
  requireLayers(options.recipe, std::move(layers));
}

Buffer Loader::lend(Stream& stream, std::size_t bytes) {
  return stream.isGpu() ? allocateToLend(stream, bytes) : hostBatches_.take(bytes);
}

bool Loader::isNews(const std::string& warning) {
  const std::scoped_lock lock(mutex_);
  return told_.insert(warning).second;
}

}  // namespace diptych::detail

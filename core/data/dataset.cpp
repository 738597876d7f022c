#include "core/data/dataset.h"

#include <atomic>

#include "kernels/runtime/error.h"

namespace diptych {
namespace {

class MemorySource final : public Source {
 public:
  MemorySource(const Description& description, std::shared_ptr<const std::byte> values)
      : whole_(description.whole()), cellBytes_(description.cellBytes()), values_(std::move(values)) {}

  Access access() const override { return Access::whole; }
  Index block() const override { return {1, 1, 1, 1, 1}; }
  void read(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    copyCells(region, cellBytes_, values_.get(), whole_, values, region);
  }
  const std::byte* resident(std::stop_token /*stop*/) const override { return values_.get(); }

 private:
  Region whole_;
  std::size_t cellBytes_;
  std::shared_ptr<const std::byte> values_;
};

}  // namespace

Source::Source() {
  static std::atomic<std::uint64_t> sourcesMade = 0;
  serial_ = ++sourcesMade;
}

Warnings Inputs::warnings() const {
  Warnings all = image.warnings;
  if (labels) all.append(labels->warnings);
  for (const auto& [name, layer] : layers) all.append(layer.warnings);
  return all;
}

Dataset datasetInMemory(Description description, std::shared_ptr<const std::byte> values, std::string name) {
  auto source = std::make_shared<MemorySource>(description, std::move(values));
  return {.description = std::move(description), .source = std::move(source), .name = std::move(name)};
}

void throwIfStopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error(ErrorCode::cancelled, "cancelled");
}

}  // namespace diptych

#include "core/engine/passes/sources.h"

namespace diptych::detail {
namespace {

class Renamed final : public NamedSource {
 public:
  Renamed(Key name, std::shared_ptr<const Source> values) : NamedSource(name), values_(std::move(values)) {}

  Access access() const override { return values_->access(); }
  Index block() const override { return values_->block(); }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    values_->read(region, values, stop);
  }
  const std::byte* resident(std::stop_token stop) const override { return values_->resident(stop); }
  std::shared_ptr<const Source> overview(std::int64_t factor) const override { return values_->overview(factor); }

  const Source* values() const { return values_.get(); }

 private:
  std::shared_ptr<const Source> values_;
};

}  // namespace

void DeviceSource::read(const Region& region, std::byte* values, std::stop_token /*stop*/) const {
  Stream stream(device);
  copyCommon(stream, tile, {Buffer(Buffer(), values), region, region, tile.channels, tile.encoding});
  stream.wait();
}

Dataset withValuesOn(Device device, Buffer values, Dataset dataset) {
  const Description& data = dataset.description;
  const Tile tile{std::move(values), data.whole(), data.whole(), data.channels, data.encoding};
  dataset.source =
      device.isGpu() ? std::make_shared<DeviceSource>(device, tile) : datasetInMemory(data, tile.memory).source;
  return dataset;
}

Dataset named(Dataset dataset, Key name) {
  dataset.source = std::make_shared<Renamed>(name, dataset.source);
  return dataset;
}

const Source* withoutName(const Source* source) {
  const auto* renamed = dynamic_cast<const Renamed*>(source);
  return renamed != nullptr ? withoutName(renamed->values()) : source;
}

}  // namespace diptych::detail

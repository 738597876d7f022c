#pragma once

#include "core/data/dataset.h"
#include "core/data/key.h"
#include "core/engine/passes/tile.h"

// Sources of which the engine knows more than `Source` tells.
namespace diptych::detail {

/// Values that lie on a GPU. An engine on that GPU uses them in place.
class DeviceSource final : public Source {
 public:
  DeviceSource(Device gpu, Tile values) : device(gpu), tile(std::move(values)) {}

  Access access() const override { return Access::random; }
  Index block() const override { return tile.region.end; }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override;

  const Device device;
  const Tile tile;
};

/// The dataset with its values in a dense array on a device.
Dataset withValuesOn(Device device, Buffer values, Dataset dataset);

/// Values that go by the same name in every process, so that what one has found out about them serves another.
class NamedSource : public Source {
 public:
  explicit NamedSource(Key name) : key(name) {}

  const Key key;
};

Dataset named(Dataset dataset, Key name);
/// The source that `named` was given, or else this one.
const Source* withoutName(const Source* source);

}  // namespace diptych::detail

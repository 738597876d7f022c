#include "core/engine/cache/store.h"

#include <algorithm>

#include "core/io/storage/scratch.h"

namespace diptych::detail {

Store::Store(const Description& description, std::size_t memoryBytes)
    : whole_(description.whole()),
      cellBytes_(description.cellBytes()),
      encoding_(description.encoding),
      block_(rawBlock(description.cropped(whole_.with(xAxis, 0, std::min(whole_.size(xAxis), storeBlockWidth))))),
      layout_(description, StoredType::of(encoding_.type), 0,
              {channelAxis, xAxis, yAxis, zAxis, wavelengthAxis, frameAxis}),
      spills_(bytes() > memoryBytes) {}

void Store::open() {
  if (spills_) {
    file_ = scratchFile(bytes());
  } else {
    memory_ = allocateOnHost(bytes());
  }
}

void Store::write(const Tile& tile) {
  if (!spills_) return copyCells(tile.region, cellBytes_, tile.memory.get(), tile.layout, memory_.get(), whole_);
  Buffer dense = tile.memory;
  if (tile.layout != tile.region) {
    dense = allocateOnHost(tile.region.cells() * cellBytes_);
    copyCells(tile.region, cellBytes_, tile.memory.get(), tile.layout, dense.get(), tile.region);
  }
  writeRaw(*file_, layout_, tile.region, dense.get());
}

Tile Store::load(const Region& region) const {
  Tile tile{allocateOnHost(region.cells() * cellBytes_), region, region, layout_.channels, encoding_};
  read(region, tile.memory.get(), {});
  return tile;
}

void Store::read(const Region& region, std::byte* values, std::stop_token /*stop*/) const {
  if (spills_) return readRaw(*file_, layout_, region, values);
  copyCells(region, cellBytes_, memory_.get(), whole_, values, region);
}

}  // namespace diptych::detail

#pragma once

#include <memory>

#include "core/data/dataset.h"
#include "core/engine/passes/tile.h"
#include "core/io/storage/raw_array.h"

namespace diptych::detail {

/// Pages are often far narrower than a raster, and a store can be read in any shape.
constexpr std::int64_t storeBlockWidth = 1024;

/// All the values of a raster on the host: in memory if they fit `memoryBytes`, else in a temporary file. Regions that
/// do not overlap may be written at once.
class Store : public Source {
 public:
  Store(const Description& description, std::size_t memoryBytes);

  /// Claims the room, which must be done before anything else is.
  void open();
  /// The tile is in host memory, and has the description's encoding.
  void write(const Tile& tile);
  /// A dense array of a region that has been written.
  Tile load(const Region& region) const;

  std::size_t bytes() const { return whole_.cells() * cellBytes_; }
  bool spills() const { return spills_; }

  Access access() const override { return spills_ ? Access::random : Access::whole; }
  Index block() const override { return block_; }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override;
  const std::byte* resident(std::stop_token /*stop*/) const override { return memory_.get(); }

 private:
  Region whole_;
  std::size_t cellBytes_;
  Encoding encoding_;
  Index block_;
  RawLayout layout_;
  bool spills_;
  Buffer memory_;
  std::unique_ptr<File> file_;
};

}  // namespace diptych::detail

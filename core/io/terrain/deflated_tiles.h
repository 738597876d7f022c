#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <vector>

#include "core/data/description.h"

struct tiff;

namespace diptych::detail {

/// Fills in the tiles of a sparse, tiled DEFLATE TIFF. ISA-L compresses them three to six times as fast as GDAL does,
/// and on maps, whose values end in noise, to a size within 7% of GDAL's.
class DeflatedTiles {
 public:
  DeflatedTiles(std::filesystem::path path, const Description& data);

  /// A tile that the region covers in part waits for the rest.
  void write(const Region& region, const std::byte* values);
  void finish();

 private:
  struct Partial {
    std::vector<std::byte> values;
    std::int64_t cellsGiven = 0;
  };

  void check(bool succeeded) const;

  std::filesystem::path path_;
  Region whole_;
  std::size_t cellBytes_;
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
  std::uint32_t width_ = 0, height_ = 0;  ///< Of a tile.
  std::map<std::uint32_t, Partial> partials_;
};

}  // namespace diptych::detail

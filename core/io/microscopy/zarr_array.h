#pragma once

#include <mutex>

#include "core/data/dataset.h"
#include "core/io/storage/raw_array.h"
#include "core/io/terrain/gdal.h"

namespace diptych::detail {

/// One array of a Zarr store, read by chunk through GDAL. Thread-safe.
class ZarrArray {
 public:
  /// `axes` has the `Axis` or `channelAxis` of each of its dimensions.
  ZarrArray(std::filesystem::path folder, std::vector<int> axes);

  /// Sizes, channels and type.
  const Description& description() const { return description_; }
  Index chunk() const { return chunk_; }
  void read(const Region& region, std::byte* values, const std::stop_token& stop) const;

 private:
  using Handle = std::shared_ptr<GDALMDArrayHS>;

  Handle lease() const;
  void readPart(GDALMDArrayH array, const Region& part, const Region& region, std::byte* values) const;

  std::filesystem::path folder_;
  std::vector<int> axes_;
  Description description_;
  Index chunk_{1, 1, 1, 1, 1};
  mutable std::mutex mutex_;
  mutable std::vector<Handle> idle_;
};

}  // namespace diptych::detail

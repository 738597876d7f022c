#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/storage/scratch.h"

// Files within zip and gzip archives, through GDAL's names for them.
namespace diptych::detail {

struct RasterFile {
  std::string name;              ///< As GDAL opens it.
  std::filesystem::path path;    ///< As messages name it, such as "tiles.zip/a.tif".
  std::filesystem::path onDisk;  ///< The archive, or else the file itself.

  bool isPacked() const { return name.starts_with("/vsi"); }
};

bool isArchive(const std::filesystem::path& path);

/// Those of its files that are named as rasters are, sorted. Throws if the archive cannot be listed.
std::vector<RasterFile> rastersInArchive(const std::filesystem::path& path);

/// The first bytes of what GDAL knows by a name, or fewer.
std::string headOf(const std::string& name, std::size_t count);

/// All of a file, packed or not.
class Unpacked {
 public:
  Unpacked(const RasterFile& file, std::size_t memoryBytes);
  std::string_view bytes() const { return {reinterpret_cast<const char*>(bytes_.get()), size_}; }

 private:
  std::shared_ptr<const std::byte> bytes_;
  std::size_t size_ = 0;
};

}  // namespace diptych::detail

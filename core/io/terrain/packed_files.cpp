#include "core/io/terrain/packed_files.h"

#include <cpl_string.h>
#include <cpl_vsi_virtual.h>

#include <algorithm>

#include "core/io/storage/file.h"
#include "core/io/storage/gzip.h"
#include "core/io/terrain/gdal.h"
#include "core/io/terrain/raster_names.h"

namespace diptych::detail {
namespace fs = std::filesystem;

bool isArchive(const fs::path& path) { return extensionOf(path) == ".zip" || extensionOf(path).ends_with(".gz"); }

std::vector<RasterFile> rastersInArchive(const fs::path& path) {
  startGdal();
  const std::string whole = fs::absolute(path);
  if (extensionOf(path) != ".zip") return {{"/vsigzip/" + whole, path, path}};

  const std::string root = "/vsizip/" + whole + "/";
  const CPLStringList listed(VSIReadDirRecursive(root.c_str()));
  if (listed.empty() && !File(path).head(4).starts_with("PK\5\6"))
    throw cutShortError(path, "its list of files cannot be read");
  std::vector<fs::path> members(listed.begin(), listed.end());
  std::erase_if(members, [](const fs::path& member) { return member.filename().string().starts_with('.'); });
  std::ranges::sort(members);
  std::vector<RasterFile> rasters;
  for (const fs::path& member : rastersAmong(members)) rasters.push_back({root + member.string(), path / member, path});
  return rasters;
}

std::string headOf(const std::string& name, std::size_t count) {
  std::string head(count, '\0');
  const VSIVirtualHandleUniquePtr file(VSIFOpenL(name.c_str(), "rb"));
  head.resize(file ? VSIFReadL(head.data(), 1, count, file.get()) : 0);
  return head;
}

Unpacked::Unpacked(const RasterFile& file, std::size_t memoryBytes) {
  if (!file.isPacked()) {
    const File plain(file.onDisk);
    size_ = plain.size();
    if (size_ > 0) bytes_ = mapFile(plain);
    return;
  }
  CPLErrorReset();
  VSIStatBufL status{};
  const VSIVirtualHandleUniquePtr packed(VSIFOpenL(file.name.c_str(), "rb"));
  if (!packed || VSIStatL(file.name.c_str(), &status) != 0 || status.st_size <= 0) throw cutShortError(file.path);
  size_ = status.st_size;
  File(file.onDisk).requireSize(std::floor(static_cast<double>(size_) / bestDeflateRatio));
  const Bytes room = allocateScratch(size_ + 1, memoryBytes);
  // Asking for more than there is brings GDAL to the checksum.
  if (VSIFReadL(room.get(), 1, size_ + 1, packed.get()) != size_ || CPLGetLastErrorType() == CE_Failure)
    throw cutShortError(file.path, "it cannot be unpacked to its end");
  bytes_ = room;
}

}  // namespace diptych::detail

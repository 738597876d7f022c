#include "core/io/storage/checksum.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>

#include "core/io/storage/file.h"

namespace diptych::detail {

std::uint32_t checksumOf(const std::vector<std::filesystem::path>& files) {
  std::uint32_t checksum = 0;
  std::array<char, 1 << 16> piece;
  for (const std::filesystem::path& path : files) {
    const File file(path);
    for (std::int64_t start = 0, size = file.size(); start < size; start += piece.size()) {
      const std::size_t count = std::min<std::size_t>(piece.size(), size - start);
      file.read(start, piece.data(), count);
      checksum = libdeflate_crc32(checksum, piece.data(), count);
    }
  }
  return checksum;
}

}  // namespace diptych::detail

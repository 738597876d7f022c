#include "core/io/storage/gzip.h"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>

#include "core/data/dataset.h"
#include "core/io/storage/scratch.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace {

constexpr std::size_t pieceBytes = 1 << 20;

template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;
using Stream = Owned<gzFile_s, gzclose>;
using Decompressor = Owned<libdeflate_decompressor, libdeflate_free_decompressor>;
using Compressor = Owned<libdeflate_compressor, libdeflate_free_compressor>;

Stream openStream(const std::filesystem::path& path) {
  Stream stream(gzopen(path.c_str(), "rbe"));
  if (!stream) throw systemError(path, "read");
  return stream;
}

/// A copy, since a mapping would end the process if the file were cut short meanwhile.
Bytes copyOf(const File& file, std::int64_t offset, std::size_t count) {
  Bytes bytes = allocateScratch(count, 0);
  file.read(offset, bytes.get(), count);
  return bytes;
}

/// False for anything but a sound file that holds exactly these bytes.
bool gunzipAtOnce(const File& file, std::span<std::byte> bytes, const std::stop_token& stop) {
  const std::size_t size = file.size();
  const Bytes all = copyOf(file, 0, size);
  const Decompressor decompressor(libdeflate_alloc_decompressor());
  for (std::span packed(all.get(), size); !bytes.empty();) {
    throwIfStopped(stop);
    std::size_t used = 0;
    std::size_t made = 0;
    if (libdeflate_gzip_decompress_ex(decompressor.get(), packed.data(), packed.size(), bytes.data(), bytes.size(),
                                      &used, &made) != LIBDEFLATE_SUCCESS) {
      return false;
    }
    packed = packed.subspan(used);
    bytes = bytes.subspan(made);
  }
  return true;
}

void gunzipInPieces(const File& file, std::span<std::byte> bytes, const std::stop_token& stop) {
  const Stream stream = openStream(file.path());
  while (!bytes.empty()) {
    throwIfStopped(stop);
    const int got = gzread(stream.get(), bytes.data(), std::min(bytes.size(), pieceBytes));
    if (got <= 0) throw cutShortError(file.path(), "its compressed values end early");
    bytes = bytes.subspan(got);
  }
  // The checksum comes after whatever else the file holds.
  std::vector<char> rest(pieceBytes);
  while (gzread(stream.get(), rest.data(), rest.size()) > 0) throwIfStopped(stop);
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status != Z_OK) throw cutShortError(file.path(), "its checksum is wrong or missing");
}

}  // namespace

std::string gunzipHead(const std::filesystem::path& path, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(std::max(gzread(openStream(path).get(), bytes.data(), count), 0));
  return bytes;
}

void gunzip(const File& file, std::span<std::byte> bytes, const std::stop_token& stop) {
  // libdeflate is twice as fast as zlib, but cannot be cancelled.
  constexpr std::size_t mostAtOnce = 512 << 20;
  if (bytes.size() > mostAtOnce || !gunzipAtOnce(file, bytes, stop)) gunzipInPieces(file, bytes, stop);
}

void inflateAt(const File& file, std::int64_t offset, std::span<std::byte> bytes) {
  file.requireSize(offset + 2.0);
  const std::size_t size = std::max<std::int64_t>(file.size() - offset, 1);
  const Bytes all = copyOf(file, offset, size);
  const std::byte* packed = all.get();
  const auto decompress = packed[0] == std::byte{0x1F} ? libdeflate_gzip_decompress : libdeflate_zlib_decompress;
  const Decompressor decompressor(libdeflate_alloc_decompressor());
  if (decompress(decompressor.get(), packed, size, bytes.data(), bytes.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    throw cutShortError(file.path(), "its compressed values do not match its header");
  }
}

std::string inflateBare(std::string_view packed, const std::filesystem::path& path) {
  constexpr std::size_t mostBytes = 1 << 30;
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data())),
                  .avail_in = static_cast<uInt>(std::min(packed.size(), 2 * mostBytes))};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const Owned<z_stream, inflateEnd> ender(&stream);
  std::string bytes;
  for (int status = Z_OK; status == Z_OK;) {
    if (bytes.size() > mostBytes) throw fileError(path, "inflates to more than 1 GB.", {"Save it uncompressed."});
    bytes.resize(stream.total_out + pieceBytes);
    stream.next_out = reinterpret_cast<Bytef*>(&bytes[stream.total_out]);
    stream.avail_out = pieceBytes;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  bytes.resize(stream.total_out);
  return bytes;
}

void gzip(File& file, std::span<const std::byte> bytes, const std::stop_token& stop) {
  constexpr int level = 1;  // Scans are noisy: higher levels take several times as long for a few percent.
  const std::size_t perRound = 4 * pieceBytes * cpuThreads();
  for (std::size_t start = 0; start < bytes.size(); start += perRound) {
    throwIfStopped(stop);
    const auto round = bytes.subspan(start, std::min(perRound, bytes.size() - start));
    std::vector<std::string> members(divideUp(round.size(), pieceBytes));
    parallelFor(members.size(), 1, [&](std::int64_t first, std::int64_t last) {
      const Compressor compressor(libdeflate_alloc_compressor(level));
      for (std::int64_t i = first; i < last; ++i) {
        const auto piece = round.subspan(i * pieceBytes, std::min(pieceBytes, round.size() - i * pieceBytes));
        std::string& member = members[i];
        member.resize(libdeflate_gzip_compress_bound(compressor.get(), piece.size()));
        member.resize(
            libdeflate_gzip_compress(compressor.get(), piece.data(), piece.size(), member.data(), member.size()));
      }
    });
    for (const std::string& member : members) file.append(member);
  }
}

}  // namespace diptych

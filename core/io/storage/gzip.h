#pragma once

#include <span>
#include <stop_token>

#include "core/io/storage/file.h"

namespace diptych {

/// No deflate stream expands by more than this, which exposes an absurd header before memory is claimed for it.
constexpr double bestDeflateRatio = 1032;

/// The first bytes that a gzip file holds, or all of fewer.
std::string gunzipHead(const std::filesystem::path& path, std::size_t count);
/// Fills `bytes` from the start of a gzip file. Throws if it holds fewer, or its checksum is wrong.
void gunzip(const File& file, std::span<std::byte> bytes, const std::stop_token& stop);
/// The same for one zlib or gzip stream that starts at an offset and holds exactly as many.
void inflateAt(const File& file, std::int64_t offset, std::span<std::byte> bytes);
/// What a deflate stream with no header holds, as far as it is sound. `path` is for the error if that is over 1 GB.
std::string inflateBare(std::string_view packed, const std::filesystem::path& path);

/// Compresses on all threads, as a series of gzip members that any reader takes for one stream.
void gzip(File& file, std::span<const std::byte> bytes, const std::stop_token& stop);

}  // namespace diptych

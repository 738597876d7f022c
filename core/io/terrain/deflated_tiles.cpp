#include "core/io/terrain/deflated_tiles.h"

#include <isa-l/igzip_lib.h>

#include "core/io/microscopy/tiff_file.h"
#include "core/io/storage/file.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

std::vector<std::uint8_t> deflated(std::vector<std::byte>& values) {
  thread_local std::vector<std::uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
  // What does not shrink is stored, with a few bytes for each block.
  std::vector<std::uint8_t> packed(values.size() + values.size() / 1000 + 1024);
  const auto stream = std::make_unique_for_overwrite<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = tables.data();
  stream->level_buf_size = tables.size();
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = reinterpret_cast<std::uint8_t*>(values.data());
  stream->avail_in = values.size();
  stream->next_out = packed.data();
  stream->avail_out = packed.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw Error(ErrorCode::file, "a tile cannot be compressed.");
  packed.resize(stream->total_out);
  return packed;
}

}  // namespace

DeflatedTiles::DeflatedTiles(std::filesystem::path path, const Description& data)
    : path_(std::move(path)),
      whole_(data.whole()),
      cellBytes_(data.cellBytes()),
      tiff_(openTiffToWrite(path_, "r+"), TIFFClose) {
  check(tiff_ && TIFFGetField(tiff_.get(), TIFFTAG_TILEWIDTH, &width_) != 0 &&
        TIFFGetField(tiff_.get(), TIFFTAG_TILELENGTH, &height_) != 0);
}

void DeflatedTiles::check(bool succeeded) const {
  if (!succeeded) throw systemError(path_, "written");
}

void DeflatedTiles::write(const Region& region, const std::byte* values) {
  struct Touched {
    std::uint32_t number;
    Region cells;
    Partial* partial;
    std::vector<std::uint8_t> packed;
  };
  std::vector<Touched> tiles;
  const auto writeTouched = [&] {
    parallelFor(std::ssize(tiles), 1, [&](std::int64_t first, std::int64_t last) {
      for (auto& [number, cells, partial, packed] : std::span(tiles).subspan(first, last - first)) {
        const Region given = intersection(cells, region);
        partial->values.resize(cells.cells() * cellBytes_);
        copyCells(given, cellBytes_, values, region, partial->values.data(), cells);
        partial->cellsGiven += given.cells();
        if (partial->cellsGiven < intersection(cells, whole_).cells()) continue;
        packed = deflated(partial->values);
        *partial = {};
      }
    });
    for (Touched& tile : tiles) {
      if (tile.packed.empty()) continue;
      partials_.erase(tile.number);
      check(TIFFWriteRawTile(tiff_.get(), tile.number, tile.packed.data(), std::ssize(tile.packed)) > 0);
    }
    tiles.clear();
  };

  const int tilesTogether = 8 * cpuThreads();
  for (std::int64_t y = region.begin[yAxis] / height_ * height_; y < region.end[yAxis]; y += height_) {
    for (std::int64_t x = region.begin[xAxis] / width_ * width_; x < region.end[xAxis]; x += width_) {
      const std::uint32_t number = TIFFComputeTile(tiff_.get(), x, y, 0, 0);
      tiles.push_back({number, whole_.with(xAxis, x, x + width_).with(yAxis, y, y + height_), &partials_[number]});
      if (std::ssize(tiles) == tilesTogether) writeTouched();
    }
  }
  writeTouched();
}

void DeflatedTiles::finish() {
  if (!partials_.empty()) throw fileError(path_, "has cells that were never written.");
  check(TIFFFlush(tiff_.get()) != 0);
  tiff_.reset();
}

}  // namespace diptych::detail

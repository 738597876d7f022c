#include "core/run/output_file.h"

#include <algorithm>

#include "core/run/output_pass.h"
#include "kernels/runtime/error.h"
#include "kernels/runtime/rows.h"

namespace diptych::detail {

Tile converted(const Tile& tile, const Encoding& encoding, std::atomic<std::int64_t>& saturated) {
  if (tile.encoding == encoding) return tile;
  const std::int64_t count = tile.region.cells() * tile.channels;
  Tile result{allocateOnHost(count * bytesOf(encoding.type)), tile.region, tile.region, tile.channels, encoding};
  saturated += kernels::convertValues(tile.memory.get(), tile.encoding, result.memory.get(), encoding, count);
  return result;
}

OutputFile::OutputFile(std::filesystem::path path, const Description& description, const Region& part,
                       const WriteOptions& options)
    : path_(std::move(path)),
      region_(intersection(part, description.whole())),
      values_(region_.cells() * description.channels) {
  if (region_.empty())
    throw Error({path_, "is not written: the area to export lies outside the result."}, ErrorCode::usage);
  open_ = createSink(path_, description.cropped(region_), options);
}

void OutputFile::write(const Tile& tile) {
  Region inFile;
  std::ranges::transform(tile.region.begin, region_.begin, inFile.begin.begin(), std::minus{});
  std::ranges::transform(tile.region.end, region_.begin, inFile.end.begin(), std::minus{});
  open_.sink->write(inFile, tile.memory.get());
}

void OutputFile::commit(Warnings& warnings) {
  open_.sink->commit();
  warnings.append(open_.warnings);
  if (const auto saturation = saturationWarning(saturated_, values_, open_.encoding.type)) {
    warnings.add({path_, "has lost values: " + *saturation});
  }
}

}  // namespace diptych::detail

#include "core/run/output_file.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/data/text.h"
#include "core/run/output_pass.h"
#include "kernels/runtime/error.h"
#include "kernels/runtime/rows.h"

namespace diptych::detail {

namespace {

OpenSink sinkFor(const std::filesystem::path& path, const Description& description, const Region& region,
                 const WriteOptions& options) {
  if (region.empty())
    throw Error({path, "is not written: the area to export lies outside the result."}, ErrorCode::usage);
  return createSink(path, description.cropped(region), options);
}

}  // namespace

/// Most data shows within a few values that it exceeds 1, and is not looked at again.
void Converter::noteFractions(const Tile& tile) {
  if (!isInteger(encoding_.type) || encoding_.isScaled() || tile.encoding.type != ValueType::float32) return;
  const std::span values(reinterpret_cast<const float*>(tile.memory.get()), tile.region.cells() * tile.channels);
  if (exceedsOne_ || std::ranges::any_of(values, [](float value) { return std::abs(value) > 1; })) {
    exceedsOne_ = true;
  } else if (std::ranges::any_of(values, [](float value) { return value > std::floor(value); })) {
    hasFractions_ = true;
  }
}

Tile Converter::operator()(const Tile& tile) {
  const std::int64_t count = tile.region.cells() * tile.channels;
  values_ += count;
  if (tile.encoding == encoding_) return tile;
  if (isInteger(encoding_.type) && !encoding_.hasNodata && !isInteger(tile.encoding.type)) {
    zeroed_ += withType(tile.encoding.type, [&]<class T>(T) {
      const auto* values = reinterpret_cast<const T*>(tile.memory.get());
      return std::count_if(values, values + count, kernels::isMissing<T>);
    });
  }
  noteFractions(tile);
  Tile result{allocateOnHost(count * bytesOf(encoding_.type)), tile.region, tile.region, tile.channels, encoding_};
  saturated_ += kernels::convertValues(tile.memory.get(), tile.encoding, result.memory.get(), encoding_, count);
  return result;
}

std::vector<Message> Converter::losses() const {
  std::vector<Message> losses;
  if (areLabels_ && saturated_ > 0) {
    losses.push_back({.cause = "some labels do not fit " + toText(encoding_.type) + ", and have become one.",
                      .remedy = {"Write 32 bits, in a format such as .tif or .nii.gz."}});
  } else if (const auto saturation = saturationWarning(saturated_, values_, encoding_.type)) {
    losses.push_back({.cause = *saturation});
  }
  if (zeroed_ > 0) {
    losses.push_back({.cause = "nodata is written as 0, since " + toText(encoding_.type) + " has no value for it.",
                      .remedy = {"Keep float32, or have a step put another value there."}});
  }
  if (hasFractions_ && !exceedsOne_) {
    losses.push_back({.cause = "none exceeds 1, so " + toText(encoding_.type) + " keeps next to nothing of them.",
                      .remedy = {"End the steps with stretch, or keep float32."}});
  }
  return losses;
}

OutputFile::OutputFile(std::filesystem::path path, const Description& description, const Region& part,
                       const WriteOptions& options)
    : path_(std::move(path)),
      region_(intersection(part, description.whole())),
      open_(sinkFor(path_, description, region_, options)),
      converter_(open_.encoding, description.kind == Kind::labels) {}

void OutputFile::write(const Tile& tile) {
  Region inFile;
  std::ranges::transform(tile.region.begin, region_.begin, inFile.begin.begin(), std::minus{});
  std::ranges::transform(tile.region.end, region_.begin, inFile.end.begin(), std::minus{});
  open_.sink->write(inFile, tile.memory.get());
}

void OutputFile::commit(Warnings& warnings) {
  open_.sink->commit();
  warnings.append(open_.warnings);
  for (const Message& loss : converter_.losses()) warnings.add({path_, "has lost values: " + loss.cause, loss.remedy});
}

}  // namespace diptych::detail

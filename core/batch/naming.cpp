#include "core/batch/naming.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/maps/vector_files.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace {

std::string firstThatSuits(const std::vector<std::string>& wishes, const Description& description) {
  const std::vector<FileFormat> formats = formatsFor(description);
  for (const std::string& extension : wishes) {
    const auto has = [&](const FileFormat& format) { return std::ranges::count(format.extensions, extension) > 0; };
    if (std::ranges::any_of(formats, has)) return extension;
  }
  return formats.front().extensions.front();
}

std::string chosenExtension(const Batch& batch) {
  return batch.format.empty() || batch.format.starts_with('.') ? batch.format : "." + batch.format;
}

}  // namespace

std::string imageExtension(const Batch& batch, const BatchItem& item, Description result) {
  if (!batch.format.empty()) return chosenExtension(batch);
  result.encoding.type = batch.type.value_or(result.encoding.type);
  if (result.grid.space == Space::pixels && result.kind == Kind::picture && !isInteger(result.encoding.type))
    return ".npy";
  // A GeoPackage is read as a raster, but written as lines or polygons.
  return firstThatSuits({detail::namesVectorFormat(item.name) ? ".tif" : extensionOf(item.name)}, result);
}

std::string labelsExtension(const Batch& batch, const BatchItem& item, const Description& result) {
  const Description labels{.kind = Kind::labels, .grid = result.grid, .encoding = {.type = ValueType::uint8}};
  return firstThatSuits({lowercase(chosenExtension(batch)), extensionOf(item.labels)}, labels);
}

}  // namespace diptych

#include "core/workspace/folder/listing.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "core/io/archives/archive.h"
#include "core/io/channel_files.h"
#include "core/io/microscopy/readers.h"
#include "core/io/side_cars.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/terrain/mosaic.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;

Listing listed(const std::string& root, const Batch& batch, Warnings& warnings) {
  Listing listing{root, findItems(batch, warnings)};
  std::ranges::stable_sort(listing.items, [](const BatchItem& a, const BatchItem& b) {
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return listing;
}

/// DICOM files are parts of a series, and most zips and GeoPackages beside a picture hold none.
bool isWorthListing(const fs::path& file, const fs::path& opened) {
  const std::string extension = extensionOf(file);
  const bool isContainer = extension == ".zip" || extension == ".gpkg";
  return hasReadableExtension(file) && !isSideCar(file) && extension != ".dcm" &&
         (!isContainer || extension == extensionOf(opened));
}

}  // namespace

std::optional<std::size_t> Listing::placeOf(const std::string& input) const {
  for (const std::string& name : {input, caseOf(input).value_or("").string()}) {
    const auto found = std::ranges::find(items, name, &BatchItem::input);
    if (found != items.end()) return found - items.begin();
  }
  return std::nullopt;
}

Listing listFolder(const std::string& root, Warnings& warnings) { return listed(root, {.inputs = {root}}, warnings); }

Listing listBeside(const InputNames& names, const Dataset& image) try {
  const fs::path input = names.image;
  Warnings ignored;
  if (const std::optional<Record> record = findRecord(input)) {
    const bool isFolder = record->file.filename() == "data.mdb";
    return listFolder(isFolder ? record->file.parent_path() : record->file, ignored);
  }
  if (!input.is_absolute() || !isWorthListing(input, input)) return {};

  std::set<fs::path> taken{names.labels};
  for (const auto& [name, layer] : names.layers) taken.insert(layer.name);
  if (!names.options.joinChannels && fs::exists(input)) {
    for (const fs::path& part : image.files) taken.insert(fs::absolute(part).lexically_normal());
  }
  Batch batch{.open = names.options};
  for (const fs::path& file : filesIn(input.parent_path())) {
    if (file == input || (!taken.contains(file) && isWorthListing(file, input))) batch.inputs.push_back(file);
  }
  return listed(input.parent_path(), batch, ignored);
} catch (const Error&) {
  return {};
} catch (const fs::filesystem_error&) {
  return {};
}

Whole wholeOf(const Listing& listing) {
  if (listing.items.front().isRecord) return Whole::none;
  if (std::ranges::any_of(listing.items, [](const BatchItem& item) { return fs::is_directory(item.input); }))
    return Whole::likely;
  try {
    if (!tilesIn(listing.root).empty()) return Whole::likely;
    return slicesIn(listing.root).empty() ? Whole::none : Whole::unlikely;
  } catch (const Error&) {
    return Whole::none;  // Its first picture is damaged.
  }
}

}  // namespace diptych::detail

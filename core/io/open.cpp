#include "core/io/open.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/formats.h"
#include "core/io/overrides.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

struct ReadFormat {
  FileFormat format;
  ReaderHandle (*newReader)();
  /// How such a file starts, if that is certain enough to overrule its extension.
  std::string signature;
};

const std::vector<ReadFormat>& readFormats() {
  static const std::vector<ReadFormat> formats{
      {{"TIFF and GeoTIFF", {".tif", ".tiff"}}, newGdalReader},
      {{"Elevation models", {".asc", ".hgt", ".dem", ".dt0", ".dt1", ".dt2", ".vrt"}}, newGdalReader},
      {{"PNG", {".png"}}, newPngReader, "\x89PNG"},
      {{"NumPy array", {".npy"}}, newNpyReader, "\x93NUMPY"},
  };
  return formats;
}

ReaderHandle readerFor(const fs::path& path) {
  const std::string head = File(path).head(256);
  if (head.empty()) throw fileError(path, "is empty.");
  for (const ReadFormat& read : readFormats()) {
    if (!read.signature.empty() && head.starts_with(read.signature)) return read.newReader();
  }
  for (const ReadFormat& read : readFormats()) {
    if (std::ranges::count(read.format.extensions, extensionOf(path)) > 0) return read.newReader();
  }
  return newGdalReader();  // Elevation models go by many extensions, and GDAL knows them by their content.
}

Dataset openPath(const fs::path& path, const OpenOptions& options) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw fileError(path, "does not exist. Check the name.");
  if (failure) throw fileError(path, "cannot be read: " + failure.message() + ".");
  if (!fs::is_regular_file(status)) throw fileError(path, "is not an ordinary file.");
  return datasetOver(readerFor(path), path, options);
}

}  // namespace

Dataset openDataset(const std::string& name, const OpenOptions& options) {
  Dataset dataset = isSampleName(name) ? openSample(name).image : openPath(name, options);
  dataset.name = name;
  applyOverrides(dataset, options);
  return dataset;
}

Inputs openInputs(const std::string& name, const std::string& labelsName, const OpenOptions& options) {
  Inputs inputs{openDataset(name, options)};
  if (!labelsName.empty()) {
    inputs.labels = openDataset(labelsName, {.kind = Kind::labels, .memoryBytes = options.memoryBytes});
  } else if (isSampleName(name)) {
    inputs.labels = openSample(name).labels;
  }
  return inputs;
}

std::vector<FileFormat> readableFormats() {
  std::vector<FileFormat> formats;
  for (const ReadFormat& read : readFormats()) formats.push_back(read.format);
  return formats;
}

}  // namespace diptych

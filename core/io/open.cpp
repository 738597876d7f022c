#include "core/io/open.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/channel_files.h"
#include "core/io/formats.h"
#include "core/io/overrides.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/converted.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/terrain/mosaic.h"
#include "core/io/volumes/dicom_series.h"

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
      {{"ESRI ASCII grid", {".asc"}}, newAsciiGridReader},
      {{"Elevation models", {".hgt", ".dem", ".dt0", ".dt1", ".dt2", ".vrt"}}, newGdalReader},
      {{"PNG", {".png"}}, newPngReader, "\x89PNG"},
      {{"JPEG", {".jpg", ".jpeg"}}, newJpegReader, "\xFF\xD8\xFF"},
      {{"BMP", {".bmp"}}, newGdalReader},
      {{"NIfTI", {".nii", ".nii.gz"}}, newNiftiReader},
      {{"NRRD", {".nrrd", ".nhdr"}}, newNrrdReader, "NRRD000"},
      {{"MetaImage", {".mha", ".mhd"}}, newMetaImageReader},
      {{"DICOM", {".dcm"}}, newDicomReader},
      {{"IPASC and PATATO", {".hdf5", ".h5"}}, newHdf5Reader, "\x89HDF"},
      {{"iThera MSOT", {".msot"}}, newMsotReader},
      {{"NumPy array", {".npy"}}, newNpyReader, "\x93NUMPY"},
  };
  return formats;
}

ReaderHandle readerFor(const fs::path& path) {
  const std::string head = File(path).head(256);
  if (head.empty()) throw fileError(path, "is empty.");
  if (isDicom(path)) return newDicomReader();
  for (const ReadFormat& read : readFormats()) {
    if (!read.signature.empty() && head.starts_with(read.signature)) return read.newReader();
  }
  for (const ReadFormat& read : readFormats()) {
    if (std::ranges::count(read.format.extensions, extensionOf(path)) > 0) return read.newReader();
  }
  return newGdalReader();  // Elevation models go by many extensions, and GDAL knows them by their content.
}

std::vector<fs::path> withExtensions(std::vector<fs::path> files, const std::vector<std::string>& extensions) {
  std::erase_if(files, [&](const fs::path& file) { return std::ranges::count(extensions, extensionOf(file)) == 0; });
  return files;
}

bool hasDicom(const std::vector<fs::path>& files) {
  return std::ranges::any_of(files, [](const fs::path& file) {
    return extensionOf(file) == ".dcm" ||
           (!hasReadableExtension(file) && file.filename() != "DICOMDIR" && isDicom(file));
  });
}

Dataset openFolder(const fs::path& folder, const OpenOptions& options) {
  const std::vector<fs::path> files = filesIn(folder);
  const std::vector<fs::path> scans = withExtensions(files, {".msot"});
  if (scans.size() > 1) throw fileError(folder, "holds several .msot scans.", {"Name one of them."});
  if (scans.size() == 1) return datasetOver(newMsotReader(), scans.front(), options);
  if (hasDicom(files)) return datasetOver(newDicomReader(), folder, options);
  const std::vector<fs::path> tiles =
      withExtensions(files, {".tif", ".tiff", ".asc", ".hgt", ".dem", ".dt0", ".dt1", ".dt2"});
  if (tiles.empty())
    throw fileError(folder, "holds no DICOM images, iThera scan or terrain tiles.",
                    {"Name a file, or use diptych batch."});
  return mosaicOf(tiles, folder, options);
}

Dataset openPath(const fs::path& path, const OpenOptions& options) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) throw fileError(path, "does not exist.", {"Check the name."});
  if (failure) throw fileError(path, "cannot be read: " + failure.message() + ".");
  if (fs::is_directory(status)) return openFolder(path, options);
  if (!fs::is_regular_file(status)) throw fileError(path, "is not an ordinary file.");
  return datasetOver(readerFor(path), path, options);
}

/// A case is opened by its own name, which no file has, or on request by that of one of its channels.
Dataset openPathOrCase(const fs::path& path, const OpenOptions& options) {
  std::error_code ignored;
  const std::optional<fs::path> casePath = !fs::exists(path, ignored) ? path
                                           : options.joinChannels     ? caseOf(path)
                                                                      : std::nullopt;
  std::vector<Dataset> channels;
  if (casePath) {
    for (const fs::path& file : channelFilesOf(*casePath)) channels.push_back(openPath(file, options));
  }
  if (channels.empty()) return openPath(path, options);
  const int count = static_cast<int>(channels.size());
  if (const auto later = channelFileFrom(*casePath, count)) {
    throw fileError(channelFile(*casePath, count), "is missing, though '" + later->string() + "' is there.",
                    {"Number the channels without a gap."});
  }
  return joinChannels(channels, options.memoryBytes);
}

}  // namespace

Dataset openDataset(const std::string& name, const OpenOptions& options) { return openInputs(name, "", options).image; }

Inputs openInputs(const std::string& name, const std::string& labelsName, const OpenOptions& options) {
  Inputs inputs = isSampleName(name) ? openSample(name) : Inputs{openPathOrCase(name, options)};
  inputs.image.name = name;
  applyOverrides(inputs.image, options);
  if (labelsName.empty()) return inputs;

  inputs.labels = openDataset(labelsName, {.kind = Kind::labels, .memoryBytes = options.memoryBytes});
  if (inputs.image.description.metadata.contains(exifOrientationKey)) {
    inputs.labels->warnings.add(
        {name,
         "is turned upright as its EXIF orientation asks, and '" + labelsName + "' is not.",
         {"If the labels were drawn on the picture as stored, pass --exif ignore.", Remedy::Setting::exif}});
  }
  return inputs;
}

std::map<std::string, Dataset> openLayers(const LayerFiles& files) {
  std::map<std::string, Dataset> layers;
  for (const auto& [name, file] : files) layers[name] = openDataset(file.name, file.options);
  return layers;
}

Dataset openMosaic(const std::vector<fs::path>& tiles, const std::string& name, const OpenOptions& options) {
  Dataset mosaic = mosaicOf(tiles, name, options);
  applyOverrides(mosaic, options);
  return mosaic;
}

bool hasReadableExtension(const fs::path& path) {
  const std::string extension = extensionOf(path);
  return std::ranges::any_of(
      readFormats(), [&](const ReadFormat& read) { return std::ranges::count(read.format.extensions, extension) > 0; });
}

bool inputExists(const std::string& name) {
  std::error_code ignored;
  return isSampleName(name) || fs::exists(name, ignored) || !channelFilesOf(name).empty();
}

bool isDataset(const fs::path& path) {
  if (!fs::is_directory(path)) return hasReadableExtension(path);
  const std::vector<fs::path> files = filesIn(path);
  return withExtensions(files, {".msot"}).size() == 1 || hasDicom(files);
}

std::vector<FileFormat> readableFormats() {
  std::vector<FileFormat> formats;
  for (const ReadFormat& read : readFormats()) formats.push_back(read.format);
  return formats;
}

}  // namespace diptych

#include "core/io/open.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/archives/archive.h"
#include "core/io/channel_files.h"
#include "core/io/formats.h"
#include "core/io/image_reader.h"
#include "core/io/maps/vector_files.h"
#include "core/io/microscopy/readers.h"
#include "core/io/overrides.h"
#include "core/io/read_formats.h"
#include "core/io/samples/samples.h"
#include "core/io/storage/converted.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"
#include "core/io/terrain/mosaic.h"
#include "core/io/terrain/raster_names.h"
#include "core/io/volumes/dicom_series.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> withExtensions(std::vector<fs::path> files, const std::vector<std::string>& extensions) {
  std::erase_if(files, [&](const fs::path& file) { return std::ranges::count(extensions, extensionOf(file)) == 0; });
  return files;
}

Dataset openFolder(const fs::path& folder, const OpenOptions& options) {
  const std::vector<fs::path> files = filesIn(folder);
  const std::vector<fs::path> scans = withExtensions(files, {".msot"});
  if (detail::isZarr(folder)) return datasetOver(detail::newZarrReader(), folder, options);
  if (scans.size() > 1) throw fileError(folder, "holds several .msot scans.", {"Name one of them."});
  if (scans.size() == 1) return datasetOver(newMsotReader(), scans.front(), options);
  if (detail::holdsDicom(folder, detail::Depth::top)) return datasetOver(newDicomReader(), folder, options);
  const std::vector<fs::path> tiles = detail::tilesIn(folder), slices = detail::slicesIn(folder);
  // Tiles may have previews beside them.
  if (!slices.empty() && (tiles.empty() || std::ranges::count(slices, tiles.front()) > 0))
    return detail::stackOf(slices, folder, options);
  if (!tiles.empty()) return mosaicOf(tiles, folder, options);
  if (detail::holdsDicom(folder, detail::Depth::subfolders)) return datasetOver(newDicomReader(), folder, options);
  throw fileError(folder, "holds no DICOM images, iThera scan, slices or terrain tiles.",
                  {"Name a file, or use diptych batch."});
}

Dataset openRecord(const fs::path& path, const OpenOptions& options) {
  const std::optional<detail::Record> record = detail::findRecord(path);
  if (!record) throw fileError(path, "does not exist.", {"Check the name."});
  Dataset dataset = record->archive->open(record->name, path, options);
  dataset.files = {record->file};
  return dataset;
}

Dataset openPath(const fs::path& path, const OpenOptions& options) {
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) return openRecord(path, options);
  if ((fs::is_directory(status) || !hasReadableExtension(path)) && !detail::archiveFileOf(path).empty())
    throw fileError(path, "holds many inputs.",
                    {"Name one, as in '" + (path / "NAME").string() + "', or use diptych batch."});
  if (failure) throw fileError(path, "cannot be read: " + failure.message() + ".");
  if (fs::is_directory(status)) return openFolder(path, options);
  if (!fs::is_regular_file(status)) throw fileError(path, "is not an ordinary file.");
  if (detail::isVectorFile(path)) return detail::openPolygons(path, options);
  if (!options.field.empty()) throw Error({path, "holds no polygons, so --field does not apply."}, ErrorCode::usage);
  return datasetOver(detail::readerFor(path), path, options);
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
  if (options.kind) inputs.image.description.labelsByFile = false;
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
  return std::ranges::any_of(detail::readFormats(), [&](const detail::ReadFormat& read) {
    return std::ranges::count(read.format.extensions, extension) > 0;
  });
}

bool inputExists(const std::string& name) {
  std::error_code ignored;
  return isSampleName(name) || fs::exists(name, ignored) || !channelFilesOf(name).empty() || detail::findRecord(name);
}

bool isDataset(const fs::path& path) {
  if (!fs::is_directory(path))
    return hasReadableExtension(path) ? !detail::isContainerOfOtherThings(path) : detail::hasEnviHeader(path);
  const std::vector<fs::path> files = filesIn(path);
  return withExtensions(files, {".msot"}).size() == 1 || detail::isZarr(path) || detail::isArcInfoGrid(path) ||
         detail::holdsDicom(path, detail::Depth::top);
}

std::vector<FileFormat> readableFormats() {
  std::vector<FileFormat> formats;
  for (const detail::ReadFormat& read : detail::readFormats()) {
    // One format may have several readers.
    if (!formats.empty() && formats.back().extensions == read.format.extensions) formats.pop_back();
    formats.push_back(read.format);
  }
  for (const FileFormat& format : detail::vectorFormats()) {
    if (std::ranges::count(formats, format.extensions, &FileFormat::extensions) == 0) formats.push_back(format);
  }
  return formats;
}

std::vector<SeriesChoice> listSeries(const fs::path& folder) {
  std::error_code ignored;
  const bool isFile = fs::is_regular_file(folder, ignored);
  if (!isFile && !fs::is_directory(folder, ignored)) return {};
  if (isFile && detail::isVectorFile(folder)) return detail::polygonLayersOf(folder);
  const ReaderHandle reader = isFile                   ? detail::readerFor(folder)
                              : detail::isZarr(folder) ? detail::newZarrReader()
                                                       : newDicomReader();
  reader->SetFileName(folder.string());
  return reader->series();
}

std::string toText(HeightColours colours) {
  return colours == HeightColours::terrainRgb ? "terrain-rgb" : colours == HeightColours::terrarium ? "terrarium" : "";
}

HeightColours parseHeightColours(const std::string& name) {
  for (const HeightColours colours : {HeightColours::none, HeightColours::terrainRgb, HeightColours::terrarium}) {
    if (toText(colours) == name) return colours;
  }
  throw usageError("heights in colours are terrain-rgb or terrarium, not '" + name + "'.");
}

}  // namespace diptych

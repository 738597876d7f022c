#include "core/io/write.h"

#include <algorithm>
#include <map>

#include "core/data/text.h"
#include "core/io/channel_files.h"
#include "core/io/format_losses.h"
#include "core/io/formats.h"
#include "core/io/image_writer.h"
#include "core/io/maps/vector_files.h"
#include "core/io/microscopy/writers.h"
#include "core/io/notes.h"
#include "core/io/photoacoustic/hdf5_layouts.h"
#include "core/io/storage/file.h"
#include "core/io/storage/staging.h"
#include "core/io/volumes/more_formats.h"

namespace diptych {
namespace {

using NewWriter = WriterHandle (*)();

struct WrittenFormat {
  FileFormat format;
  NewWriter newWriter;
};

const std::vector<WrittenFormat>& writtenFormats() {
  static const std::vector<WrittenFormat> formats{
      {{"TIFF", {".tif", ".tiff"}}, newTiffWriter},
      {{"PNG", {".png"}}, newPngWriter},
      {{"JPEG", {".jpg", ".jpeg"}}, newJpegWriter},
      {{"BMP", {".bmp"}}, newBmpWriter},
      {{"NIfTI", {".nii.gz", ".nii"}}, newNiftiWriter},
      {{"NRRD", {".nrrd", ".nhdr"}}, newNrrdWriter},
      {{"MetaImage", {".mha", ".mhd"}}, newMetaImageWriter},
      {{"MRC", {".mrc"}}, detail::newMrcWriter},
      {{"VTK", {".vtk"}}, detail::newVtkWriter},
      {{"ESRI ASCII grid", {".asc"}}, newAsciiGridWriter},
      {{"HDF5", {".h5", ".hdf5"}}, newHdf5Writer},
      {{"NumPy array", {".npy"}}, newNpyWriter},
      {detail::vectorFormats()[0], detail::newVectorWriter},
      {detail::vectorFormats()[1], detail::newVectorWriter},
      {detail::vectorFormats()[2], detail::newVectorWriter},
  };
  return formats;
}

bool isScan(const Description& description) {
  return description.grid.space == Space::patient || description.grid.space == Space::scanner;
}

bool isStack(const Description& description) {
  return description.grid.size[2] > 1 || description.frames > 1 || description.wavelengths > 1;
}

bool hasSlicesAsFrames(const Description& description) {
  constexpr double samePlaceMillimetres = 0.1;
  const std::vector<double>& z = description.frameZMillimetres;
  return description.kind != Kind::signals && std::ranges::min(description.grid.size) == 1 && !z.empty() &&
         std::ranges::max(z) - std::ranges::min(z) > samePlaceMillimetres;
}

std::vector<std::string> extensionsFor(const Description& description) {
  const bool plane = description.frames == 1 && description.wavelengths == 1 &&
                     std::ranges::count(description.grid.size, 1) > 0 &&
                     (description.colourChannels() == 1 || description.colourChannels() == 3);
  const bool levels = description.encoding.type == ValueType::uint8 || description.encoding.type == ValueType::uint16;
  std::vector<std::string> extensions{".tif"};
  if (description.kind == Kind::signals) {
    extensions = {".npy", ".h5", ".tif"};
  } else if (isScan(description) || isStack(description)) {
    extensions = {".nii.gz", ".nrrd", ".mha", ".tif"};
  } else if (description.grid.space == Space::ground) {
    if (description.channels == 1) extensions.emplace_back(".asc");
  } else if (plane && levels) {
    extensions = {".png", ".tif"};
  }
  const auto offer = [&](const char* extension) {
    if (std::ranges::count(extensions, extension) == 0) extensions.emplace_back(extension);
  };
  if (description.grid.space == Space::scanner && description.channels == 1) offer(".h5");
  if (plane) offer(".png");
  if (plane && description.kind != Kind::labels) offer(".jpg");
  offer(".npy");
  const bool areMapLabels = description.kind == Kind::labels && description.grid.space == Space::ground &&
                            description.channels == 1 && !isStack(description);
  if (description.contours || areMapLabels) {
    for (const FileFormat& format : detail::vectorFormats()) offer(format.extensions.front().c_str());
  }
  return extensions;
}

const WrittenFormat& formatOf(const std::filesystem::path& path) {
  std::vector<std::string> known;
  for (const WrittenFormat& written : writtenFormats()) {
    if (std::ranges::count(written.format.extensions, extensionOf(path)) > 0) return written;
    known.push_back(written.format.extensions.front());
  }
  throw usageError("'" + path.string() + "' names no format that can be written. End it in one of " + join(known, " ") +
                   ".");
}

NewWriter writerFor(const std::filesystem::path& path, const Description& description, const WriteOptions& options) {
  NewWriter newWriter = formatOf(path).newWriter;
  const bool fromMicroscope =
      description.metadata.contains(detail::lengthUnitKey) && description.grid.space == Space::pixels;
  if (newWriter == newTiffWriter && (isScan(description) || isStack(description) || detail::namesOmeTiff(path) ||
                                     (fromMicroscope && description.channels > 1)))
    newWriter = newTiffStackWriter;
  if (newWriter == newHdf5Writer && description.kind == Kind::signals) newWriter = detail::newIpascWriter;
  if (options.cloudOptimised && newWriter != newTiffWriter && description.kind != Kind::labels) {
    throw usageError("'" + path.string() + "' is not a GeoTIFF, so --cog does not apply.");
  }
  return newWriter;
}

/// What no writer notices by itself.
Warnings lossesOfMeaning(const std::filesystem::path& path, const Description& description, NewWriter newWriter) {
  Warnings losses;
  if (description.contours && !detail::namesVectorFormat(path))
    losses.add({path, "does not hold the contours.", {"Write .gpkg for the lines, or a figure from the window."}});
  if (hasSlicesAsFrames(description) && newWriter != newHdf5Writer)
    losses.add({path,
                "gets slices from different positions as frames.",
                {"End the steps with `stack` to make a volume of them."}});
  return losses;
}

}  // namespace

std::vector<FileFormat> formatsFor(const Description& description) {
  std::vector<FileFormat> formats;
  for (const std::string& extension : extensionsFor(description)) formats.push_back(formatOf("a" + extension).format);
  return formats;
}

void checkFormat(const std::filesystem::path& path) { formatOf(path); }

std::vector<std::filesystem::path> filesWrittenFor(const std::filesystem::path& path) {
  static const std::map<std::string, std::string> companions{
      {".asc", ".prj"}, {".mhd", ".raw"}, {".nhdr", ".nhdr.raw"}};
  if (extensionOf(path) == ".shp") return detail::shapefilePartsOf(path);
  const auto companion = companions.find(extensionOf(path));
  if (companion == companions.end()) return {path};
  return {path, path.parent_path() / (stemOf(path) + companion->second)};
}

OpenSink createSink(const std::filesystem::path& path, const Description& description, const WriteOptions& options) {
  if (options.splitChannels && description.kind != Kind::labels) return createChannelSinks(path, description, options);
  const NewWriter newWriter = writerFor(path, description, options);
  OpenSink open = sinkOver(newWriter(), path, description, options);
  open.warnings.append(lossesOfMeaning(path, description, newWriter));
  return open;
}

Warnings detail::lossesOfFormat(const std::filesystem::path& path, const Description& description,
                                const WriteOptions& options) {
  const NewWriter newWriter = writerFor(path, description, options);
  const WriterHandle writer = newWriter();
  writer->SetFileName(path.string());
  Warnings losses;
  for (const std::string& loss : writer->prepare(description, options).losses) losses.add({path, loss});
  losses.append(lossesOfMeaning(path, description, newWriter));
  return losses;
}

void writeTextFile(const std::filesystem::path& path, const std::string& text, const WriteOptions& options) {
  Staging staging(path, options);
  try {
    File file(staging.path(), File::Mode::create);
    file.append(text);
    file.close();
  } catch (const Error& error) {
    throw staging.withFinalNames(error);
  }
  staging.commit();
}

}  // namespace diptych

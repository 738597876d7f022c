#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/warnings.h"
#include "core/io/file_format.h"

namespace diptych {

struct WriteOptions {
  bool overwrite = false;
  std::vector<std::filesystem::path> protectedFiles;  ///< Never replaced, under any name, even with `overwrite`.
  std::vector<std::string> creationOptions;           ///< GDAL's NAME=VALUE.
  Layout layout = Layout::channelsLast;               ///< For .npy.
  int quality = 95;                                   ///< For JPEG.
  bool splitChannels = false;                         ///< One file per channel, named as nnU-Net does.
  bool cloudOptimised = false;  ///< For GeoTIFF; the creation options are then those of GDAL's COG driver.
  std::size_t memoryBytes = 0;  ///< As in `OpenOptions`.
  /// Asked by a format that stretches values to 8 bits, for the range to stretch. By default that of the values.
  std::function<Interval()> rangeToStretch;

  void protect(const std::vector<std::filesystem::path>& files) {
    protectedFiles.insert(protectedFiles.end(), files.begin(), files.end());
  }
};

struct OpenSink {
  std::unique_ptr<Sink> sink;
  /// The encoding that the sink wants its values in: the description's, unless the format cannot hold that.
  Encoding encoding;
  Warnings warnings;  ///< What the format loses.
};

/// The formats that suit some data, the best first.
std::vector<FileFormat> formatsFor(const Description& description);

/// Throws a usage error unless the extension names a format that can be written.
void checkFormat(const std::filesystem::path& path);

/// An output, and the file beside it that its format may need.
std::vector<std::filesystem::path> filesWrittenFor(const std::filesystem::path& path);

/// True for one of the `protectedFiles`, under any name.
bool isProtected(const std::filesystem::path& path, const WriteOptions& options);

/// Starts a file in the format that its extension names. Throws `Error` if the format cannot hold the data.
OpenSink createSink(const std::filesystem::path& path, const Description& description, const WriteOptions& options);

/// Writes a small file under a temporary name and renames it, with the same guards as a sink.
void writeTextFile(const std::filesystem::path& path, const std::string& text, const WriteOptions& options);

/// Throws what `writeTextFile` and `createSink` would about the name, so that a job can fail before it starts.
void checkWritable(const std::filesystem::path& path, const WriteOptions& options);

}  // namespace diptych

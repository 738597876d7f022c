#include "core/io/write.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/formats.h"
#include "core/io/storage/file.h"
#include "core/io/storage/staging.h"

namespace diptych {
namespace {

struct WrittenFormat {
  FileFormat format;
  WriterHandle (*newWriter)();
  /// Whether it is worth offering for some data.
  bool (*suits)(const Description&);
};

bool always(const Description& /*description*/) { return true; }
bool isFlat(const Description& description) {
  return description.whole().cells() == description.grid.size[0] * description.grid.size[1];
}
bool isPicture(const Description& description) { return isFlat(description) && description.channels <= 4; }
bool isGroundBand(const Description& description) {
  return isFlat(description) && description.grid.space == Space::ground && description.channels == 1;
}

const std::vector<WrittenFormat>& writtenFormats() {
  static const std::vector<WrittenFormat> formats{
      {{"TIFF", {".tif", ".tiff"}}, newTiffWriter, isFlat},
      {{"PNG", {".png"}}, newPngWriter, isPicture},
      {{"ESRI ASCII grid", {".asc"}}, newAsciiGridWriter, isGroundBand},
      {{"NumPy array", {".npy"}}, newNpyWriter, always},
  };
  return formats;
}

const WrittenFormat& formatOf(const std::filesystem::path& path) {
  std::vector<std::string> known;
  for (const WrittenFormat& written : writtenFormats()) {
    if (std::ranges::count(written.format.extensions, extensionOf(path)) > 0) return written;
    known.push_back(written.format.extensions.front());
  }
  throw Error(ErrorCode::usage, "'" + path.string() + "' names no format that can be written. End it in one of " +
                                    join(known, " ") + ".");
}

}  // namespace

std::vector<FileFormat> formatsFor(const Description& description) {
  std::vector<FileFormat> formats;
  for (const WrittenFormat& written : writtenFormats()) {
    if (written.suits(description)) formats.push_back(written.format);
  }
  return formats;
}

void checkFormat(const std::filesystem::path& path) { formatOf(path); }

OpenSink createSink(const std::filesystem::path& path, const Description& description, const WriteOptions& options) {
  return sinkOver(formatOf(path).newWriter(), path, description, options);
}

void writeTextFile(const std::filesystem::path& path, const std::string& text, const WriteOptions& options) {
  Staging staging(path, options);
  try {
    File file(staging.path(), File::Mode::create);
    file.append(text);
    file.close();
  } catch (const Error& error) {
    throw Error(error.code(), staging.withFinalNames(error.what()));
  }
  staging.commit();
}

}  // namespace diptych

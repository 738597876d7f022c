#include "core/io/archives/in_memory.h"

#include <unistd.h>

#include "core/io/pictures/jpeg_bytes.h"
#include "core/io/read_formats.h"
#include "core/io/storage/file.h"
#include "core/io/storage/scratch.h"

namespace diptych::detail {
namespace fs = std::filesystem;

/// The libraries behind most formats want a path, so the bytes get one for a moment, in a folder of their own.
Dataset datasetOfBytes(std::shared_ptr<const std::string> file, const std::string& name, const OpenOptions& options) {
  if (file->starts_with(jpegSignature)) return jpegInMemory(std::move(file), name, options);
  std::string folder = fs::temp_directory_path() / "diptych-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) throw systemError(folder, "created");
  const std::shared_ptr<void> removed(nullptr, [&](void*) {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  });
  const fs::path path = fs::path(folder) / ("record" + extensionOf(name));
  const auto renamed = [&](Message message) {
    if (message.file == path) message.file = name;
    return message;
  };
  try {
    File(path, File::Mode::create).append(*file);
    const Dataset stored = datasetOver(readerFor(path), path, options);
    const Description& data = stored.description;
    const Bytes values = allocateScratch(data.whole().cells() * data.cellBytes(), options.memoryBytes);
    stored.source->read(data.whole(), values.get(), {});
    Dataset dataset = datasetInMemory(data, values, name);
    for (const Message& warning : stored.warnings.messages()) dataset.warnings.add(renamed(warning));
    return dataset;
  } catch (const Error& error) {
    throw Error(renamed(error.message()), error.code());
  }
}

}  // namespace diptych::detail

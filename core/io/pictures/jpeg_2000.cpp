#include <itkJPEG2000ImageIO.h>

#include "core/io/storage/scratch.h"
#include "core/io/volumes/itk_reader.h"
#include "core/io/volumes/more_formats.h"

namespace diptych::detail {
namespace {

std::uint64_t bigEndian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

/// The contents of a file's boxes by their types, with those within its header. A bare code stream is one "jp2c".
void listBoxes(std::string_view bytes, const std::filesystem::path& path,
               std::multimap<std::string_view, std::string_view>& boxes) {
  if (bytes.starts_with("\xFF\x4F")) return void(boxes.emplace("jp2c", bytes));
  while (bytes.size() >= 8) {
    const std::uint64_t given = bigEndian(bytes.substr(0, 4)), start = given == 1 ? 16 : 8;
    const std::uint64_t length = given == 0 ? bytes.size() : given == 1 ? bigEndian(bytes.substr(8, 8)) : given;
    if (length < start || length > bytes.size()) throw cutShortError(path, "a part is longer than the file");
    const std::string_view type = bytes.substr(4, 4), contents = bytes.substr(start, length - start);
    const bool isHeader = type == "jp2h" && !boxes.contains(type);
    boxes.emplace(type, contents);
    if (isHeader) listBoxes(contents, path, boxes);
    bytes.remove_prefix(length);
  }
}

class Jpeg2000Reader final : public ItkReader {
 public:
  Jpeg2000Reader() : ItkReader(itk::JPEG2000ImageIO::New()) {}

 private:
  /// ITK reads the stored numbers, and takes every component to be like the first.
  void requirePlain(std::string_view stream, bool otherColours) const {
    constexpr std::size_t componentsAt = 42;
    const std::string_view components = stream.substr(componentsAt, 3 * bigEndian(stream.substr(componentsAt - 2, 2)));
    bool alike = bigEndian(components.substr(1, 2)) == 0x101;
    for (std::size_t at = 0; at < components.size(); at += 3)
      alike &= components.substr(at, 3) == components.substr(0, 3);
    if (alike && !otherColours && bigEndian(stream.substr(16, 8)) == 0) return;
    throw fileError(path(),
                    "has a palette, an offset, or colours that are subsampled or not RGB, which ITK does not apply.",
                    {"Convert it: opj_decompress -i IN -o OUT.tif."});
  }

  Header readHeader() override {
    const File file(path());
    const auto mapped = mapFile(file);
    std::multimap<std::string_view, std::string_view> boxes;
    listBoxes({reinterpret_cast<const char*>(mapped.get()), static_cast<std::size_t>(file.size())}, path(), boxes);
    const auto box = [&](const char* type) { return boxes.contains(type) ? boxes.find(type)->second : ""; };
    const std::string_view stream = box("jp2c");
    // The decoder makes the best of a stream that has lost its end.
    if (stream.size() < 48 || !stream.ends_with("\xFF\xD9")) throw cutShortError(path(), "its code stream has no end");
    constexpr std::uint64_t rgb = 16, grey = 17;
    const std::uint64_t colours = box("colr").size() == 7 ? bigEndian(box("colr").substr(3)) : rgb;
    requirePlain(stream, boxes.contains("pclr") || (colours != rgb && colours != grey && colours != 0));

    Header header{.description = readItkHeader(path())};
    Description& data = header.description;
    data.hasAlpha = boxes.contains("cdef") && data.channels % 2 == 0;
    if ((stream[42] & 0x80) != 0)
      data.encoding.type = bytesOf(data.encoding.type) == 1 ? ValueType::int8 : ValueType::int16;
    if (box("uuid").starts_with("\xB1\x4B\xF8\xBD") || boxes.contains("asoc")) {
      header.warnings.add(
          {path(), "may be georeferenced, and is read without its place.", {"Convert it: gdal_translate IN OUT.tif."}});
    }
    return header;
  }
};

}  // namespace

ReaderHandle newJpeg2000Reader() { return makeImageIO<Jpeg2000Reader>(); }

}  // namespace diptych::detail

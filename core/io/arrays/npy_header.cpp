#include "core/io/arrays/npy_header.h"

#include <algorithm>

#include "core/data/text.h"

namespace diptych {
namespace {

constexpr std::string_view signature = "\x93NUMPY";

/// What follows a key in the header's dictionary.
std::string after(const std::string& dictionary, const std::string& key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  return colon == std::string::npos ? "" : trimmed(dictionary.substr(colon + 1));
}

StoredType parseType(const std::string& text, const std::filesystem::path& path) {
  const std::string name = text.empty() ? "" : text.substr(1, text.find(text[0], 1) - 1);
  StoredType type;
  if (name.size() == 3) type = {name[1] == 'b' ? 'u' : name[1], name[2] - '0', name[0] == '>'};
  if (name.size() != 3 || !type.valueType()) {
    throw fileError(path, "does not hold plain real numbers.", {"Save it with a type such as float32."});
  }
  return type;
}

std::vector<std::int64_t> parseShape(const std::string& text, const std::filesystem::path& path) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string::npos) throw cutShortError(path, "its header gives no shape");
  std::vector<std::int64_t> shape;
  for (const std::string& part : split(text.substr(1, close - 1), ",")) {
    std::string word = trimmed(part);
    if (word.ends_with('L')) word.pop_back();  // Python 2 wrote long integers so.
    if (word.empty()) continue;
    const double size = toNumber(word).value_or(-1);
    if (!(size >= 0 && size < 1e18)) throw cutShortError(path, "its shape is not a list of sizes");
    shape.push_back(static_cast<std::int64_t>(size));
  }
  return shape;
}

}  // namespace

RawLayout NpyHeader::layout(const Description& description, std::vector<int> axes) const {
  if (!fortranOrder) std::ranges::reverse(axes);
  return {description, type, dataOffset, axes};
}

NpyHeader readNpyHeader(const File& file) {
  const std::string head = file.head(1 << 16);
  if (!head.starts_with(signature)) throw fileError(file.path(), "is not a NumPy array, despite its name.");
  if (head.size() < 12) throw cutShortError(file.path());
  const std::size_t lengthBytes = head[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  file.read(8, &length, lengthBytes);
  const std::size_t start = 8 + lengthBytes;
  if (start + length > head.size()) throw cutShortError(file.path(), "its header does not end");

  const std::string dictionary = head.substr(start, length);
  return {.type = parseType(after(dictionary, "descr"), file.path()),
          .shape = parseShape(after(dictionary, "shape"), file.path()),
          .fortranOrder = after(dictionary, "fortran_order").starts_with("True"),
          .dataOffset = static_cast<std::int64_t>(start + length)};
}

std::string npyHeaderBytes(StoredType type, const std::vector<std::int64_t>& shape) {
  std::vector<std::string> sizes(shape.size());
  std::ranges::transform(shape, sizes.begin(), [](std::int64_t size) { return std::to_string(size); });
  std::string dictionary = std::string("{'descr': '") + (type.bytes == 1 ? '|' : '<') + type.kind +
                           std::to_string(type.bytes) + "', 'fortran_order': False, 'shape': (" + join(sizes, ", ") +
                           "), }";
  // The values start at a multiple of 64 bytes.
  dictionary.append(63 - (10 + dictionary.size()) % 64, ' ') += '\n';
  const std::array<char, 4> versionAndLength{1, 0, static_cast<char>(dictionary.size() & 255),
                                             static_cast<char>(dictionary.size() >> 8)};
  return std::string(signature).append(versionAndLength.data(), versionAndLength.size()) + dictionary;
}

}  // namespace diptych

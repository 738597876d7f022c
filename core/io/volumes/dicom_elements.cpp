#include "core/io/volumes/dicom_elements.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/data/text.h"
#include "core/io/storage/gzip.h"
#include "core/io/storage/scratch.h"

// The encoding is that of DICOM PS3.5, section 7.
namespace diptych {
namespace {

using Tag = std::uint32_t;
constexpr Tag syntaxTag = 0x00020010, samplesTag = 0x00280002, photometricTag = 0x00280004, framesTag = 0x00280008,
              rowsTag = 0x00280010, columnsTag = 0x00280011, bitsTag = 0x00280100, pixelsTag = 0x7FE00010,
              itemTag = 0xFFFEE000, itemEndTag = 0xFFFEE00D, sequenceEndTag = 0xFFFEE0DD;
constexpr std::size_t undefinedLength = 0xFFFFFFFF, deepestNesting = 64;

struct Element {
  Tag tag = 0;
  std::string_view type;
  std::size_t length = 0;
};

class ElementReader {
 public:
  ElementReader(std::string_view bytes, bool bigEndian, std::filesystem::path path)
      : rest_(bytes), bigEndian_(bigEndian), explicitTypes_(isAtType()), path_(std::move(path)) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) throw cutShortError(path_, "an element is longer than the file");
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::uint32_t numberIn(std::string_view bytes) const {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
      value = value << 8 | static_cast<unsigned char>(bytes[bigEndian_ ? i : bytes.size() - 1 - i]);
    return value;
  }

  /// Stops before the element's value.
  Element next() {
    // Private sequences may lack types in a file that has them.
    const bool typed = explicitTypes_ && isAtType();
    Element element{numberIn(take(2)) << 16};
    element.tag |= numberIn(take(2));
    if (typed && element.tag < itemTag) element.type = take(2);
    const bool isLong =
        std::string_view("OB OD OF OL OV OW SQ SV UC UN UR UT UV").find(element.type) != std::string::npos;
    if (isLong && !element.type.empty()) take(2);
    element.length = numberIn(take(isLong ? 4 : 2));
    return element;
  }

  /// Reads up to the pixels that are not an icon's, and notes the values that are in no sequence.
  std::optional<Element> findPixels(std::map<Tag, std::string_view>& values) {
    std::vector<const char*> ends;  // Of the open sequences and items; null where a delimiter will end one.
    while (!rest_.empty()) {
      while (!ends.empty() && ends.back() && ends.back() <= rest_.data()) ends.pop_back();
      const Element element = next();
      if (element.tag == pixelsTag && ends.empty()) return element;
      if (element.tag == itemEndTag || element.tag == sequenceEndTag) {
        if (!ends.empty() && !ends.back()) ends.pop_back();
      } else if (element.length == undefinedLength) {
        element.tag == pixelsTag ? skipFragments() : ends.push_back(nullptr);
      } else if (element.tag == itemTag || element.type == "SQ") {
        const std::string_view start = rest_;
        ends.push_back(take(element.length).end());
        rest_ = start;
      } else if (const std::string_view value = take(element.length); ends.empty() && element.tag >> 16 == 0x28) {
        values[element.tag] = value;
      }
      if (ends.size() > 2 * deepestNesting) throw fileError(path_, "has sequences nested more than 64 deep.");
    }
    return std::nullopt;
  }

  /// Compressed pixels are a run of items.
  void skipFragments() {
    for (Element item = next(); item.tag != sequenceEndTag; item = next()) take(item.length);
  }

 private:
  bool isAtType() const {
    const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    return rest_.size() >= 6 && isCapital(rest_[4]) && isCapital(rest_[5]);
  }

  std::string_view rest_;
  bool bigEndian_, explicitTypes_;
  std::filesystem::path path_;
};

/// Takes the preamble and the file's own elements off the front, and gives the transfer syntax among them.
std::string_view takeSyntax(std::string_view& bytes, const std::filesystem::path& path) {
  if (bytes.size() >= 132 && bytes.substr(128, 4) == "DICM") bytes.remove_prefix(132);
  ElementReader reader(bytes, false, path);
  std::string_view syntax;
  while (reader.rest().starts_with(std::string_view("\2\0", 2))) {
    const Element element = reader.next();
    const std::string_view value = reader.take(element.length);
    if (element.tag == syntaxTag) syntax = value;
  }
  bytes = reader.rest();
  return syntax;
}

double promisedBytes(const ElementReader& reader, std::map<Tag, std::string_view>& values) {
  const auto number = [&](Tag tag) { return std::max<double>(reader.numberIn(values[tag].substr(0, 2)), 1); };
  const double frames = toNumber(trimmed(values[framesTag].substr(0, values[framesTag].find('\0')))).value_or(1);
  const bool halvedColour = values[photometricTag].find("_422") != std::string::npos;
  return number(rowsTag) * number(columnsTag) * frames * (halvedColour ? 2 : number(samplesTag)) * number(bitsTag) / 8;
}

}  // namespace

bool hasWholeImage(const std::filesystem::path& path) {
  const File file(path);
  if (file.size() == 0) return false;
  const auto mapped = mapFile(file);
  std::string_view bytes(reinterpret_cast<const char*>(mapped.get()), file.size());
  const std::string_view syntax = takeSyntax(bytes, path);
  std::string inflated;
  if (syntax.starts_with("1.2.840.10008.1.2.1.99")) bytes = inflated = inflateBare(bytes, path);
  // With no syntax, the low number of the first group shows the byte order.
  const bool bigEndian = syntax.empty() ? bytes.starts_with('\0') : syntax.starts_with("1.2.840.10008.1.2.2");

  ElementReader reader(bytes, bigEndian, path);
  std::map<Tag, std::string_view> values;
  const std::optional<Element> pixels = reader.findPixels(values);
  if (!pixels) return false;
  if (pixels->length == undefinedLength) {
    reader.skipFragments();
  } else if (pixels->length > reader.rest().size() || pixels->length < promisedBytes(reader, values)) {
    throw cutShortError(path, "its pixels end early");
  }
  return true;
}

}  // namespace diptych

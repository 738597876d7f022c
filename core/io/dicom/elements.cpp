#include "core/io/dicom/elements.h"

#include "core/io/dicom/fields.h"
#include "core/io/storage/file.h"

namespace diptych::detail::dicom {
namespace {

constexpr std::uint32_t itemTag = 0xFFFEE000, itemEndTag = 0xFFFEE00D, sequenceEndTag = 0xFFFEE0DD;
constexpr std::size_t undefinedLength = 0xFFFFFFFF, deepestNesting = 64;

struct Opening {
  std::uint32_t tag = 0;
  std::string_view type;
  std::size_t length = 0;
};

struct Cursor {
  std::string_view rest;
  Coding coding;
  const std::filesystem::path* path;

  std::string_view peek(std::size_t count) const {
    if (count > rest.size()) throw cutShortError(*path, "an element is longer than the file");
    return rest.substr(0, count);
  }
  std::string_view take(std::size_t count) {
    const std::string_view taken = peek(count);
    rest.remove_prefix(count);
    return taken;
  }
  std::uint32_t takeNumber(std::size_t bytes) { return unsignedIn(take(bytes), coding.bigEndian); }

  /// Stops before the element's value.
  Opening next() {
    // Private sequences may lack types in a file that has them.
    const bool typed = coding.explicitTypes && startsWithType(rest);
    Opening opening{takeNumber(2) << 16};
    opening.tag |= takeNumber(2);
    if (typed && opening.tag < itemTag) opening.type = take(2);
    const bool isLong =
        std::string_view("OB OD OF OL OV OW SQ SV UC UN UR UT UV").find(opening.type) != std::string::npos;
    if (isLong && !opening.type.empty()) take(2);
    opening.length = takeNumber(isLong ? 4 : 2);
    return opening;
  }

  /// Compressed pixels are a run of items that hold no elements.
  std::string_view takeFragments() {
    const char *start = rest.data(), *end = start;
    for (Opening item = next(); item.tag != sequenceEndTag; item = next()) end = take(item.length).end();
    return {start, end};
  }
};

bool isPixels(std::uint32_t tag) {
  return tag == pixelData.tag || tag == floatPixelData.tag || tag == doublePixelData.tag;
}

}  // namespace

std::uint64_t unsignedIn(std::string_view bytes, bool bigEndian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8 | static_cast<unsigned char>(bytes[bigEndian ? i : bytes.size() - 1 - i]);
  return value;
}

bool startsWithType(std::string_view bytes) {
  const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return bytes.size() >= 6 && isCapital(bytes[4]) && isCapital(bytes[5]);
}

std::vector<Element> elementsIn(std::string_view bytes, Coding coding, const std::filesystem::path& path) {
  Cursor cursor{bytes, coding, &path};
  std::vector<Element> elements;
  std::vector<const char*> ends;  // Of the open sequences and items; null where a delimiter will end one.
  while (!cursor.rest.empty()) {
    const char* here = cursor.rest.data();
    while (!ends.empty() && ends.back() && ends.back() <= here) ends.pop_back();
    const bool outermost = ends.empty();
    const auto [tag, type, length] = cursor.next();
    if (tag == itemEndTag || tag == sequenceEndTag) {
      if (outermost || ends.back()) continue;
      ends.pop_back();
      if (ends.empty()) elements.back().value = {elements.back().value.begin(), here};
      continue;
    }
    Element element{tag, type, cursor.rest, length == undefinedLength};
    if (element.delimited && isPixels(tag)) {
      element.value = cursor.takeFragments();
    } else if (element.delimited) {
      ends.push_back(nullptr);
    } else if (tag == itemTag || type == "SQ") {
      element.value = cursor.peek(length);
      ends.push_back(element.value.end());
    } else {
      if (isPixels(tag) && length > cursor.rest.size()) throw cutShortError(path, "its pixels end early");
      element.value = cursor.take(length);
    }
    if (ends.size() > 2 * deepestNesting) throw fileError(path, "has sequences nested more than 64 deep.");
    if (outermost) elements.push_back(element);
    if (outermost && isPixels(tag)) break;
  }
  return elements;
}

std::vector<std::string_view> fragmentsIn(std::string_view bytes, const std::filesystem::path& path) {
  Cursor cursor{bytes, {}, &path};
  std::vector<std::string_view> fragments;
  while (!cursor.rest.empty()) fragments.push_back(cursor.take(cursor.next().length));
  return fragments;
}

std::vector<Element> takeFileElements(std::string_view& bytes, const std::filesystem::path& path) {
  if (bytes.size() >= 132 && bytes.substr(128, 4) == "DICM") bytes.remove_prefix(132);
  Cursor cursor{bytes, {.explicitTypes = startsWithType(bytes)}, &path};
  std::vector<Element> elements;
  while (cursor.rest.starts_with(std::string_view("\2\0", 2))) {
    const Opening opening = cursor.next();
    elements.push_back({opening.tag, opening.type, cursor.take(opening.length)});
  }
  bytes = cursor.rest;
  return elements;
}

}  // namespace diptych::detail::dicom

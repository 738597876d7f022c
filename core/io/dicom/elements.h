#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

// The encoding of DICOM PS3.5, section 7. GDCM's own parser claims memory for any length that it meets, and pads.
namespace diptych::detail::dicom {

struct Element {
  std::uint32_t tag = 0;
  std::string_view type, value;
  bool delimited = false;  ///< It has no length of its own, as compressed pixels have none.
};

struct Coding {
  bool bigEndian = false, explicitTypes = false;
};

/// Of up to eight bytes.
std::uint64_t unsignedIn(std::string_view bytes, bool bigEndian);

/// True if the element at the start states its type.
bool startsWithType(std::string_view bytes);

/// The outermost elements, up to and with the pixels. Those of a sequence's value are its items. Throws if one is
/// longer than the bytes. `path` is for messages.
std::vector<Element> elementsIn(std::string_view bytes, Coding coding, const std::filesystem::path& path);

/// The items of compressed pixels.
std::vector<std::string_view> fragmentsIn(std::string_view bytes, const std::filesystem::path& path);

/// Takes the preamble and the file's own elements off the front.
std::vector<Element> takeFileElements(std::string_view& bytes, const std::filesystem::path& path);

}  // namespace diptych::detail::dicom

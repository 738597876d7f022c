#include "core/io/arrays/matlab_checks.h"

#include <matio.h>
#include <zlib.h>

#include <cstring>
#include <vector>

#include "core/io/storage/file.h"
#include "core/io/storage/scratch.h"

namespace diptych::detail {
namespace {

constexpr std::size_t headerBytes = 128, tagBytes = 8;

struct Element {
  std::uint32_t type;
  std::string_view bytes;
};

class Elements {
 public:
  explicit Elements(const std::filesystem::path& path) : file_(path) {
    const std::string header = file_.head(headerBytes);
    if (!header.starts_with("MATLAB"))
      throw fileError(path, "is not a MATLAB file of version 5 or later.", {"Save it with -v7 or -v7.3."});
    // Any other version would have matio call HDF5, without our lock.
    swapped_ = header.ends_with(std::string_view("\1\0MI", 4));
    require(header.size() == headerBytes && (swapped_ || header.ends_with(std::string_view("\0\1IM", 4))));
    mapped_ = mapFile(file_);
    std::string_view rest(reinterpret_cast<const char*>(mapped_.get()), file_.size());
    for (rest.remove_prefix(headerBytes); !rest.empty();) variables_.push_back(take(rest, false));
  }

  /// Listing them, matio allocates whatever size each part of a variable claims.
  void checkUncompressed() const {
    for (const Element& variable : variables_) {
      if (variable.type == MAT_T_MATRIX) checkArray(variable.bytes);
    }
  }

  void check(std::size_t place) const {
    require(place < variables_.size());
    const Element& variable = variables_[place];
    if (variable.type != MAT_T_COMPRESSED) return checkArray(variable.bytes);
    const auto inflated = [&](std::string& target) {
      uLongf size = target.size();
      const int status = uncompress(reinterpret_cast<Bytef*>(target.data()), &size,
                                    reinterpret_cast<const Bytef*>(variable.bytes.data()), variable.bytes.size());
      return status == Z_OK && size == target.size();
    };
    constexpr std::size_t bestRatio = 1032;
    std::string whole(tagBytes, '\0');
    inflated(whole);
    require(wordAt(whole, 1) <= bestRatio * variable.bytes.size());
    whole.resize(tagBytes + wordAt(whole, 1));
    require(inflated(whole));
    checkArray(std::string_view(whole).substr(tagBytes));
  }

 private:
  void require(bool isWell) const {
    if (!isWell) throw cutShortError(file_.path());
  }

  std::uint32_t wordAt(std::string_view bytes, std::size_t index) const {
    std::uint32_t word = 0;
    require(bytes.size() / sizeof word > index);
    std::memcpy(&word, &bytes[index * sizeof word], sizeof word);
    return swapped_ ? __builtin_bswap32(word) : word;
  }

  /// Up to four bytes may lie in the tag itself.
  Element take(std::string_view& rest, bool isPadded) const {
    const std::uint32_t first = wordAt(rest, 0), second = wordAt(rest, 1);
    const bool isSmall = first >> 16 != 0;
    const std::size_t start = isSmall ? 4 : tagBytes, size = isSmall ? first >> 16 : second;
    require(start + size <= rest.size());
    const Element element{first & 0xFFFF, rest.substr(start, size)};
    rest.remove_prefix(std::min(isPadded ? (start + size + 7) / 8 * 8 : start + size, rest.size()));
    return element;
  }

  /// An array is its flags, its shape, its name, and then its values or its fields.
  void checkArray(std::string_view rest, int depth = 0) const {
    constexpr int deepest = 64;
    require(depth <= deepest);
    if (rest.empty()) return;
    const std::uint32_t kind = wordAt(take(rest, true).bytes, 0) & 0xFF;
    const bool isNumeric = kind >= MAT_C_DOUBLE && kind <= MAT_C_UINT64;
    const std::string_view shape = take(rest, true).bytes;
    take(rest, true);
    double count = 1;
    for (std::size_t axis = 0; axis < shape.size() / 4; ++axis) count *= wordAt(shape, axis);
    if (isNumeric && count > 0) {
      const Element values = take(rest, true);
      require(values.type <= MAT_T_UINT64 && !values.bytes.empty() &&
              values.bytes.size() == count * Mat_SizeOf(static_cast<matio_types>(values.type)));
    }
    while (!isNumeric && !rest.empty()) {
      if (const Element field = take(rest, true); field.type == MAT_T_MATRIX) checkArray(field.bytes, depth + 1);
    }
  }

  File file_;
  bool swapped_ = false;
  std::shared_ptr<const std::byte> mapped_;
  std::vector<Element> variables_;
};

}  // namespace

void requireWholeVariables(const std::filesystem::path& path) { Elements(path).checkUncompressed(); }

void requireSoundValues(const std::filesystem::path& path, std::size_t place) { Elements(path).check(place); }

}  // namespace diptych::detail

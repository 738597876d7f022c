#pragma once

#include <map>

#include "core/data/text.h"
#include "tests/io/support/datasets.h"

// DICOM files put together from the tags and layouts of PS3.5 and PS3.6, in explicit little endian.
namespace diptych::test::dicom {

struct Value {
  std::string type, bytes;
};
using Fields = std::map<std::uint32_t, Value>;
using Words = std::vector<std::uint16_t>;

inline Value text(const std::string& words) { return {"LO", words}; }
inline Value decimals(const Values& numbers) {
  std::vector<std::string> words;
  for (const double number : numbers) words.push_back(toText(number));
  return {"DS", join(words, "\\")};
}
inline Value shorts(const Words& numbers) { return {"US", bytesOfAll(numbers)}; }
inline Value longs(const std::vector<std::uint32_t>& numbers) { return {"UL", bytesOfAll(numbers)}; }
inline Value doubles(const Values& numbers) { return {"FD", bytesOfAll(numbers)}; }
inline Value words(const Words& numbers) { return {"OW", bytesOfAll(numbers)}; }
inline std::string lengthOf(const std::string& bytes) {
  return longs({static_cast<std::uint32_t>(bytes.size())}).bytes;
}
inline std::string item(const std::string& bytes) {
  return bytesOfAll(Words{0xFFFE, 0xE000}) + lengthOf(bytes) + bytes;
}
/// After an empty table of offsets.
inline Value fragments(const std::vector<std::string>& parts) {
  Value value{"fragments", item("")};
  for (const std::string& part : parts) value.bytes += item(part);
  return value;
}

inline std::string encoded(const Fields& fields) {
  std::string all;
  for (auto [tag, value] : fields) {
    auto& [type, bytes] = value;
    if (bytes.size() % 2) bytes += type == "UI" || type == "OB" ? '\0' : ' ';
    all += bytesOfAll(Words{static_cast<std::uint16_t>(tag >> 16), static_cast<std::uint16_t>(tag)});
    if (type == "fragments") {
      all += "OB" + bytesOfAll(Words{0, 0xFFFF, 0xFFFF}) + bytes + bytesOfAll(Words{0xFFFE, 0xE0DD, 0, 0});
    } else {
      const bool isLong = type == "SQ" || type.starts_with('O');
      all += type + (isLong ? std::string(2, '\0') + lengthOf(bytes) : lengthOf(bytes).substr(0, 2));
      all += bytes;
    }
  }
  return all;
}

inline Value sequence(const std::vector<Fields>& items) {
  Value value{"SQ"};
  for (const Fields& fields : items) value.bytes += item(encoded(fields));
  return value;
}
/// A sequence of one item with one field.
inline Value group(std::uint32_t tag, const Value& value) { return sequence({Fields{{tag, value}}}); }

/// The second's fields win.
inline Fields operator+(const Fields& base, Fields changes) {
  changes.insert(base.begin(), base.end());
  return changes;
}

constexpr std::uint32_t imageType = 0x00080008, modality = 0x00080060, seriesUid = 0x0020000E, instance = 0x00200013,
                        position = 0x00200032, orientation = 0x00200037, photometric = 0x00280004,
                        frameCount = 0x00280008, spacing = 0x00280030, intercept = 0x00281052, slope = 0x00281053,
                        pixels = 0x7FE00010;

/// Grey, with no place. It has as many frames as the values fill.
inline Fields picture(std::uint16_t width, std::uint16_t height, const Words& values, std::uint16_t bits = 16) {
  return {{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.7"}},
          {0x00080018, {"UI", "1.2.3"}},
          {seriesUid, {"UI", "1.2"}},
          {0x00280002, shorts({1})},
          {photometric, {"CS", "MONOCHROME2"}},
          {frameCount, {"IS", std::to_string(std::max<std::size_t>(values.size() / width / height, 1))}},
          {0x00280010, shorts({height})},
          {0x00280011, shorts({width})},
          {0x00280100, shorts({bits})},
          {0x00280101, shorts({bits})},
          {0x00280102, shorts({static_cast<std::uint16_t>(bits - 1)})},
          {0x00280103, shorts({0})},
          {pixels, words(values)}};
}

inline Fields axialAt(double z) {
  return {{position, decimals({0, 0, z})}, {orientation, decimals({1, 0, 0, 0, 1, 0})}, {spacing, decimals({1, 1})}};
}

/// Of one pixel.
inline Fields slice(double z, std::uint16_t value) { return picture(1, 1, {value}) + axialAt(z); }

/// The functional groups of one frame.
inline Fields frameAt(double z) { return {{0x00209113, group(position, decimals({0, 0, z}))}}; }

inline Fields functionalGroups(const std::vector<Fields>& frames) {
  const Fields shared{{0x00209116, group(orientation, decimals({1, 0, 0, 0, 1, 0}))},
                      {0x00289110, sequence({{{0x00180050, decimals({2})}, {spacing, decimals({1, 1})}}})}};
  return {{frameCount, {"IS", std::to_string(frames.size())}},
          {0x52009229, sequence({shared})},
          {0x52009230, sequence(frames)}};
}

/// An MR file with one pixel in each frame.
inline Fields enhanced(const Words& values, const std::vector<Fields>& frames) {
  return picture(1, 1, values) + functionalGroups(frames) + Fields{{modality, text("MR")}};
}

class DicomFiles : public testing::Test {
 protected:
  std::filesystem::path write(const Fields& fields, const std::string& name = "a.dcm",
                              const std::string& syntaxEnding = "1") const {
    const std::string own = encoded({{0x00020010, {"UI", "1.2.840.10008.1.2." + syntaxEnding}}});
    std::filesystem::create_directories((folder / name).parent_path());
    writeFile(folder / name,
              std::string(128, '\0') + "DICM" + encoded({{0x00020000, {"UL", lengthOf(own)}}}) + own + encoded(fields));
    return folder / name;
  }
  std::filesystem::path writeAll(const std::vector<Fields>& files) const {
    for (std::size_t i = 0; i < files.size(); ++i) write(files[i], "IM" + std::to_string(i));
    return folder.path();
  }
  Dataset open(const Fields& fields, const OpenOptions& options = {}) const {
    return openDataset(write(fields), options);
  }

  TemporaryFolder folder;
};

inline auto hasSize(std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t frames = 1) {
  return testing::ResultOf([](const Dataset& dataset) { return dataset.description.whole().end; },
                           ElementsAre(x, y, z, 1, frames));
}

inline auto warnsOf(const std::string& words) {
  return testing::Field(&Dataset::warnings, ElementsAre(HasSubstr(words)));
}

inline auto areNear(const Values& values) { return testing::Pointwise(testing::DoubleNear(1e-6), values); }

}  // namespace diptych::test::dicom

#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>
#include <string>

#include "core/io/storage/raw_array.h"

namespace diptych::detail::nifti {

struct Place {
  int offset = 0;
  StoredType type;
};
/// Where a field is in each version of the header.
struct Field {
  Place one, two;
};

constexpr StoredType u8{'u', 1}, i16{'i', 2}, i32{'i', 4}, i64{'i', 8}, f32{'f', 4}, f64{'f', 8};
constexpr Field headerSize{{0, i32}, {0, i32}};
constexpr Field dim{{40, i16}, {16, i64}};
constexpr Field intentParameters{{56, f32}, {80, f64}};
constexpr Field intentCode{{68, i16}, {504, i32}};
constexpr Field datatype{{70, i16}, {12, i16}};
constexpr Field bitpix{{72, i16}, {14, i16}};
constexpr Field pixdim{{76, f32}, {104, f64}};
constexpr Field voxOffset{{108, f32}, {168, i64}};
constexpr Field sclSlope{{112, f32}, {176, f64}};
constexpr Field sclInter{{116, f32}, {184, f64}};
constexpr Field xyztUnits{{123, u8}, {500, i32}};
constexpr Field toffset{{136, f32}, {216, f64}};
constexpr Field descrip{{148, u8}, {240, u8}};
constexpr Field qformCode{{252, i16}, {344, i32}};
constexpr Field sformCode{{254, i16}, {348, i32}};
constexpr Field quatern{{256, f32}, {352, f64}};  // b, c, d, and then the offset.
constexpr Field srow{{280, f32}, {400, f64}};
constexpr Field analyzeOrient{{252, u8}}, analyzeOrigin{{253, i16}};

constexpr int versionOneBytes = 348, versionTwoBytes = 540, descripBytes = 80;

struct Fields {
  std::string bytes;
  bool versionTwo = false, swapped = false;
  bool analyze = false;  ///< NIfTI's forerunner, which has other fields where the place and the units are.

  int length() const { return versionTwo ? versionTwoBytes : versionOneBytes; }
  int offsetOf(const Field& field) const { return (versionTwo ? field.two : field.one).offset; }

  double get(const Field& field, int index = 0) const {
    double value = 0;
    visit(field, index, [&]<class T>(T, int at) {
      std::array<char, sizeof(T)> raw{};
      std::memcpy(raw.data(), &bytes[at], sizeof(T));
      if (swapped) std::ranges::reverse(raw);
      value = static_cast<double>(std::bit_cast<T>(raw));
    });
    return value;
  }

  void set(const Field& field, double value, int index = 0) {
    visit(field, index, [&]<class T>(T, int at) {
      const auto stored = static_cast<T>(value + 0.0);
      std::memcpy(&bytes[at], &stored, sizeof stored);
    });
  }

  template <class Action>
  void visit(const Field& field, int index, Action action) const {
    const Place& place = versionTwo ? field.two : field.one;
    const int at = place.offset + index * place.type.bytes;
    if (place.type.kind == 'i' && place.type.bytes == 8) return action(std::int64_t{}, at);
    withType(*place.type.valueType(), [&](auto zero) { action(zero, at); });
  }
};

/// Throws a file error unless the bytes start with a header.
Fields fieldsOf(const std::string& bytes, const std::filesystem::path& path);

}  // namespace diptych::detail::nifti

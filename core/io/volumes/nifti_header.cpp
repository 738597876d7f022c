#include "core/io/volumes/nifti_header.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/data/text.h"

namespace diptych {
namespace {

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
constexpr Field intentCode{{68, i16}, {504, i32}};
constexpr Field datatype{{70, i16}, {12, i16}};
constexpr Field bitpix{{72, i16}, {14, i16}};
constexpr Field pixdim{{76, f32}, {104, f64}};
constexpr Field voxOffset{{108, f32}, {168, i64}};
constexpr Field sclSlope{{112, f32}, {176, f64}};
constexpr Field sclInter{{116, f32}, {184, f64}};
constexpr Field xyztUnits{{123, u8}, {500, i32}};
constexpr Field toffset{{136, f32}, {216, f64}};
constexpr Field qformCode{{252, i16}, {344, i32}};
constexpr Field sformCode{{254, i16}, {348, i32}};
constexpr Field quatern{{256, f32}, {352, f64}};  // b, c, d, and then the offset.
constexpr Field srow{{280, f32}, {400, f64}};

constexpr int versionOneBytes = 348, versionTwoBytes = 540;
constexpr int displacementIntent = 1006, vectorIntent = 1007;

/// In the metadata of a volume whose coordinates are not the scanner's, such as 4 for MNI's.
constexpr const char* spaceCodeKey = "nifti space code";

struct Datatype {
  int code = 0;
  StoredType type;
  int colours = 1;
};
constexpr std::array<Datatype, 12> datatypes{{{2, u8},
                                              {4, i16},
                                              {8, i32},
                                              {16, f32},
                                              {64, f64},
                                              {256, {'i', 1}},
                                              {512, {'u', 2}},
                                              {768, {'u', 4}},
                                              {1024, i64},
                                              {1280, {'u', 8}},
                                              {128, u8, 3},
                                              {2304, u8, 4}}};

struct Fields {
  std::string bytes;
  bool versionTwo = false, swapped = false;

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

Fields fieldsOf(const std::string& bytes, const std::filesystem::path& path) {
  if (bytes.size() < versionOneBytes) throw cutShortError(path, "it has no whole header");
  for (const bool swapped : {false, true}) {
    Fields fields{bytes, false, swapped};
    fields.versionTwo = fields.get(headerSize) == versionTwoBytes;
    if (fields.versionTwo && bytes.size() < versionTwoBytes) throw cutShortError(path, "it has no whole header");
    if (fields.versionTwo && bytes.substr(4, 3) == "n+2") return fields;
    if (fields.get(headerSize) == versionOneBytes && bytes.substr(344, 3) == "n+1") return fields;
  }
  throw fileError(path, "is not a single-file NIfTI, despite its name.");
}

/// Between NIfTI's RAS axes and ours, either way.
Affine flipped(const Affine& place) { return Affine::scaling({-1, -1, 1}) * place; }

/// The largest cosine between two axes.
double skewOf(const Affine& place) {
  double skew = 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3 a = place.axes[i];
    const Vec3 b = place.axes[(i + 1) % 3];
    skew = std::max(skew, std::abs(dot(a, b)) / (length(a) * length(b)));
  }
  return skew;
}

Affine sformOf(const Fields& fields) {
  Affine place;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) place.axes[column][row] = fields.get(srow, 4 * row + column);
    place.origin[row] = fields.get(srow, 4 * row + 3);
  }
  return place;
}

Affine qformOf(const Fields& fields, Vec3 spacing) {
  Vec3 v{fields.get(quatern, 0), fields.get(quatern, 1), fields.get(quatern, 2)};
  const bool halfTurn = 1 - dot(v, v) < 1e-7;
  const double a = halfTurn ? 0 : std::sqrt(1 - dot(v, v));
  if (halfTurn) v = v * (1 / length(v));
  if (fields.get(pixdim, 0) < 0) spacing.z = -spacing.z;
  Affine place = Affine::scaling(spacing);
  for (Vec3& axis : place.axes) axis = axis + cross(v, cross(v, axis) + axis * a) * 2;
  place.origin = {fields.get(quatern, 3), fields.get(quatern, 4), fields.get(quatern, 5)};
  return place;
}

std::string spacingText(Vec3 v) { return toText(v.x, 5) + " x " + toText(v.y, 5) + " x " + toText(v.z, 5); }

Affine placeOf(const Fields& fields, const Grid& grid, Warnings& warnings) {
  Vec3 declared;
  for (int axis = 0; axis < 3; ++axis) {
    declared[axis] = std::abs(fields.get(pixdim, axis + 1));
    if (grid.size[axis] == 1 && !std::isnormal(declared[axis])) declared[axis] = 1;
  }
  if (fields.get(sformCode) <= 0)
    return fields.get(qformCode) > 0 ? flipped(qformOf(fields, declared)) : Affine::scaling(declared);

  Affine place = sformOf(fields);
  if (grid.size[2] == 1 && place.axes[2] == Vec3{}) place.axes[2] = {0, 0, 1};
  const Vec3 actual = Grid{.indexToWorld = place}.spacing();
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.size[axis] == 1 || std::abs(actual[axis] - declared[axis]) <= 1e-3 * actual[axis]) continue;
    warnings.push_back("has a spacing of " + spacingText(actual) + " in its sform and " + spacingText(declared) +
                       " in pixdim; the sform is used.");
    break;
  }
  if (skewOf(place) > 1e-4) {
    warnings.push_back("has an sform that is off orthogonal by " + toText(skewOf(place), 2) + "; it is used as it is.");
  }
  return flipped(place);
}

void readSizes(const Fields& fields, Description& description, const std::filesystem::path& path) {
  const double rank = fields.get(dim, 0);
  if (rank < 1 || rank > 7) throw cutShortError(path, "its header gives " + toText(rank) + " axes");
  const auto size = [&](int axis) { return axis <= rank ? std::clamp(fields.get(dim, axis), 0.0, 4e9) : 1; };
  for (int axis = 0; axis < 3; ++axis) description.grid.size[axis] = static_cast<std::int64_t>(size(axis + 1));
  description.frames = static_cast<std::int64_t>(size(4));
  description.channels = static_cast<int>(std::min(size(5) * std::max(size(6), 1.0) * std::max(size(7), 1.0), 1e9));
}

void readTimes(const Fields& fields, Description& description) {
  const int unit = static_cast<int>(fields.get(xyztUnits)) & 0x38;
  const double seconds = unit == 8 ? 1 : unit == 16 ? 1e-3 : unit == 24 ? 1e-6 : 0;
  const double step = fields.get(pixdim, 4) * seconds;
  if (description.frames < 2 || description.frames > 1 << 24 || !(step > 0)) return;
  for (std::int64_t frame = 0; frame < description.frames; ++frame) {
    description.frameSeconds.push_back(fields.get(toffset) * seconds + frame * step);
  }
}

/// The b, c and d of a rotation's quaternion, whose a is not negative.
Vec3 quaternionOf(const std::array<Vec3, 3>& columns) {
  const auto m = [&](int row, int column) { return columns[column][row]; };
  // Each row is the quaternion times four times one of its parts; the one with the largest diagonal is accurate.
  const std::array<std::array<double, 4>, 4> rows{{
      {1 + m(0, 0) + m(1, 1) + m(2, 2), m(2, 1) - m(1, 2), m(0, 2) - m(2, 0), m(1, 0) - m(0, 1)},
      {m(2, 1) - m(1, 2), 1 + m(0, 0) - m(1, 1) - m(2, 2), m(0, 1) + m(1, 0), m(0, 2) + m(2, 0)},
      {m(0, 2) - m(2, 0), m(0, 1) + m(1, 0), 1 - m(0, 0) + m(1, 1) - m(2, 2), m(1, 2) + m(2, 1)},
      {m(1, 0) - m(0, 1), m(0, 2) + m(2, 0), m(1, 2) + m(2, 1), 1 - m(0, 0) - m(1, 1) + m(2, 2)},
  }};
  int best = 0;
  for (int i = 1; i < 4; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  const auto& row = rows[best];
  return Vec3{row[1], row[2], row[3]} * ((row[0] < 0 ? -0.5 : 0.5) / std::sqrt(row[best]));
}

void writePlace(Fields& fields, const Grid& grid, double spaceCode) {
  const Affine place = flipped(grid.indexToWorld);
  const double handedness = place.determinant() < 0 ? -1 : 1;
  const Vec3 spacing = grid.spacing();
  const Vec3 turn = quaternionOf(
      {place.axes[0] * (1 / spacing.x), place.axes[1] * (1 / spacing.y), place.axes[2] * (handedness / spacing.z)});
  fields.set(pixdim, handedness);
  for (int row = 0; row < 3; ++row) {
    fields.set(pixdim, spacing[row], row + 1);
    fields.set(quatern, turn[row], row);
    fields.set(quatern, place.origin[row], row + 3);
    for (int column = 0; column < 3; ++column) fields.set(srow, place.axes[column][row], 4 * row + column);
    fields.set(srow, place.origin[row], 4 * row + 3);
  }
  fields.set(sformCode, spaceCode);
  fields.set(qformCode, skewOf(place) < 1e-4 ? spaceCode : 0);  // A quaternion cannot shear.
}

bool storesAsColour(const Description& description) {
  return description.kind == Kind::picture && description.colourChannels() == 3 &&
         description.encoding.type == ValueType::uint8;
}

}  // namespace

RawLayout NiftiHeader::layout() const {
  if (interleaved)
    return {description, type, dataOffset, {channelAxis, xAxis, yAxis, zAxis, frameAxis, wavelengthAxis}};
  return {description, type, dataOffset, {xAxis, yAxis, zAxis, frameAxis, wavelengthAxis, channelAxis}};
}

NiftiHeader parseNiftiHeader(const std::string& bytes, const std::filesystem::path& path) {
  const Fields fields = fieldsOf(bytes, path);
  NiftiHeader header;
  Description& description = header.description;
  readSizes(fields, description, path);
  readTimes(fields, description);

  const auto stored = std::ranges::find(datatypes, static_cast<int>(fields.get(datatype)), &Datatype::code);
  if (stored == datatypes.end() || (stored->colours > 1 && description.channels > 1)) {
    throw fileError(path, "has NIfTI datatype " + toText(fields.get(datatype)) + ".",
                    {"Save it as plain real numbers."});
  }
  header.type = stored->type;
  header.type.bigEndian = fields.swapped;
  header.interleaved = stored->colours > 1;
  if (header.interleaved) description.channels = stored->colours;
  description.encoding.type = *header.type.valueType();
  // A slope of zero means that the values are not scaled.
  if (std::isnormal(fields.get(sclSlope)) && !header.interleaved) {
    description.encoding.scale = fields.get(sclSlope);
    description.encoding.offset = std::isfinite(fields.get(sclInter)) ? fields.get(sclInter) : 0;
  }
  header.rasVectors =
      fields.get(intentCode) == displacementIntent && description.channels > 1 && !isInteger(description.encoding.type);

  const double offset = fields.get(voxOffset);
  if (!(offset >= 0 && offset < 1e15)) throw cutShortError(path, "its header puts the values nowhere");
  header.dataOffset = std::max<std::int64_t>(offset, (fields.versionTwo ? versionTwoBytes : versionOneBytes) + 4);

  const int unit = static_cast<int>(fields.get(xyztUnits)) & 7;
  const double millimetres = unit == 1 ? 1000 : unit == 3 ? 1e-3 : 1;
  description.grid.indexToWorld =
      Affine::scaling({millimetres, millimetres, millimetres}) * placeOf(fields, description.grid, header.warnings);
  const double spaceCode = fields.get(fields.get(sformCode) > 0 ? sformCode : qformCode);
  if (spaceCode > 1 && spaceCode <= 5) description.metadata[spaceCodeKey] = toText(spaceCode);
  for (const std::string& cause : std::exchange(header.warnings, {})) header.warnings.add({path, cause});
  return header;
}

std::string niftiHeaderBytes(const Description& description) {
  const bool colour = storesAsColour(description);
  const std::int64_t components = colour ? 1 : description.channels;
  // Wavelengths take the fourth axis if the frames leave it free, and else join the channels.
  const bool timed = description.frames > 1;
  const auto& size = description.grid.size;
  const std::array<std::int64_t, 7> sizes{size[0],
                                          size[1],
                                          size[2],
                                          timed ? description.frames : description.wavelengths,
                                          components * (timed ? description.wavelengths : 1),
                                          1,
                                          1};
  const bool versionTwo = std::ranges::max(sizes) > 32767;
  const int length = versionTwo ? versionTwoBytes : versionOneBytes;
  Fields fields{std::string(length + 4, '\0'), versionTwo};
  fields.set(headerSize, length);
  fields.set(voxOffset, length + 4);
  versionTwo ? fields.bytes.replace(4, 8, "n+2\0\r\n\x1A\n", 8) : fields.bytes.replace(344, 3, "n+1");

  const bool flat = size[2] == 1 && description.grid.space == Space::pixels;
  fields.set(dim, sizes[4] > 1 ? 5 : sizes[3] > 1 ? 4 : flat ? 2 : 3);
  for (int axis = 0; axis < 7; ++axis) {
    fields.set(dim, sizes[axis], axis + 1);
    fields.set(pixdim, 1, axis + 1);
  }
  if (sizes[4] > 1) fields.set(intentCode, vectorIntent);

  const StoredType type = StoredType::of(description.encoding.type);
  const int colours = colour ? description.channels : 1;
  const auto stored = std::ranges::find_if(datatypes, [&](const Datatype& candidate) {
    return candidate.type.kind == type.kind && candidate.type.bytes == type.bytes && candidate.colours == colours;
  });
  fields.set(datatype, stored->code);
  fields.set(bitpix, 8 * type.bytes * colours);
  fields.set(sclSlope, 1);

  const std::vector<double>& seconds = description.frameSeconds;
  const bool clocked = seconds.size() > 1 && seconds[1] > seconds[0];
  constexpr int inMillimetres = 2, inSeconds = 8;
  fields.set(xyztUnits, inMillimetres | (clocked ? inSeconds : 0));
  if (clocked) {
    fields.set(pixdim, seconds[1] - seconds[0], 4);
    fields.set(toffset, seconds[0]);
  }
  const auto space = description.metadata.find(spaceCodeKey);
  writePlace(fields, description.grid, space == description.metadata.end() ? 1 : toNumber(space->second).value_or(1));
  return fields.bytes;
}

RawLayout niftiLayout(const Description& description, std::int64_t offset) {
  return NiftiHeader{description, StoredType::of(description.encoding.type), offset, storesAsColour(description)}
      .layout();
}

}  // namespace diptych

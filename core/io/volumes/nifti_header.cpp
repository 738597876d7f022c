#include "core/io/volumes/nifti_header.h"

#include <algorithm>
#include <utility>

#include "core/data/intent.h"
#include "core/data/text.h"
#include "core/io/image_io.h"
#include "core/io/notes.h"
#include "core/io/volumes/nifti_notes.h"
#include "core/io/volumes/nifti_place.h"

namespace diptych {
namespace {

using namespace detail::nifti;

constexpr int displacementIntent = 1006, vectorIntent = 1007;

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

void readSizes(const Fields& fields, Description& description, const std::filesystem::path& path) {
  const double rank = fields.get(dim, 0);
  if (rank < 1 || rank > 7) throw cutShortError(path, "its header gives " + toText(rank) + " axes");
  const auto size = [&](int axis) { return axis <= rank ? std::clamp(fields.get(dim, axis), 0.0, 4e9) : 1; };
  for (int axis = 0; axis < 3; ++axis) description.grid.size[axis] = static_cast<std::int64_t>(size(axis + 1));
  description.frames = static_cast<std::int64_t>(size(4));
  description.channels = static_cast<int>(std::min(size(5) * std::max(size(6), 1.0) * std::max(size(7), 1.0), 1e9));
}

void readTimes(const Fields& fields, Description& description, Warnings& warnings) {
  const int unit = fields.analyze ? 0 : static_cast<int>(fields.get(xyztUnits)) & 0x38;
  const double step = fields.get(pixdim, 4);
  if (unit > 24 && description.frames > 1)
    warnings.emplace_back("has a spectrum as its fourth axis, whose scale is not kept.");
  if (unit > 24 || (unit == 0 && step == 1)) return;
  const double seconds = unit == 16 ? 1e-3 : unit == 24 ? 1e-6 : 1;
  description.frameSeconds =
      detail::evenSeconds(description.frames, fields.analyze ? 0 : fields.get(toffset) * seconds, step * seconds);
}

void readIntent(const Fields& fields, Description& description) {
  const double code = fields.analyze ? 0 : fields.get(intentCode);
  if (code <= 0 || code == displacementIntent || code == vectorIntent) return;
  std::string& text = description.metadata[detail::intentKey] = toText(code);
  for (int i = 0; i < 3; ++i) text += " " + toText(fields.get(intentParameters, i), 9);
}

void writeIntent(Fields& fields, const Description& description) {
  const auto noted = description.metadata.find(detail::intentKey);
  if (noted == description.metadata.end()) return;
  const std::vector<std::string> words = split(noted->second, " ");
  if (words.size() != 4) return;
  fields.set(intentCode, toNumber(words[0]).value_or(0));
  for (int i = 0; i < 3; ++i) fields.set(intentParameters, toNumber(words[i + 1]).value_or(0), i);
}

/// Beside frames, wavelengths join the channels, which a datatype of colours cannot have.
bool interleavesColours(const Description& description) {
  return detail::storesAsColour(description) && (description.frames == 1 || description.wavelengths == 1);
}

}  // namespace

Fields detail::nifti::fieldsOf(const std::string& bytes, const std::filesystem::path& path) {
  if (bytes.size() < versionOneBytes) throw cutShortError(path, "it has no whole header");
  for (const bool swapped : {false, true}) {
    Fields fields{bytes, false, swapped};
    fields.versionTwo = fields.get(headerSize) == versionTwoBytes;
    if (fields.get(headerSize) != fields.length()) continue;
    if (std::ssize(bytes) < fields.length()) throw cutShortError(path, "it has no whole header");
    const std::string mark = bytes.substr(fields.versionTwo ? 4 : 344, 3);
    if (mark == "n+1" || mark == "n+2") return fields;
    fields.analyze = mark != "ni1" && mark != "ni2";
    if (extensionOf(path).starts_with(".hdr")) return fields;
  }
  throw fileError(path, "is not a single-file NIfTI, despite its name.");
}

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
  readTimes(fields, description, header.warnings);
  readIntent(fields, description);
  if (fields.get(dim, 0) > 5 && fields.get(dim, 5) != description.channels) {
    header.warnings.emplace_back("has more than five axes; all from the fifth on become channels.");
  }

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
  header.rasVectors = !fields.analyze && fields.get(intentCode) == displacementIntent && description.channels > 1 &&
                      !isInteger(description.encoding.type);

  const double offset = fields.get(voxOffset);
  if (!(offset >= 0 && offset < 1e15)) throw cutShortError(path, "its header puts the values nowhere");
  const bool isPair = extensionOf(path).starts_with(".hdr");
  header.dataOffset = std::max<std::int64_t>(offset, isPair ? 0 : fields.length() + 4);

  readPlace(fields, description, header.warnings);
  classifyByGrid(description);
  description.hasAlpha = description.hasAlpha || stored->colours == 4;
  readNotes(fields, isPair ? bytes.size() : header.dataOffset, description);
  for (const std::string& cause : std::exchange(header.warnings, {})) header.warnings.add({path, cause});
  return header;
}

std::string niftiHeaderBytes(const Description& description) {
  const bool colour = interleavesColours(description);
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
  writeNotes(fields, description);
  fields.set(headerSize, length);
  fields.set(voxOffset, fields.bytes.size());
  versionTwo ? fields.bytes.replace(4, 8, "n+2\0\r\n\x1A\n", 8) : fields.bytes.replace(344, 3, "n+1");

  const bool flat = size[2] == 1 && description.grid.space == Space::pixels;
  fields.set(dim, sizes[4] > 1 ? 5 : sizes[3] > 1 ? 4 : flat ? 2 : 3);
  for (int axis = 0; axis < 7; ++axis) {
    fields.set(dim, sizes[axis], axis + 1);
    fields.set(pixdim, 1, axis + 1);
  }
  if (sizes[4] > 1) fields.set(intentCode, vectorIntent);
  writeIntent(fields, description);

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
  writePlace(fields, description);
  return fields.bytes;
}

RawLayout niftiLayout(const Description& description, std::int64_t offset) {
  return NiftiHeader{description, StoredType::of(description.encoding.type), offset, interleavesColours(description)}
      .layout();
}

}  // namespace diptych

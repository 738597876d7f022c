#include "core/io/dicom/pixels.h"

#include <algorithm>
#include <array>

#include "core/io/dicom/codecs.h"
#include "core/io/storage/file.h"

namespace diptych::detail::dicom {
namespace {

using Fragments = std::vector<std::string_view>;

Compression compressionOf(const std::string& syntax) {
  const auto isAmong = [&](std::initializer_list<const char*> endings) {
    return std::ranges::any_of(
        endings, [&](const char* ending) { return syntax == std::string("1.2.840.10008.1.2.") + ending; });
  };
  if (isAmong({"1.98"})) return Compression::none;
  if (isAmong({"8.1"})) return Compression::deflate;
  if (isAmong({"5"})) return Compression::runLength;
  if (isAmong({"4.50", "4.51", "4.52", "4.53", "4.55", "4.57", "4.70"})) return Compression::jpeg;
  if (isAmong({"4.80", "4.81"})) return Compression::jpegLs;
  return isAmong({"4.90", "4.91", "4.92", "4.93", "4.201", "4.202", "4.203"}) ? Compression::jpeg2000
                                                                              : Compression::unknown;
}

bool startsCodestream(std::string_view fragment) {
  using namespace std::string_view_literals;
  return fragment.starts_with("\xFF\xD8\xFF") || fragment.starts_with("\xFF\x4F\xFF\x51") ||
         fragment.starts_with("\0\0\0\x0CjP"sv);
}

/// The first item is a table of offsets, which is often empty. A frame may take several of the others.
std::vector<Fragments> fragmentsByFrame(const Fragments& items, std::int64_t frames) {
  std::vector<Fragments> all;
  const bool oneEach = std::ssize(items) == frames + 1;
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (all.empty() || oneEach || (frames > 1 && startsCodestream(items[i]))) all.emplace_back();
    all.back().push_back(items[i]);
  }
  return all;
}

Pixels layoutOf(const DataSet& top, const Element& data, const std::filesystem::path& path) {
  const auto count = [&](Field field, int absent) {
    return static_cast<int>(std::clamp<double>(top.number(field).value_or(absent), 0, 1 << 30));
  };
  Pixels pixels{.width = count(columns, 0),
                .height = count(rows, 0),
                .frames = std::max(count(numberOfFrames, 1), 1),
                .samples = std::max(count(samplesPerPixel, 1), 1),
                .isSigned = count(pixelRepresentation, 0) == 1,
                .isFloat = data.tag != pixelData.tag,
                .photometric = top.text(photometricInterpretation)};
  pixels.bitsAllocated = !pixels.isFloat ? count(bitsAllocated, 0) : data.tag == floatPixelData.tag ? 32 : 64;
  constexpr int longestSide = 65535, mostSamples = 4;
  if (std::min<std::int64_t>({pixels.width, pixels.height, pixels.bitsAllocated}) == 0 ||
      std::max(pixels.width, pixels.height) > longestSide || pixels.samples > mostSamples) {
    throw cutShortError(path, "it gives no usable size for its pixels");
  }
  if (top.text(numberOfFrames).empty() != !top.number(numberOfFrames) && !data.delimited) {
    const double frameBytes = static_cast<double>(pixels.samplesInFrame()) * pixels.bitsAllocated / 8;
    pixels.frames = std::max<std::int64_t>(data.value.size() / frameBytes, 1);  // The count is no number.
  }
  const int stored = count(bitsStored, 0), high = count(highBit, 0);
  pixels.bitsStored = stored > 0 && !pixels.isFloat ? std::min(stored, pixels.bitsAllocated) : pixels.bitsAllocated;
  if (!data.delimited && high < pixels.bitsAllocated) pixels.lowBit = std::max(high + 1 - pixels.bitsStored, 0);
  pixels.planar = pixels.samples > 1 && count(planarConfiguration, 0) == 1;
  if (top.bigEndian()) pixels.swappedBytes = std::max(pixels.bitsAllocated / 8, data.type == "OW" ? 2 : 1);
  return pixels;
}

}  // namespace

ValueType Pixels::type() const {
  if (isFloat) return bitsAllocated == 32 ? ValueType::float32 : ValueType::float64;
  if (bitsAllocated <= 8) return isSigned && bitsAllocated > 1 ? ValueType::int8 : ValueType::uint8;
  if (bitsAllocated <= 16) return isSigned ? ValueType::int16 : ValueType::uint16;
  return isSigned ? ValueType::int32 : ValueType::uint32;
}

std::optional<Pixels> findPixels(const FileBody& body, const DataSet& top) {
  const Element data = top.element(top.has(floatPixelData)    ? floatPixelData
                                   : top.has(doublePixelData) ? doublePixelData
                                                              : pixelData);
  if (data.value.empty()) return std::nullopt;
  Pixels pixels = layoutOf(top, data, body.path());
  const auto spanOf = [&](std::string_view part) {
    return Pixels::Span{static_cast<std::size_t>(part.data() - body.bytes().data()), part.size()};
  };
  pixels.syntax = body.preface().text(transferSyntax);
  pixels.bodyBytes = body.bytes().size();
  pixels.whole = spanOf(data.value);
  if (!data.delimited) {
    const double samples = static_cast<double>(pixels.samplesInFrame()) * pixels.frames;
    const bool halvedColour = pixels.samples == 3 && pixels.photometric.ends_with("_422");
    if (data.value.size() < (halvedColour ? samples * 2 / 3 : samples) * pixels.bitsAllocated / 8)
      throw cutShortError(body.path(), "its pixels end early");
    return pixels;
  }

  pixels.compression = compressionOf(pixels.syntax);
  if (pixels.compression == Compression::unknown) {
    pixels.frames = std::min<std::int64_t>(pixels.frames, data.value.size());
    return pixels;
  }
  const std::vector<Fragments> frames = fragmentsByFrame(fragmentsIn(data.value, body.path()), pixels.frames);
  if (std::ssize(frames) < pixels.frames) throw cutShortError(body.path(), "its pixels end early");
  for (const Fragments& frame : frames)
    std::ranges::transform(frame, std::back_inserter(pixels.fragments.emplace_back()), spanOf);
  // PS3.5, 8.2.4: where the two disagree, the codestream is right.
  if (pixels.compression == Compression::jpeg2000) {
    if (const int bits = jpeg2000Bits(frames.front().front()); bits > 0 && bits <= pixels.bitsAllocated)
      pixels.bitsStored = bits;
  }
  return pixels;
}

void requireDecodable(const Pixels& pixels, const std::filesystem::path& path) {
  if (pixels.compression == Compression::unknown) {
    throw fileError(path, "is compressed as " + nameOfUid(pixels.syntax) + ", which cannot be read.",
                    {"Export it again without compression."});
  }
  if (!pixels.isFloat && std::ranges::count(std::array{1, 8, 12, 16, 32}, pixels.bitsAllocated) == 0)
    throw fileError(path, "has samples of " + std::to_string(pixels.bitsAllocated) + " bits, which cannot be read.");
}

}  // namespace diptych::detail::dicom

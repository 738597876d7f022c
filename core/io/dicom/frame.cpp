#include <gdcmUnpacker12Bits.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/io/dicom/codecs.h"
#include "core/io/storage/gzip.h"

namespace diptych::detail::dicom {
namespace {

/// Frames follow each other with no padding, so one may start within a byte.
std::string unpackedBits(std::string_view bytes, std::size_t first, std::size_t count) {
  std::string samples(count, '\0');
  for (std::size_t i = 0; i < count; ++i) samples[i] = bytes[(first + i) / 8] >> (first + i) % 8 & 1;
  return samples;
}

std::string unpackedTwelves(std::string bytes) {
  bytes.resize((bytes.size() + 2) / 3 * 3);
  std::string samples(bytes.size() / 3 * 4, '\0');
  gdcm::Unpacker12Bits::Unpack(samples.data(), bytes.data(), bytes.size());
  return samples;
}

/// Two neighbours are stored as Y Y Cb Cr.
std::string withFullColour(std::string_view halved, std::size_t pixels, std::size_t width) {
  std::string full(pixels * 3 * width, '\0');
  for (std::size_t i = 0; i < pixels / 2 * 2; ++i) {
    halved.copy(&full[i * 3 * width], width, (i / 2 * 4 + i % 2) * width);
    halved.copy(&full[(i * 3 + 1) * width], 2 * width, (i / 2 * 4 + 2) * width);
  }
  return full;
}

std::string interleaved(std::string_view planes, std::size_t pixels, std::size_t samples, std::size_t width) {
  std::string mixed(pixels * samples * width, '\0');
  for (std::size_t i = 0; i < pixels * samples; ++i)
    planes.copy(&mixed[i * width], width, (i % samples * pixels + i / samples) * width);
  return mixed;
}

/// PS3.3, C.7.6.3.1.2, which is ITU-R BT.601.
template <class T>
void turnToRgb(std::string& samples, const Pixels& pixels) {
  const double most = std::ldexp(1, pixels.bitsStored) - 1, middle = (most + 1) / 2;
  const bool partial = pixels.photometric.starts_with("YBR_PARTIAL");
  const double black = partial ? middle / 8 : 0, lumaGain = partial ? 255.0 / 219 : 1, gain = partial ? 255.0 / 224 : 1;
  std::array<T, 3> pixel{};
  for (std::size_t at = 0; at + sizeof pixel <= samples.size(); at += sizeof pixel) {
    std::memcpy(pixel.data(), &samples[at], sizeof pixel);
    const double y = (pixel[0] - black) * lumaGain, cb = (pixel[1] - middle) * gain, cr = (pixel[2] - middle) * gain;
    const std::array rgb{y + 1.402 * cr, y - 0.344136 * cb - 0.714136 * cr, y + 1.772 * cb};
    for (int c = 0; c < 3; ++c) pixel[c] = static_cast<T>(std::clamp(rgb[c] + 0.5, 0.0, most));
    std::memcpy(&samples[at], pixel.data(), sizeof pixel);
  }
}

/// Frame `index` of a run of uncompressed ones. Empty if `stored`, which is set to its bytes, serves as it is.
std::string unpacked(std::string_view run, const Pixels& pixels, std::size_t index, std::string_view& stored,
                     const std::filesystem::path& path) {
  const std::size_t cells = pixels.width * pixels.height, width = bytesOf(pixels.type());
  const bool halvedColour = pixels.samples == 3 && pixels.photometric.ends_with("_422");
  const std::size_t bits = cells * (halvedColour ? 2 : pixels.samples) * pixels.bitsAllocated;
  const std::size_t first = index * bits / 8, end = ((index + 1) * bits + 7) / 8;
  if (end > run.size()) throw cutShortError(path, "its pixels end early");
  stored = run.substr(first, end - first);

  std::string samples;
  const auto current = [&] { return samples.empty() ? stored : std::string_view(samples); };
  if (const std::size_t word = pixels.swappedBytes; word > 1) {
    samples = stored;
    for (std::size_t at = first; at < end; ++at) samples[at - first] = run[std::min(at ^ (word - 1), run.size() - 1)];
  }
  if (pixels.bitsAllocated == 1) samples = unpackedBits(current(), index * bits % 8, bits);
  if (pixels.bitsAllocated == 12) samples = unpackedTwelves(std::string(current()));
  if (halvedColour) return withFullColour(current(), cells, width);
  return pixels.planar ? interleaved(current(), cells, pixels.samples, width) : samples;
}

}  // namespace

Frame::Frame(const FileBody& body, const Pixels& pixels, std::int64_t index) {
  if (body.bytes().size() != pixels.bodyBytes) throw fileError(body.path(), "has changed.");
  requireDecodable(pixels, body.path());
  const auto bytesIn = [&](Pixels::Span span) { return body.bytes().substr(span.offset, span.size); };
  bool isYbr = pixels.photometric.starts_with("YBR_FULL") || pixels.photometric.starts_with("YBR_PARTIAL");
  if (pixels.fragments.empty()) {
    decoded_ = unpacked(bytesIn(pixels.whole), pixels, index, stored_, body.path());
  } else {
    std::string packed;
    for (const Pixels::Span span : pixels.fragments[index]) packed += bytesIn(span);
    if (pixels.compression == Compression::deflate) packed = inflateBare(packed, body.path());
    if (pixels.compression == Compression::deflate || pixels.compression == Compression::none) {
      decoded_ = unpacked(packed, pixels, 0, stored_, body.path());
      if (decoded_.empty()) decoded_ = stored_;
    } else {
      decoded_ = decompress(packed, pixels, body.path());
      isYbr = decompressesToYbr(packed, pixels.compression).value_or(isYbr);
    }
  }
  if (!isYbr || pixels.samples != 3 || pixels.bitsAllocated > 16) return;
  if (decoded_.empty()) decoded_ = stored_;
  pixels.bitsAllocated > 8 ? turnToRgb<std::uint16_t>(decoded_, pixels) : turnToRgb<std::uint8_t>(decoded_, pixels);
}

}  // namespace diptych::detail::dicom

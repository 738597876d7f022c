#include "core/io/dicom/run_length.h"

// PS3.5, annex G. GDCM's codec mixes up the bytes of 16-bit colours, and takes no single bits.
namespace diptych::detail::dicom {
namespace {

/// Stops once there are `count` bytes.
std::string expanded(std::string_view runs, std::size_t count) {
  std::string bytes;
  for (std::size_t at = 0; at + 1 < runs.size() && bytes.size() < count;) {
    const int code = static_cast<unsigned char>(runs[at++]);
    if (code < 128) {
      bytes += runs.substr(at, code + 1);
      at += code + 1;
    } else if (code > 128) {
      bytes.append(257 - code, runs[at++]);
    }
  }
  return bytes;
}

}  // namespace

std::string fromRunLengths(std::string_view packed, const Pixels& pixels) {
  constexpr std::size_t headerBytes = 64, mostPlanes = 15;
  const std::size_t width = bytesOf(pixels.type()), planes = width * pixels.samples,
                    cells = pixels.width * pixels.height;
  const auto headerWord = [&](std::size_t i) { return unsignedIn(packed.substr(4 * i, 4), false); };
  if (packed.size() < headerBytes || headerWord(0) != planes || planes > mostPlanes) return {};
  const bool singleBits = pixels.bitsAllocated == 1;
  const std::size_t planeBytes = singleBits ? (cells + 7) / 8 : cells;
  std::string samples;
  // There is a plane for each byte of each sample, the highest first.
  for (std::size_t plane = 0; plane < planes; ++plane) {
    const std::size_t start = headerWord(plane + 1);
    const std::string bytes = start < packed.size() ? expanded(packed.substr(start), planeBytes) : "";
    if (bytes.size() < planeBytes) return {};
    samples.resize(cells * planes);
    for (std::size_t i = 0; i < cells; ++i)
      samples[i * planes + (plane ^ (width - 1))] = singleBits ? bytes[i / 8] >> i % 8 & 1 : bytes[i];
  }
  return samples;
}

}  // namespace diptych::detail::dicom

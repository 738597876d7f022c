#include "core/io/dicom/codecs.h"

#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmSequenceOfFragments.h>
#include <gdcmTransferSyntax.h>

#include <mutex>
#include <sstream>

#include "core/io/dicom/run_length.h"
#include "core/io/storage/file.h"

namespace diptych::detail::dicom {
namespace {

using Photometric = gdcm::PhotometricInterpretation;

/// GDCM would write its complaints to the terminal.
void silenceGdcm() {
  static std::once_flag once;
  std::call_once(once, [] {
    gdcm::Trace::WarningOff();
    gdcm::Trace::ErrorOff();
  });
}

/// What follows the length of a JPEG's frame header: precision, size, and three bytes for each component, of which the
/// first names it (ISO 10918-1, B.2.2). Empty if there is none.
std::string_view jpegFrameHeader(std::string_view packed) {
  for (std::size_t at = 2; at + 4 < packed.size() && packed[at] == '\xFF';) {
    const std::size_t length = unsignedIn(packed.substr(at + 2, 2), true);
    if (std::string_view("\xC0\xC1\xC2\xC3").find(packed[at + 1]) != std::string::npos)
      return packed.substr(at + 4, length);
    at += 2 + length;
  }
  return {};
}

/// GDCM has a JPEG decoder for each of three precisions, and prints a complaint when it starts with the wrong one.
gdcm::PixelFormat formatFor(std::string_view packed, const Pixels& pixels) {
  const std::string_view header = pixels.compression == Compression::jpeg ? jpegFrameHeader(packed) : "";
  const int bits = header.empty() ? 8 * bytesOf(pixels.type()) : header[0] <= 8 ? 8 : header[0] <= 12 ? 12 : 16;
  return gdcm::PixelFormat(pixels.samples, bits, bits, bits - 1, pixels.isSigned);
}

/// Empty on failure.
std::string decodeWith(gdcm::ImageCodec& codec, const std::string& packed) {
  gdcm::Fragment fragment;
  fragment.SetByteValue(packed.data(), static_cast<std::uint32_t>(packed.size()));
  const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
  fragments->AddFragment(fragment);
  gdcm::DataElement in, out;
  in.SetValue(*fragments);
  codec.SetNumberOfDimensions(2);
  codec.SetPlanarConfiguration(0);
  if (!codec.Decode(in, out) || !out.GetByteValue()) return {};
  return {out.GetByteValue()->GetPointer(), out.GetByteValue()->GetLength()};
}

/// A codestream of 8 bits may lie in a file that allocates 16.
std::string widened(const std::string& narrow, std::size_t count, std::size_t from, std::size_t to) {
  std::string wide(count * to, '\0');
  for (std::size_t i = 0; i < count; ++i) narrow.copy(&wide[i * to], from, i * from);
  return wide;
}

std::string fromCodestream(gdcm::ImageCodec&& codec, const std::string& packed, const Pixels& pixels,
                           const std::filesystem::path& path) {
  const std::size_t width = bytesOf(pixels.type()), count = pixels.samplesInFrame();
  codec.SetPixelFormat(formatFor(packed, pixels));
  std::istringstream stream(packed);
  if (gdcm::TransferSyntax found; !codec.GetHeaderInfo(stream, found)) return {};
  const std::size_t ownWidth = (codec.GetPixelFormat().GetBitsAllocated() + 7) / 8;
  if (codec.GetDimensions()[0] != pixels.width || codec.GetDimensions()[1] != pixels.height ||
      codec.GetPixelFormat().GetSamplesPerPixel() != pixels.samples || ownWidth > width) {
    throw cutShortError(path, "its compressed image is not of the size that it states");
  }
  // With this the codecs leave colours as they are stored.
  codec.SetPhotometricInterpretation(pixels.samples == 1 ? Photometric::MONOCHROME2 : Photometric::RGB);
  if (auto* lossless = dynamic_cast<gdcm::JPEGLSCodec*>(&codec)) lossless->SetBufferLength(count * ownWidth);
  std::string samples = decodeWith(codec, packed);
  if (samples.size() < count * ownWidth) return {};
  return ownWidth == width ? samples : widened(samples, count, ownWidth, width);
}

std::string samplesIn(const std::string& packed, const Pixels& pixels, const std::filesystem::path& path) {
  switch (pixels.compression) {
    case Compression::jpeg: return fromCodestream(gdcm::JPEGCodec(), packed, pixels, path);
    case Compression::jpegLs: return fromCodestream(gdcm::JPEGLSCodec(), packed, pixels, path);
    case Compression::jpeg2000: return fromCodestream(gdcm::JPEG2000Codec(), packed, pixels, path);
    default: return fromRunLengths(packed, pixels);
  }
}

/// What follows the first marker of this kind in a codestream, or nothing if there are fewer bytes than are needed.
std::string_view after(std::string_view marker, std::size_t needed, std::string_view packed) {
  const std::size_t at = packed.find(marker);
  return at != std::string::npos && at + marker.size() + needed <= packed.size() ? packed.substr(at + marker.size())
                                                                                 : "";
}

}  // namespace

std::string decompress(const std::string& packed, const Pixels& pixels, const std::filesystem::path& path) {
  silenceGdcm();
  std::string samples;
  try {
    samples = samplesIn(packed, pixels, path);
  } catch (const gdcm::Exception&) {
    samples.clear();
  } catch (const std::string&) {  // GDCM throws some of its assertions so.
    samples.clear();
  }
  if (!samples.empty()) return samples;
  throw fileError(path, "has pixels in " + nameOfUid(pixels.syntax) + " that cannot be decoded.",
                  {"If other programs show it, export it again without compression."});
}

std::optional<bool> decompressesToYbr(std::string_view packed, Compression compression) {
  if (compression == Compression::jpeg2000) {
    // ISO 15444-1, A.6.1. The decoder undoes a transform of the components itself.
    constexpr std::size_t transformAt = 6;
    const std::string_view style = after("\xFF\x52", transformAt + 1, packed);
    if (!style.empty() && style[transformAt] != 0) return false;
  } else if (compression == Compression::jpeg) {
    constexpr std::size_t namesAt = 6;
    const std::string_view frame = jpegFrameHeader(packed);
    if (frame.size() < namesAt + 9) return std::nullopt;
    if (frame[namesAt] == 'R' && frame[namesAt + 3] == 'G' && frame[namesAt + 6] == 'B') return false;
    // A JFIF file is never RGB, but encoders put its mark on lossless ones too.
    const bool isLossless = *(frame.data() - 3) == '\xC3';
    if (packed.substr(6, 4) == "JFIF" && !isLossless) return true;
  }
  return std::nullopt;
}

int jpeg2000Bits(std::string_view packed) {
  constexpr std::size_t precisionAt = 38;  // ISO 15444-1, A.5.1
  const std::string_view size = after("\xFF\x4F\xFF\x51", precisionAt + 1, packed);
  return size.empty() ? 0 : (size[precisionAt] & 0x7F) + 1;
}

}  // namespace diptych::detail::dicom

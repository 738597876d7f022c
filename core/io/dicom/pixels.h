#pragma once

#include "core/io/dicom/data_set.h"
#include "kernels/runtime/encoding.h"

namespace diptych::detail::dicom {

enum class Compression { none, deflate, runLength, jpeg, jpegLs, jpeg2000, unknown };

/// How a file stores its frames, and where.
struct Pixels {
  std::int64_t width = 0, height = 0, frames = 1;
  int samples = 1;
  int bitsAllocated = 0, bitsStored = 0, lowBit = 0;
  bool isSigned = false, isFloat = false, planar = false;
  int swappedBytes = 1;  ///< The width of the words whose bytes are in reverse.
  std::string photometric, syntax;
  Compression compression = Compression::none;

  struct Span {
    std::size_t offset = 0, size = 0;
  };
  std::size_t bodyBytes = 0;
  Span whole;                                ///< In the file's body.
  std::vector<std::vector<Span>> fragments;  ///< Of each frame, unless they are one run.

  std::size_t samplesInFrame() const { return width * height * samples; }
  /// Of a sample that `Frame` holds.
  ValueType type() const;
};

/// Nothing for a file with no image. Throws if there are fewer pixels than it promises.
std::optional<Pixels> findPixels(const FileBody& body, const DataSet& top);

/// Throws for a valid file whose pixels cannot be decoded.
void requireDecodable(const Pixels& pixels, const std::filesystem::path& path);

/// One frame's samples, interleaved and in the machine's byte order, with colours as RGB. Unused bits are as stored.
class Frame {
 public:
  Frame(const FileBody& body, const Pixels& pixels, std::int64_t index);
  /// Not aligned.
  const char* samples() const { return decoded_.empty() ? stored_.data() : decoded_.data(); }

 private:
  std::string_view stored_;
  std::string decoded_;
};

}  // namespace diptych::detail::dicom

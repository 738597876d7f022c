#pragma once

#include <span>
#include <string_view>

#include "kernels/runtime/stream.h"

namespace diptych::kernels::detail {

struct JpegTask {
  std::string_view file;
  std::byte* pixels;  ///< On the GPU, for dense RGB.
  std::size_t rowBytes;
  bool decoded = false;
};

/// Empty if nvJPEG can be loaded.
std::string whyNoNvjpeg();

/// On the hardware decoders if the GPU has some. Whether a file is `decoded` depends on it and the GPU alone. Waits
/// for the stream.
void decodeJpegs(Stream& stream, std::span<JpegTask> tasks);

}  // namespace diptych::kernels::detail

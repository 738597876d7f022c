#pragma once

#include <future>
#include <span>

#include "core/data/dataset.h"
#include "kernels/runtime/stream.h"

namespace diptych::detail {

/// Decodes the plain JPEGs among some datasets on a GPU, where their values then stay. The others are left to libjpeg.
void decodeOnGpu(Stream& stream, std::span<Dataset* const> datasets);

/// In the background, since it takes most of a second. A failure shows again when something is decoded.
std::future<void> startGpuDecoders(const std::vector<Device>& devices);

}  // namespace diptych::detail

#pragma once

#include <span>

#include "core/data/dataset.h"
#include "kernels/runtime/stream.h"

namespace diptych::detail {

/// Decodes the plain JPEGs among some datasets on a GPU, where their values then stay. The others are left to libjpeg.
void decodeOnGpu(Stream& stream, std::span<Dataset* const> datasets);

}  // namespace diptych::detail

#pragma once

#include <stop_token>

#include "core/io/dicom/stack.h"

namespace diptych::detail::dicom {

/// Fills a dense array of all that the stack describes.
void readStack(const Stack& stack, std::byte* values, std::size_t memoryBytes, const std::stop_token& stop);

}  // namespace diptych::detail::dicom

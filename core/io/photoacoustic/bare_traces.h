#pragma once

#include "core/io/open.h"
#include "core/io/photoacoustic/signals.h"

// What the user says of traces that their file does not.
namespace diptych::detail {

/// Of an array that comes with detectors and a sampling rate among its options.
Traces describeBareTraces(const std::vector<std::int64_t>& shape, ValueType type, const OpenOptions& options,
                          const std::filesystem::path& path);

/// Applies the delay, the wavelengths and the impulse response to traces of any format, and refuses them for other
/// data.
void completeTraces(Dataset& dataset, const OpenOptions& options);

}  // namespace diptych::detail

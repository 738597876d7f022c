#pragma once

#include "core/run/export.h"
#include "core/run/samples.h"

namespace diptych {

/// Writes a sample's image and labels where an output says, and names them only when both are complete. Returns the
/// warnings, and throws the sample's error if it has one.
Warnings storeSample(const SampleResult& sample, const Output& output, const WriteOptions& options,
                     const std::stop_token& stop);

}  // namespace diptych

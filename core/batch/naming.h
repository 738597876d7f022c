#pragma once

#include "core/batch/items.h"

// Which format the outputs of a batch take.
namespace diptych {

/// The batch's own choice; else .npy for a picture of floats; else the input's format if it suits the result.
std::string imageExtension(const Batch& batch, const BatchItem& item, Description result);

/// The same for the labels, which never take a lossy format.
std::string labelsExtension(const Batch& batch, const BatchItem& item, const Description& result);

}  // namespace diptych

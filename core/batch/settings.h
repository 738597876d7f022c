#pragma once

#include "core/batch/items.h"

namespace diptych::detail {

/// The text of `batch.json`: all that changes an output's bytes. The count does not, so a later run may raise it.
std::string settingsOf(const Batch& batch, const std::vector<BatchItem>& items);

}  // namespace diptych::detail

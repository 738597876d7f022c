#pragma once

#include "core/data/dataset.h"

// Datasets made of other datasets' values.
namespace diptych {

/// The same values as plain int32. Reading it throws if one is not a whole number.
Dataset asWholeNumbers(const Dataset& dataset, std::size_t memoryBytes);

/// The channels of datasets on one grid, in turn. They become float32 unless they share an encoding.
Dataset joinChannels(const std::vector<Dataset>& parts, std::size_t memoryBytes);

}  // namespace diptych

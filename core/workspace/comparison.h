#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/job.h"

// How far two datasets on the same cells differ. The order and the sense of their axes do not matter.
namespace diptych {

class Engine;

namespace detail {

struct LabelScore {
  std::int64_t frame = 0, wavelength = 0, label = 0;
  std::string name;
  double dice = 0;
  std::array<double, 2> sizes{};  ///< Areas or volumes.
  /// As in MONAI: the larger of the two 95th percentiles of the distances from each surface cell to the other's
  /// nearest. NaN for a label that one of the two lacks.
  double hausdorff95 = 0;
};

/// Of the first minus the second, over the cells where both have data.
struct Difference {
  std::int64_t count = 0;
  double mean = 0, meanAbsolute = 0, rootMeanSquare = 0, largest = 0;
  std::int64_t unmatched = 0;  ///< Cells where only one has data.
};

/// True if both hold whole numbers in one channel, and one of them is labels or looks like them.
bool seemToBeLabels(Engine& engine, const Dataset& first, const Dataset& second);

/// Cells where either has nodata count as the background of both.
std::vector<LabelScore> compareLabels(Engine& engine, const Dataset& first, const Dataset& second, const Job& job);
/// For each channel. Directions differ by the shorter way round.
std::vector<Difference> compareValues(Engine& engine, const Dataset& first, const Dataset& second, const Job& job);

}  // namespace detail

}  // namespace diptych

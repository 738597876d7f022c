#pragma once

#include <functional>

#include "core/workspace/comparison.h"
#include "core/workspace/tallies.h"

// The tables of zones and of comparisons, as the comma-separated text of `csv.h`.
namespace diptych::detail {

/// The columns after those of a `regionHeader`.
struct TallyColumns {
  bool integral = false;
  bool zones = false;  ///< Name, size, median and centroid. The median is then the rows' first percentile.
  std::vector<double> percents;
  bool pooled = false;  ///< The rows have no frame, wavelength or place.
};

std::string tallyHeader(const TallyColumns& columns);
/// `regionOf` gives a region's text and its name.
std::string tallyRows(const std::string& inputName, const Description& data, const std::vector<GroupRow>& rows,
                      const TallyColumns& columns,
                      const std::function<std::array<std::string, 2>(std::int64_t)>& regionOf);
/// The `regionOf` for labels.
std::function<std::array<std::string, 2>(std::int64_t)> byLabel(std::map<std::int64_t, LabelName> names);

std::string comparisonHeader(bool ofLabels);
std::string comparisonRows(const std::string& first, const std::string& second, const std::vector<LabelScore>& scores);
std::string comparisonRows(const std::string& first, const std::string& second,
                           const std::vector<Difference>& channels);

}  // namespace diptych::detail

#pragma once

#include "core/engine/paging/slab_work.h"
#include "kernels/water/water.h"

// The kernels of `kernels/water` on a plane of any size, with the same result as on all of it at once.
namespace diptych::detail {

/// Of the heights.
void fillInParcels(SlabWork& work, bool countsDownward);

/// Of the filled heights.
void directInParcels(SlabWork& work, bool countsDownward, const kernels::detail::Compass& compass,
                     const std::vector<kernels::detail::WayLengths>& rows);

/// These take the directions, and the last also marks, whose nodata is the result's.
void accumulateInParcels(SlabWork& work, const kernels::detail::Compass& compass,
                         const std::vector<kernels::detail::Flow>& rowWeights, double unit);
void orderInParcels(SlabWork& work, const kernels::detail::Compass& compass);
void carryInParcels(SlabWork& work, const kernels::detail::Compass& compass, const Encoding& encoding);

/// Of a table that has one entry for all rows, or one for each.
template <class T>
std::vector<T> forRowsOf(const Region& region, const std::vector<T>& rows) {
  if (rows.size() == 1) return {rows.front()};
  return {rows.begin() + region.begin[yAxis], rows.begin() + region.end[yAxis]};
}

}  // namespace diptych::detail

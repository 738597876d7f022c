#pragma once

#include "core/data/dataset.h"
#include "kernels/runtime/rows.h"

namespace diptych::test {

/// A dataset's values in a region as a dense array, with scale and offset applied and nodata as NaN.
inline std::vector<float> readValues(const Dataset& dataset, const Region& region) {
  const Description& description = dataset.description;
  std::vector<std::byte> stored(region.cells() * description.cellBytes());
  dataset.source->read(region, stored.data(), {});
  std::vector<float> values(region.cells() * description.channels);
  kernels::decodeRun(kernels::View::dense(stored.data(), {}, 1, description.encoding), 0, std::ssize(values),
                     values.data());
  return values;
}

}  // namespace diptych::test

#pragma once

#include <gdal.h>

#include <vector>

#include "core/data/description.h"

// What a band says its values mean: names, unit, quantity, look and labels.
namespace diptych::detail {

/// For a description that has its kind and one channel for each of `bands`.
void readBandMetadata(const std::vector<GDALRasterBandH>& bands, bool asLabels, Description& description);
void writeBandMetadata(const Description& description, int channel, GDALRasterBandH band);

}  // namespace diptych::detail

#pragma once

#include <functional>

#include "core/io/volumes/itk_writer.h"

namespace diptych::detail {

/// The names of the labels in each layer of a segmentation of 3D Slicer. `item` gives a field of its header.
std::map<int, std::map<std::int64_t, LabelName>> segmentsByLayer(
    const std::function<std::string(const std::string&)>& item);
/// The fields that make a NRRD such a segmentation.
ItkItems segmentItems(const std::map<std::int64_t, LabelName>& names);

}  // namespace diptych::detail

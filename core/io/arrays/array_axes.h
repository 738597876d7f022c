#pragma once

#include "core/io/open.h"

// What the axes of a bare array are, in a .npy as in memory. They are `Axis` or `channelAxis`, the slowest first.
namespace diptych::detail {

struct DescribedArray {
  Description description;
  std::vector<int> axes;
  Warnings warnings;
  std::vector<std::filesystem::path> otherFiles;  ///< That describe it.
};

/// Such as "560 x 64".
std::string shapeText(const std::vector<std::int64_t>& shape);

/// With no `axes` they are guessed.
DescribedArray describeArray(const std::vector<std::int64_t>& shape, ValueType type, const OpenOptions& options,
                             const std::string& name, std::vector<int> axes = {});

/// Of the array that some data is written as.
std::vector<int> axesOfArray(const Description& data, Layout layout);

}  // namespace diptych::detail

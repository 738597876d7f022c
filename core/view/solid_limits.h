#pragma once

#include "core/view/frame.h"

namespace diptych::detail {

/// The most cells on an axis. By default, what OpenGL in software can turn, and what is quick enough to come first.
struct SolidLimits {
  std::int64_t voxels = 160, mesh = 400, drape = 2048;
  bool operator==(const SolidLimits&) const = default;
};

/// What there is for a 3D view to use.
struct SolidRoom {
  std::size_t hostBytes = 0;  ///< 0 takes the engine's usual share of the machine's memory.
  std::size_t graphicsBytes = 0;
  std::int64_t longestVolumeSide = 2048, longestPictureSide = 8192;
};

/// As much of these volumes or maps as there is room for at once, and never less than the default.
SolidLimits limitsWithin(const SolidRoom& room, const std::vector<Description>& data);

}  // namespace diptych::detail

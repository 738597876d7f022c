#pragma once

#include "core/data/grid.h"

namespace diptych::detail {

constexpr double micronsPerMillimetre = 1000;

/// Such data is measured in millimetres too, but people think of it in micrometres.
inline bool isMicroscopic(const Grid& grid) {
  constexpr double coarsest = 0.02;
  return grid.space == Space::patient && grid.spacing().x < coarsest;
}

}  // namespace diptych::detail

#pragma once

#include "core/data/grid.h"

namespace diptych::detail {

constexpr double micronsPerMillimetre = 1000;

/// Such data is measured in millimetres too, but people think of it in micrometres.
inline bool isMicroscopic(const Grid& grid) {
  constexpr double coarsest = 0.02;
  return grid.space == Space::patient && grid.spacing().x < coarsest;
}

/// Whether left, right, front and back mean something. A file that says nothing of its place gives the identity.
inline bool hasSidesOfBody(const Grid& grid) {
  return grid.space == Space::patient && !isMicroscopic(grid) && grid.indexToWorld != Affine{};
}

}  // namespace diptych::detail

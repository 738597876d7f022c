#pragma once

#include <cstdint>
#include <memory>

#include "core/view/look.h"

namespace diptych {

struct Patch;

/// A coloured slice and its place in the world. Pixels are as in a `ColourTable`, row after row.
struct Picture {
  int width = 0, height = 0;
  std::unique_ptr<std::uint32_t[]> pixels;
  Vec3 corner;       ///< The outer corner of the first pixel.
  Vec3 row, column;  ///< The whole length of the first row and of the first column.
};

/// Fills one pixel for each cell of a patch. Nodata is transparent.
void colourCells(const Patch& patch, const Colouring& colouring, std::uint32_t* pixels);

/// Colours a slice that is seen along `normal`.
Picture toPicture(const Patch& slice, const Colouring& colouring, Vec3 normal);

/// Makes every other square of `side` pixels transparent.
void cutCheckerboard(Picture& picture, int side);

}  // namespace diptych

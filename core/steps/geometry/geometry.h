#pragma once

#include "core/steps/declare.h"

// What the geometric steps have in common.
namespace diptych {

struct CellBox {
  Vec3 start, size;
};

/// The cells that content comes from when it moves by `motion`, a map of lengths measured from the grid's centre. The
/// output has a size of its own, and the same centre.
Affine sourceOfMotion(const Grid& input, const Affine& motion, const std::array<std::int64_t, 3>& outputSize);

/// Moves the content and keeps the grid.
void moveContent(StepContext& step, const Affine& motion);

/// The grid of `size` cells that starts at a cell of another, and so leaves everything in place in the world.
Grid windowOf(const Grid& grid, Vec3 start, Vec3 size);

/// Takes a box of cells, and draws it on the view before.
void addCrop(StepContext& step, const CellBox& box);
/// The plain crop that takes the same box, for a record.
Step cropStepFor(const CellBox& box, int dimensions);

/// A box of the input's cells, for the view before.
Overlay boxOverlay(const Grid& grid, const CellBox& box, std::string label);

/// From the cells of a grid of `size` to those of another over the same extent.
Affine sourceOfResize(const Grid& input, Vec3 size);
/// Puts the current extent on a grid of `size` cells.
void addResize(Chain& chain, Vec3 size);
/// The same, with the step's `filter`.
void addResize(StepContext& step, Vec3 size);
Parameter filterParameter();
detail::Smoothing smoothingOf(const StepContext& step);

Vec3 sizeOf(const Grid& grid);
/// Refuses sizes that no axis can have.
std::array<std::int64_t, 3> checkedSize(Vec3 size);

/// Whole cells, with a slider up to the input's longest side.
Parameter sizeParameter(std::string help, Role role = Role::none);

/// A telling size: a share of each of the input's axes.
Values sizeShare(const Description& input, double share);

/// Offers a parameter for 3D inputs only.
void onlyIn3D(Parameter& parameter, const Description& input);

namespace detail {
/// The "fill" of a crop, and its use once the crop has been added.
Parameter paddingParameter();
void applyPadding(StepContext& step);
}  // namespace detail

}  // namespace diptych

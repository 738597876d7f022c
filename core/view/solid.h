#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/view/frame.h"
#include "core/view/label_surfaces.h"
#include "core/view/solid_limits.h"

// What a 3D view shows: bounded copies, in lengths from the middle of the data.
namespace diptych {

struct Voxels {
  std::array<std::int64_t, 3> size{};
  Affine indexToScene;
  std::vector<std::uint32_t> colours;  ///< As in a `ColourTable`, with the density as the last byte.
};

/// Triangles over the ground, with x east, y north and z up, all in metres.
struct Surface {
  std::vector<float> points, normals;  ///< Three numbers each.
  std::vector<float> drapeAt;          ///< For each point, where it is in the unit square of `drape`.
  std::vector<std::int32_t> triangles;
  Picture drape;
  std::vector<float> minorContours, majorContours;  ///< Straight pieces, by their two ends.
};

/// One side, as voxels, as the ground or as the surfaces of its labels; or none of them.
struct Solid {
  Voxels voxels;
  Surface surface;
  std::vector<detail::LabelSurface> labelSurfaces;
  std::set<float> labels;  ///< Those that its voxels or surfaces hold.
};

struct Solids {
  BySide<Solid> sides;
  BySide<Legend> legends;
  bool exact = true;            ///< False if they come from a coarser copy of the input, or a guess.
  double radius = 1;            ///< Of a sphere that holds the data.
  std::array<Interval, 3> box;  ///< Holds both sides of a volume.
  std::int64_t shrink = 1;      ///< The most cells of a volume that one voxel stands for, along an axis.
};

/// True for volumes, and for elevation models, on which their results are draped.
bool hasSolids(const Description& input, const Description& output);

namespace detail {
/// The same for any two layers of a work on `input`.
bool sidesHaveSolids(const Description& input, const BySide<Description>& sides);

struct SolidOptions {
  double labelOpacity = 0;
  bool asSurfaces = false;  ///< For the sides that have labels.
  SolidLimits limits;
  bool operator==(const SolidOptions&) const = default;
};

/// As the function below.
std::shared_ptr<const Solids> makeSolidsWith(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                             const SolidOptions& options, bool coarseWillDo, const Job& job = {});
}  // namespace detail

/// The request's slices are not used. A difference or a checkerboard is made as after, on its cells.
/// Labels tint the voxels, and at full opacity hide all others.
std::shared_ptr<const Solids> makeSolids(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                         double labelOpacity, bool coarseWillDo, const Job& job = {});

}  // namespace diptych

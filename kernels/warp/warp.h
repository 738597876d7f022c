#pragma once

#include <span>
#include <vector>

#include "kernels/intensity/point_op.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"
#include "kernels/warp/sampling.h"

// The fused kernel: it maps each output cell to the source, samples once, and applies pointwise operations.
namespace diptych::kernels {

using Double3 = std::array<double, 3>;

/// An affine map between cell indices, by rows.
struct alignas(16) IndexMap {
  std::array<Double3, 3> linear{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Double3 shift{};
  std::array<Float3, 3> narrow{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< `linear` as floats.
};

/// A displacement that depends on position, and the affine map that follows it.
struct alignas(16) Bend {
  enum class Kind {
    smoothField,  ///< A quadratic B-spline over `field`, which extends its edge.
    linearField,  ///< Linear interpolation of `field`, and no displacement outside it.
    water,
    sphere,
    jitter,
  };
  Kind kind = Kind::water;
  /// Into the bend's own frame: the field's cells, the waves' turns, or the offset from the sphere's centre.
  IndexMap toLocal;
  IndexMap then;

  View field;  ///< Plain floats, four channels.
  Int3 fieldSize{1, 1, 1};
  std::array<Float3, 3> fieldToCells{};
  float fieldLimit = infinity;

  Float3 amplitude{};  ///< Of waves; or the sphere's amount and its amount over its radius; or jitter's radius.
  std::uint64_t key = 0;
};

enum class WarpOutput {
  values,
  nearestLabels,  ///< Copies stored numbers exactly, whatever their type.
  votedLabels,
  displacements,  ///< The source position minus the cell's own, in the world.
};

struct Sampler {
  View source;  ///< Every cell that the map reaches, after the border rule.
  Int3 size{1, 1, 1};
  Interpolation interpolation = Interpolation::linear;
  Border border = Border::constant;
  float fill = 0;
  double labelFill = 0;
  bool holdsEdge = false;  ///< A position within the outer half of an edge cell takes that cell's value.
};

/// What a kernel needs of a task, apart from its lists.
struct WarpHeader {
  WarpOutput produces = WarpOutput::values;
  int dimensions = 2;
  /// One, three or four channels are computed together, from this one of both views.
  int firstChannel = 0, channels = 1;
  std::uint32_t layer = 0;  ///< Gives each frame its own noise.
  Sampler sampler;
  View output;
  IndexMap map;
};

struct WarpTask : WarpHeader {
  std::vector<Bend> bends;
  std::vector<PointOp> ops;
  std::vector<IndexMap> toWorld;  ///< For displacements: from the source, and from the output.
};

/// How many of the remaining channels one task can take.
inline int channelsPerTask(int remaining) { return remaining >= 4 ? 4 : remaining == 3 ? 3 : 1; }

/// Tasks of one shape (output, dimensions, channels) share a launch.
void warp(Stream& stream, std::span<const WarpTask> tasks);

}  // namespace diptych::kernels

#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "core/data/job.h"
#include "core/run/outline.h"

namespace diptych {

class Engine;

/// What a view looks at, in world coordinates.
struct Viewport {
  Vec3 centre;
  Vec3 right{1, 0, 0}, down{0, 1, 0};  ///< The world's length of one screen pixel.
  int width = 1, height = 1;           ///< In screen pixels.
};

enum class Layer {
  values,
  labels,
  displacement,  ///< After only: source minus output position in world units, one channel per dimension.
};

/// Asks for the slice of the grid that faces a viewport and passes through its centre, as far as it is visible and
/// at about its resolution.
struct ViewRequest {
  Side side = Side::after;
  Layer layer = Layer::values;
  Viewport viewport;
  std::int64_t frame = 0, wavelength = 0;
  /// Asks for all of the grid instead, in 3D, shrunk to at most this many cells on each axis.
  std::int64_t wholeWithin = 0;
  std::string name;  ///< Of an input or a named result that takes the place of the side's own.
};

/// Values for a view. Unshrunk, they are the export's own, bit for bit; shrunk, they are means of those (or one of
/// them, for labels and cyclic values).
struct Patch {
  /// Of `values`: a grid that lies where they do in the world, one frame, float32 with NaN as nodata.
  /// A slice is one cell thick on some axis. With no values, the view misses the data.
  Description description;
  std::vector<float> values;
  Description full;  ///< Of the whole input or result that this is a part of.
  Region region;     ///< The cells of `full` that it covers; of a coarser copy, while it is not `exact`.
  std::array<std::int64_t, 3> shrink{1, 1, 1};
  bool exact = false;  ///< False while some of it is missing or comes from a coarser copy or a guess.
};

struct Preview {
  /// One per request. A patch that has not changed since an earlier preview is usually the same object.
  std::vector<std::shared_ptr<const Patch>> patches;
  std::vector<StepOutcome> steps;
  bool final = false;     ///< Every patch is exact, and no other preview follows.
  bool complete = false;  ///< No part of a patch is missing, though it may be approximate.
  double done = 0;        ///< The share of the exact values that has been computed.
};

/// Computes the views and calls `show` as they improve: once if that is quick; else first with a coarse result or a
/// guess at a search, and then as pages arrive.
/// Once something is shown it returns early if the job is superseded. Throws `Error` for a wrong recipe.
void preview(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<ViewRequest>& requests,
             const std::function<void(const Preview&)>& show, const Job& job = {});

struct ProbeRequest {
  Side side = Side::after;
  Layer layer = Layer::values;
  Vec3 world;
  std::int64_t frame = 0, wavelength = 0;
  std::string name;  ///< As in `ViewRequest`.
};

/// The exact channels of the cell at each position: NaN for nodata, and none outside the grid.
std::vector<std::vector<float>> probe(Engine& engine, const Inputs& inputs, const Recipe& recipe,
                                      const std::vector<ProbeRequest>& requests, const Job& job = {});

}  // namespace diptych

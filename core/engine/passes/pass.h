#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/data/dataset.h"
#include "core/data/key.h"
#include "core/engine/passes/tile.h"
#include "kernels/warp/warp.h"

namespace diptych {

struct Pass;
using PassPtr = std::shared_ptr<const Pass>;
using Tiles = std::vector<Tile>;

/// One stage of a plan: a source, or a computation that can make any region of its output from regions of its inputs.
struct Pass {
  Key key;  ///< Equal keys mean equal values.
  Description description;
  /// Of its tiles. Only a plan's last pass rounds to the description's own.
  Encoding encoding;

  std::shared_ptr<const Source> source;

  std::vector<PassPtr> inputs;
  /// The region of an input that a region of the output needs; the engine trims it to the input. By default the same.
  std::function<Region(std::size_t input, const Region&)> needs;
  std::function<void(Stream&, const Tiles& inputs, const Tile& output)> run;
  /// In place of `run`, for the fused kernel, whose tasks can share a launch with those of other passes.
  std::function<void(const Tiles& inputs, const Tile& output, std::vector<kernels::WarpTask>&)> addTasks;

  double scratchBytesPerInputCell = 0;
  /// Arithmetic beyond the moving of values, as the bytes that could be moved in its time. It keeps pages brief.
  double effortPerCell = 0;
  /// If set, `run` is called for the needed frames this many at a time, in order, and accumulates in its output.
  std::int64_t framesPerFetch = 0;
  /// How many frames a page on a GPU should have, memory allowing.
  std::int64_t framesTogether = 1;
  bool makesNan = false;  ///< It may give NaN though its description declares no nodata.

  Region whole() const { return description.whole(); }
  std::size_t cellBytes() const { return static_cast<std::size_t>(description.channels) * bytesOf(encoding.type); }
  Region neededOf(std::size_t input, const Region& region) const;
};

PassPtr sourcePass(const Dataset& dataset);

/// Completes a pass with its key and its first input.
PassPtr withInput(const PassPtr& input, Key key, Pass pass);

/// The same computation, writing the description's own encoding. A source stays as it is stored.
PassPtr rounded(const PassPtr& pass);

/// The same values in the form that kernels compute in.
PassPtr plainFloats(const PassPtr& pass);

/// Plain floats on the grid coarsened by `factors`: means, or samples where values have no mean.
PassPtr shrunk(const PassPtr& pass, const std::array<std::int64_t, 3>& factors);

/// Makes a `Pass::run` of a kernel that takes one wavelength of one frame at a time.
using ImageKernel = std::function<void(Stream&, const kernels::View& input, const kernels::View& output)>;
decltype(Pass::run) eachImage(ImageKernel kernel);

/// Makes a `Pass::needs` for a kernel that looks some cells around each one.
decltype(Pass::needs) around(std::int64_t x, std::int64_t y, std::int64_t z);

}  // namespace diptych

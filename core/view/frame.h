#pragma once

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <vector>

#include "core/run/preview.h"
#include "core/view/deformed_grid.h"
#include "core/view/picture.h"

namespace diptych {

/// One of something for before, and one for after.
template <class T>
struct BySide {
  T before{}, after{};

  T& operator[](Side side) { return side == Side::before ? before : after; }
  const T& operator[](Side side) const { return side == Side::before ? before : after; }
  bool operator==(const BySide&) const = default;
};

constexpr std::array<Side, 2> bothSides{Side::before, Side::after};

enum class Compare { wipe, sideBySide, difference, checkerboard, result };

/// "wipe", "side", "difference", "checkerboard" or "result".
std::string toText(Compare compare);
/// Throws a usage error for an unknown name.
Compare parseCompare(const std::string& name);

struct SliceRequest {
  Camera camera;
  BySide<bool> wanted{true, true};
  bool operator==(const SliceRequest&) const = default;
};

/// All that decides what the slice views show.
struct FrameRequest {
  Recipe recipe;
  std::vector<SliceRequest> slices;
  Compare compare = Compare::wipe;
  std::int64_t frame = 0, wavelength = 0;
  int channel = allColours;
  bool labels = false;
  double gridSpacing = 0;  ///< Of the deformed grid, in pixels; 0 for none.
  Looks looks;
  /// Automatic ranges by subject that stand in for those of the visible values, so that panning keeps the contrast.
  std::map<std::string, Interval> heldRanges;
  BySide<std::string> layers;  ///< Each takes the place of its side's own data, unless it is empty.
  bool linked = true;          ///< False gives each of those layers a look of its own.
  LabelLook labelLook;
  bool operator==(const FrameRequest&) const = default;
};

/// One side of one slice. Any part may be missing.
struct Panel {
  std::shared_ptr<const Patch> patch;
  std::shared_ptr<const Picture> picture, labels;
  std::vector<Segment> grid;
};

/// What a side's colours mean.
struct Legend {
  Description description;
  Histogram histogram;
  Interval automatic;
  Colouring colouring;
  std::string layer;                         ///< Empty for the side's own data.
  std::string subject;                       ///< Its key in `Looks` and among the held ranges.
  std::vector<Histogram> channelHistograms;  ///< Of a composite.
};

/// A preview, ready to be drawn.
struct Frame {
  FrameRequest request;
  std::vector<BySide<Panel>> slices;
  BySide<Legend> legends;
  std::vector<StepOutcome> steps;
  // As in a `Preview`.
  bool final = false, complete = false;
  double done = 0;
  std::chrono::steady_clock::time_point begun, ready;
};

/// True if the colours of before and after mean the same.
bool shareLook(const BySide<Legend>& legends);

/// Computes and colours the slices, and calls `show` as they improve. Pictures of `previous` that still hold are kept.
void makeFrames(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                std::shared_ptr<const Frame> previous, const std::function<void(std::shared_ptr<const Frame>)>& show,
                const Job& job = {});

/// The last of the frames.
std::shared_ptr<const Frame> finalFrame(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                        const Job& job = {});

/// Fills in the legends' ranges and colourings from their descriptions and histograms.
void chooseColourings(BySide<Legend>& legends, const FrameRequest& request);

}  // namespace diptych

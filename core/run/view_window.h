#pragma once

#include "core/run/plan.h"
#include "core/run/preview.h"

namespace diptych {

/// The part of a plan that a view shows.
struct ViewWindow {
  PassPtr full;    ///< Null if the plan has no such layer.
  PassPtr shrunk;  ///< Plain floats at about the view's resolution.
  Region region;   ///< Of `shrunk`; empty if the view misses the data.
  std::array<std::int64_t, 3> shrink{1, 1, 1};

  Key key() const { return shrunk->key.with("patch", region.begin, region.end); }
};

/// The values of a side and layer as they would be exported, or null.
PassPtr passOf(const Plan& plan, Side side, Layer layer);

/// The same, or with a name those of that layer, which the plan was asked to show.
PassPtr passOf(const Plan& plan, Side side, Layer layer, const std::string& name);
ViewWindow windowOf(const Plan& plan, const ViewRequest& request);

/// One cell thick on the wavelength and frame, held to those that there are.
Region imageRegion(const Description& description, std::int64_t wavelength, std::int64_t frame);

}  // namespace diptych

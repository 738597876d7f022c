#pragma once

#include <string>

#include "core/data/job.h"
#include "core/view/look.h"

namespace diptych::detail {

/// Closed, with its triangles anticlockwise from outside.
struct LabelSurface {
  std::int64_t label = 0;
  std::uint32_t colour = 0;
  std::vector<float> points, normals;  ///< Three numbers each.
  std::vector<std::int32_t> triangles;
};

/// The sides of the cells of each label that is shown, smoothed by less than half a cell, from `origin` in the world.
std::vector<LabelSurface> labelSurfacesOf(const Patch& labels, int channel, const LabelLook& look, Vec3 origin,
                                          const Job& job = {});

/// Binary STL. `header` is cut to its 80 bytes.
std::string stlOf(const std::vector<LabelSurface>& surfaces, std::string header);

}  // namespace diptych::detail

#pragma once

#include <stop_token>

#include "core/data/contours.h"
#include "core/run/preview.h"
#include "core/view/camera.h"

namespace diptych::detail {

/// The lines on a patch of their heights, with no more corners than a camera can tell apart. Where they would run into
/// each other on its screen, only every so many are traced, as the result's levels say. Returns `previous` if that
/// holds the same; null while the patch has no values.
std::shared_ptr<const Contours> contoursInView(const Contours& asked, const std::shared_ptr<const Patch>& heights,
                                               const Camera& camera, std::shared_ptr<const Contours> previous,
                                               const std::stop_token& stop);

}  // namespace diptych::detail

#pragma once

#include "core/view/picture.h"

namespace diptych {

struct Camera;

namespace detail {

std::uint32_t colourOfLabel(const Description& labels, const LabelLook& look, std::int64_t label);

/// Colours one channel of a slice of labels. Outlines are about as thin as the camera's pixels.
Picture toLabelPicture(const Patch& slice, int channel, const LabelLook& look, const Camera& camera);

}  // namespace detail
}  // namespace diptych

#pragma once

#include "core/data/description.h"

// Which way up data is shown, in the window and in a picture file alike.
namespace diptych {

/// The world's axis that is most nearly square to the plane of two directions.
int facingAxis(Vec3 first, Vec3 second);

struct Upright {
  Vec3 right, down;
};

/// The world's directions for someone who looks along one of its axes: north up, a patient as in radiology, depth
/// running down from a line array.
Upright uprightOf(const Description& data, int facing);

namespace detail {

/// The cells of one plane in the order of a picture file that shows it upright. A volume stays as it is.
Grid uprightGrid(const Description& data);

}  // namespace detail

}  // namespace diptych

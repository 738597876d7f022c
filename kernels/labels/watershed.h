#pragma once

#include <functional>

#include "kernels/labels/label_view.h"

namespace diptych::kernels::detail {

/// Dense arrays of one image in host memory.
struct Watershed {
  const Label* blobs;  ///< Each connected by its faces, and numbered from 1.
  const float* distances;
  Label* parts;
  Label nodata;  ///< Of the blobs and the parts; 0 for none.
  Int3 size;
  std::array<double, 3> cellLengths;
  double apart;
  std::function<void()> checkpoint;  ///< May throw.
};

/// Floods each blob from its peaks: the cells whose distance none within `apart` exceeds, thinned to be that far from
/// each other. The parts are numbered from 1 in the order of their first cells. The flood is scikit-image's.
void splitBlobs(const Watershed& watershed);

}  // namespace diptych::kernels::detail

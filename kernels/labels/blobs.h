#pragma once

#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

/// Cells of one label that are connected by their faces.
struct Blob {
  double label;
  Box box;
  int firstCell;  ///< In memory order.
};

/// In the order of their first cells. The view starts at 0 and has fewer than 2^31 cells.
std::vector<Blob> findBlobs(Stream& stream, const View& labels, double background);

}  // namespace diptych::kernels

#pragma once

#include "core/engine/passes/pass.h"
#include "core/run/preview.h"

namespace diptych::detail {

/// Values of one frame and wavelength, with NaN for nodata.
struct Cells {
  Region region;
  int channels = 1;
  std::vector<double> values;

  /// The channels of a cell, whatever its frame and wavelength.
  const double* at(Index cell) const;
};

/// One side of a recipe, or a layer, read cell for cell.
class CellReader {
 public:
  CellReader(Engine& engine, const Inputs& inputs, const Recipe& recipe, Side side, Job job, std::string layer);

  /// The unshrunk values of a region that is one cell thick along `depth`, and perhaps some around it.
  Cells read(const Region& part, int depth) const;

  Description data;

 private:
  std::shared_ptr<const Patch> fetch(ViewRequest request) const;
  Cells readWide(const Region& part) const;

  Engine& engine_;
  const Inputs& inputs_;
  const Recipe& recipe_;
  Side side_;
  Job job_;
  std::string layer_;
  PassPtr wide_;  ///< Of values that the floats of a patch would round.
};

}  // namespace diptych::detail

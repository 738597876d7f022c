#include "core/batch/shared_range.h"

#include <cmath>

#include "core/engine/paging/reductions.h"
#include "core/run/output_pass.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

Interval sharedRangeOf(Engine& engine, const Inputs& mosaic, const Output& tile, const Job& job) {
  const OutputPass whole = outputPassOf(makePlan(engine, mosaic, tile.recipe, job, tile.type), tile.type);
  const std::vector<Statistics> channels = statisticsOf(engine, whole.pass, false, job);
  const Statistics colours = pooled(std::span(channels).first(whole.description.colourChannels()));
  if (std::isinf(colours.minimum) || std::isinf(colours.maximum))
    throw usageError("the result has infinite values, and so no range to stretch.", {"End the steps with clip."});
  return {colours.minimum, colours.maximum};
}

}  // namespace diptych::detail

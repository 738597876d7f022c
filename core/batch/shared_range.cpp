#include "core/batch/shared_range.h"

#include "core/engine/paging/reductions.h"
#include "core/io/pictures/stretching.h"
#include "core/run/output_pass.h"

namespace diptych::detail {

std::optional<Interval> sharedRangeOf(Engine& engine, const Inputs& mosaic, const Output& tile, const Job& job) {
  const OutputPass whole = outputPassOf(makePlan(engine, mosaic, tile.recipe, job, tile.type), tile.type);
  if (!isStretchedIn(tile.path, whole.description)) return std::nullopt;
  const std::vector<Statistics> channels = statisticsOf(engine, whole.pass, false, job);
  const Statistics colours = pooled(std::span(channels).first(whole.description.colourChannels()));
  return Interval{colours.minimum, colours.maximum};
}

}  // namespace diptych::detail

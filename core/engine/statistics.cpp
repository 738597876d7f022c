#include "core/engine/statistics.h"

#include "core/engine/plan.h"
#include "core/engine/reductions.h"
#include "core/engine/written.h"

namespace diptych {

std::vector<Statistics> measure(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job) {
  return statisticsOf(engine, rounded(makePlan(engine, inputs, recipe, job).image), false, job);
}

}  // namespace diptych

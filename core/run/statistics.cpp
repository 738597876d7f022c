#include "core/run/statistics.h"

#include "core/engine/paging/reductions.h"
#include "core/run/output_pass.h"
#include "core/run/plan.h"

namespace diptych {

std::vector<Statistics> measure(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job) {
  return statisticsOf(engine, rounded(makePlan(engine, inputs, recipe, job).image), false, job);
}

}  // namespace diptych

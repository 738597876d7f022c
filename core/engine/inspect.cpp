#include "core/engine/inspect.h"

#include "core/engine/plan.h"
#include "core/engine/reductions.h"
#include "core/engine/written.h"
#include "kernels/runtime/rows.h"

namespace diptych {
namespace {

/// Described as the pass holds them.
Dataset computePass(Engine& engine, const PassPtr& pass, const Job& job) {
  Description description = pass->description;
  description.encoding = pass->encoding;
  return datasetInMemory(std::move(description), computeOnHost(engine, pass, job).memory);
}

}  // namespace

std::vector<Statistics> measure(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job) {
  return statisticsOf(engine, rounded(makePlan(engine, inputs, recipe, job).image), false, job);
}

Dataset compute(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job) {
  return computePass(engine, rounded(makePlan(engine, inputs, recipe, job).image), job);
}

Inputs computeWithLabels(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job) {
  const Plan plan = makePlan(engine, inputs, recipe, job);
  Inputs results{computePass(engine, rounded(plan.image), job)};
  if (plan.labels) results.labels = computePass(engine, plan.labels, job);
  return results;
}

std::vector<float> readValues(const Dataset& dataset, const Region& region) {
  const Description& description = dataset.description;
  const Buffer stored = allocateOnHost(region.cells() * description.cellBytes());
  dataset.source->read(region, stored.get(), {});
  std::vector<float> values(region.cells() * description.channels);
  kernels::decodeRun(kernels::View::dense(stored.get(), {}, 1, description.encoding), 0, std::ssize(values),
                     values.data());
  return values;
}

}  // namespace diptych

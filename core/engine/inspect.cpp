#include "core/engine/inspect.h"

#include "core/engine/plan.h"
#include "core/engine/reductions.h"
#include "core/engine/sweep.h"
#include "kernels/runtime/rows.h"

namespace diptych {
namespace {

/// The pass's values in host memory, described as it holds them.
Dataset inMemory(const Pass& pass, Buffer values) {
  Description description = pass.description;
  description.encoding = pass.encoding;
  return datasetInMemory(std::move(description), std::move(values));
}

Tile hostTileFor(const Pass& pass) {
  const Region whole = pass.whole();
  return {allocateOnHost(whole.cells() * pass.cellBytes()), whole, whole, pass.description.channels, pass.encoding};
}

Dataset computePass(Engine& engine, const PassPtr& pass, const Job& job) {
  const Tile all = hostTileFor(*pass);
  const std::vector<Region> pages = splitIntoPages(engine.state(), {pass}, all.region);
  sweep(engine, Purpose::sweep, pages.size(), job, [&](Evaluator& evaluator, std::size_t page) {
    const Tile tile = evaluator.onHost(*pass, pages[page]);
    copyCells(tile.region, tile.cellBytes(), tile.memory.get(), tile.layout, all.memory.get(), all.layout);
  });
  return inMemory(*pass, all.memory);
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

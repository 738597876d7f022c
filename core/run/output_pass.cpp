#include "core/run/output_pass.h"

#include "core/data/text.h"
#include "core/engine/paging/sweep.h"
#include "core/engine/passes/chain.h"
#include "core/engine/passes/whole_raster.h"
#include "core/steps/json.h"

namespace diptych {

OutputPass outputPassOf(const Plan& plan, std::optional<ValueType> type) {
  Description description = plan.output;
  if (description.grid.space == Space::scanner) description.metadata["recipe"] = toJson(plan.record);
  if (type) description.encoding = retyped(description.encoding, *type);
  // The kernel rounds, unless what saturates has to be counted. A picture's own steps saturate by design.
  const bool counted = isInteger(description.encoding.type) && description.kind != Kind::picture;
  const bool roundsInKernel = description.encoding == plan.output.encoding && !counted;
  return {roundsInKernel ? rounded(plan.image) : plan.image, std::move(description)};
}

Warnings warningsOf(const Plan& plan, const Recipe& recipe) {
  Warnings warnings;
  for (std::size_t i = 0; i < plan.steps.size(); ++i) {
    if (!plan.steps[i].needed && recipe.steps[i].enabled)
      warnings.add({.cause = "nothing uses its result, so it is not computed.", .context = stepId(recipe, i)});
    for (const Message& warning : plan.steps[i].warnings.messages()) warnings.add(warning.within(stepId(recipe, i)));
  }
  return warnings;
}

std::optional<std::string> saturationWarning(std::int64_t saturated, std::int64_t values, ValueType type) {
  const double percent = 100. * saturated / values;
  if (percent < 0.1) return std::nullopt;
  return toText(percent, 2) + "% of the values do not fit " + toText(type) + " and were saturated; float32 holds them.";
}

Tile computeOnHost(Engine& engine, const PassPtr& values, const Job& job) {
  const PassPtr pass = detail::withStores(engine, values);
  const Job rest = detail::makeWholeRasters(engine, {pass.get()}, job);
  const Region whole = pass->whole();
  Tile all{allocateOnHost(whole.cells() * pass->cellBytes()), whole, whole, pass->description.channels, pass->encoding};
  const std::vector<Region> pages = splitIntoPages(engine.state(), {pass}, whole);
  sweep(engine, Purpose::sweep, pages.size(), rest, [&](Evaluator& evaluator, std::size_t page) {
    const Tile tile = evaluator.onHost(*pass, pages[page]);
    copyCells(tile.region, tile.cellBytes(), tile.memory.get(), tile.layout, all.memory.get(), all.layout);
  });
  return all;
}

}  // namespace diptych

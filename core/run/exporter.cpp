#include "core/run/exporter.h"

#include <algorithm>
#include <map>

#include "core/engine/paging/restaging.h"
#include "core/engine/passes/whole_raster.h"
#include "core/run/output_pass.h"

namespace diptych::detail {
namespace {

Lattice latticeOf(const Region& region, const std::vector<ExportTarget*>& targets) {
  Lattice lattice{.origin = region.begin};
  for (const ExportTarget* target : targets)
    std::ranges::transform(lattice.step, target->file.block(), lattice.step.begin(), std::ranges::max);
  return lattice;
}

}  // namespace

Plan Exporter::plan(const Inputs& inputs, const Output& output, const Job& job) {
  Plan plan = makePlan(engine_, inputs, output.recipe, job.part(0, 0), output.type);
  report.warnings.append(warningsOf(plan, output.recipe));
  for (const StepOutcome& step : plan.steps) {
    std::ranges::copy(step.findings, std::back_inserter(report.findings));
    std::ranges::copy(step.remarks, std::back_inserter(report.remarks));
  }
  report.records.push_back(plan.record);
  return plan;
}

ExportTarget& Exporter::add(const std::filesystem::path& path, PassPtr pass, const Description& description,
                            const Region& part) {
  return targets_.emplace_back(std::move(pass), path, description, part, options_);
}

// Targets of one shape share their pages, so that the input under a page is read once for all.
void Exporter::write(const Job& job) {
  std::map<Region, std::vector<ExportTarget*>> byRegion;
  std::vector<const Pass*> passes;
  for (ExportTarget& target : targets_) {
    if (target.region.contains(target.pass->whole())) target.pass = withStores(engine_, target.pass);
    byRegion[target.region].push_back(&target);
  }
  for (const auto& [region, targets] : byRegion) {
    for (ExportTarget* target : targets) {
      target->pass = withRestagedSources(engine_, target->pass, region, latticeOf(region, targets));
      passes.push_back(target->pass.get());
    }
  }
  const Job rest = makeWholeRasters(engine_, passes, job);
  double done = 0;
  for (const auto& [region, targets] : byRegion) {
    const double share = 1. / byRegion.size();
    writeTogether(region, targets, rest.part(done, done + share));
    done += share;
  }
  const StageTimer timer(engine_.state(), &Timings::writing);
  for (ExportTarget& target : targets_) target.file.finish(job.stop);
  job.checkpoint();
}

ExportReport Exporter::commit() {
  for (ExportTarget& target : targets_) target.file.commit(report.warnings);
  return std::move(report);
}

void Exporter::writeTogether(const Region& region, const std::vector<ExportTarget*>& targets, const Job& job) {
  std::vector<PassPtr> passes(targets.size());
  std::ranges::transform(targets, passes.begin(), &ExportTarget::pass);
  const std::vector<Region> pages = splitIntoPages(engine_.state(), passes, region, latticeOf(region, targets));
  sweep(engine_, Purpose::sweep, pages.size(), job, [&](Evaluator& evaluator, std::size_t page) {
    for (ExportTarget* target : targets) {
      Tile tile = evaluator.onHost(*target->pass, pages[page]);
      if (target->convert) tile = target->convert(tile);
      tile = target->file.encoded(tile);
      target->turnstile.pass(page, evaluator.stop(), [&] {
        const StageTimer timer(engine_.state(), &Timings::writing);
        target->file.write(tile);
      });
    }
  });
}

}  // namespace diptych::detail

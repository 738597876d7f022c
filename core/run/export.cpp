#include "core/run/export.h"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <set>

#include "core/engine/paging/sweep.h"
#include "core/run/output_pass.h"
#include "core/steps/json.h"
#include "kernels/runtime/error.h"
#include "kernels/runtime/rows.h"

namespace diptych {
namespace {

namespace fs = std::filesystem;

/// One file being written.
struct Target {
  fs::path path;
  PassPtr pass;
  Region region;
  OpenSink open;
  Turnstile turnstile;
  std::atomic<std::int64_t> saturated = 0;
};

void checkNames(const std::vector<Output>& outputs, const WriteOptions& options) {
  std::set<fs::path> seen;
  for (const Output& output : outputs) {
    for (const fs::path& path : {output.path, output.labelsPath, output.displacementPath, output.recordPath}) {
      if (path.empty()) continue;
      checkWritable(path, options);
      std::error_code ignored;
      if (!seen.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second) {
        throw usageError(path.string() + " is named for two outputs; give each its own name.");
      }
    }
  }
}

class Exporter {
 public:
  Exporter(Engine& engine, WriteOptions options) : engine_(engine), options_(std::move(options)) {}

  void add(const Output& output, const Plan& plan) {
    const auto spatially = [&](const PassPtr& pass) {
      Region region = pass->whole();
      for (int axis = 0; axis < 3 && output.region; ++axis) {
        region = region.with(axis, output.region->begin[axis], output.region->end[axis]);
      }
      return region;
    };
    if (!output.path.empty()) {
      const OutputPass image = outputPassOf(plan, output.type);
      addTarget(output.path, image.pass, image.description, output.region.value_or(image.description.whole()));
    }
    if (!output.labelsPath.empty()) {
      if (!plan.labels) throw usageError(output.labelsPath.string() + ": there are no labels to write.");
      addTarget(output.labelsPath, plan.labels, plan.labels->description, spatially(plan.labels));
    }
    if (!output.displacementPath.empty()) {
      const PassPtr field = plan.displacement();
      addTarget(output.displacementPath, field, field->description, spatially(field));
    }
  }

  /// Targets of one shape share their pages, so that the input under a page is read once for all.
  void write(const Job& job) {
    std::map<Region, std::vector<Target*>> byRegion;
    for (Target& target : targets_) byRegion[target.region].push_back(&target);
    double done = 0;
    for (const auto& [region, targets] : byRegion) {
      const double share = 1. / byRegion.size();
      writeTogether(region, targets, job.part(done, done + share));
      done += share;
    }
    const StageTimer timer(engine_.state(), &Timings::writing);
    for (Target& target : targets_) target.open.sink->finish(job.stop);
  }

  void commit(ExportReport& report) {
    for (Target& target : targets_) {
      target.open.sink->commit();
      report.warnings.insert(report.warnings.end(), target.open.warnings.begin(), target.open.warnings.end());
      const std::int64_t values = target.region.cells() * target.pass->description.channels;
      if (const auto warning = saturationWarning(target.saturated, values, target.open.encoding.type)) {
        report.warnings.push_back(target.path.string() + ": " + *warning);
      }
    }
  }

 private:
  void addTarget(const fs::path& path, PassPtr pass, const Description& description, const Region& wanted) {
    const Region region = intersection(wanted, description.whole());
    if (region.empty()) throw usageError(path.string() + ": the area to export lies outside the result.");
    targets_.emplace_back(path, std::move(pass), region, createSink(path, description.cropped(region), options_));
  }

  void writeTogether(const Region& region, const std::vector<Target*>& targets, const Job& job) {
    std::vector<PassPtr> passes;
    Lattice lattice;
    for (const Target* target : targets) {
      passes.push_back(target->pass);
      const Index block = target->open.sink->block();
      std::ranges::transform(lattice.step, block, lattice.step.begin(), std::ranges::max);
    }
    lattice.origin = region.begin;
    const std::vector<Region> pages = splitIntoPages(engine_.state(), passes, region, lattice);
    sweep(engine_, Purpose::sweep, pages.size(), job, [&](Evaluator& evaluator, std::size_t page) {
      for (Target* target : targets) writePage(evaluator, *target, pages[page], page);
    });
  }

  void writePage(Evaluator& evaluator, Target& target, const Region& region, std::size_t page) {
    const Tile tile = evaluator.onHost(*target.pass, region);
    Buffer values = tile.memory;
    if (const Encoding& wanted = target.open.encoding; tile.encoding != wanted) {
      const std::int64_t count = region.cells() * tile.channels;
      values = allocateOnHost(count * bytesOf(wanted.type));
      target.saturated += kernels::convertValues(tile.memory.get(), tile.encoding, values.get(), wanted, count);
    }
    Region inFile;
    std::ranges::transform(region.begin, target.region.begin, inFile.begin.begin(), std::minus{});
    std::ranges::transform(region.end, target.region.begin, inFile.end.begin(), std::minus{});
    target.turnstile.pass(page, evaluator.stop(), [&] {
      const StageTimer timer(engine_.state(), &Timings::writing);
      target.open.sink->write(inFile, values.get());
    });
  }

  Engine& engine_;
  WriteOptions options_;
  std::list<Target> targets_;
};

}  // namespace

ExportReport exportOutputs(Engine& engine, const Inputs& inputs, const std::vector<Output>& outputs,
                           const WriteOptions& options, const Job& job) {
  WriteOptions guarded = options;
  for (const Output& output : outputs) {
    // Mistakes show before any reduction reads the input.
    const Plan sketch = sketchPlan(inputs, output.recipe);
    if (!sketch.error.empty()) throw usageError(sketch.error);
    guarded.protect(filesRead(inputs, sketch.steps));
  }
  checkNames(outputs, guarded);

  ExportReport report;
  Exporter exporter(engine, guarded);
  for (const Output& output : outputs) {
    const Plan plan = makePlan(engine, inputs, output.recipe, job.part(0, 0), output.type);
    std::ranges::copy(warningsOf(plan, output.recipe), std::back_inserter(report.warnings));
    for (const StepOutcome& step : plan.steps) std::ranges::copy(step.findings, std::back_inserter(report.findings));
    report.records.push_back(plan.record);
    exporter.add(output, plan);
  }
  exporter.write(job);
  job.checkpoint();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].recordPath.empty()) writeTextFile(outputs[i].recordPath, toJson(report.records[i]), guarded);
  }
  exporter.commit(report);
  return report;
}

}  // namespace diptych

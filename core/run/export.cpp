#include "core/run/export.h"

#include <algorithm>
#include <list>
#include <map>
#include <set>

#include "core/data/contours.h"
#include "core/engine/paging/restaging.h"
#include "core/engine/paging/sweep.h"
#include "core/engine/passes/whole_raster.h"
#include "core/io/maps/vector_files.h"
#include "core/run/output_file.h"
#include "core/run/output_pass.h"
#include "core/steps/json.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

namespace fs = std::filesystem;

/// A file, and the pass that fills it.
struct Target {
  Target(PassPtr values, const fs::path& path, const Description& description, const Region& part,
         const WriteOptions& options)
      : pass(std::move(values)), file(path, description, part, options) {}

  PassPtr pass;
  detail::OutputFile file;
  Turnstile turnstile;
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
    if (plan.output.contours && detail::namesVectorFormat(output.path)) {
      const PassPtr& heights = plan.output.contours->heights;
      Description lines = heights->description;
      lines.contours = std::make_shared<detail::Contours>(plan.output.contours->levels);
      addTarget(output.path, heights, lines, spatially(heights));
      if (plan.output.kind == Kind::labels)
        warnings_.add({output.path, "holds the contours alone.", {"For the labels' polygons, leave contours out."}});
    } else if (!output.path.empty()) {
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
    std::vector<const Pass*> passes;
    for (Target& target : targets_) byRegion[target.file.region()].push_back(&target);
    for (const auto& [region, targets] : byRegion) {
      for (Target* target : targets) {
        target->pass = detail::withRestagedSources(engine_, target->pass, region, latticeOf(region, targets));
        passes.push_back(target->pass.get());
      }
    }
    const Job rest = detail::makeWholeRasters(engine_, passes, job);
    double done = 0;
    for (const auto& [region, targets] : byRegion) {
      const double share = 1. / byRegion.size();
      writeTogether(region, targets, rest.part(done, done + share));
      done += share;
    }
    const StageTimer timer(engine_.state(), &Timings::writing);
    for (Target& target : targets_) target.file.finish(job.stop);
  }

  void commit(ExportReport& report) {
    report.warnings.append(warnings_);
    for (Target& target : targets_) target.file.commit(report.warnings);
  }

 private:
  void addTarget(const fs::path& path, PassPtr pass, const Description& description, const Region& wanted) {
    if (wanted.contains(description.whole())) pass = detail::withStores(engine_, pass);
    targets_.emplace_back(std::move(pass), path, description, wanted, options_);
  }

  static Lattice latticeOf(const Region& region, const std::vector<Target*>& targets) {
    Lattice lattice{.origin = region.begin};
    for (const Target* target : targets)
      std::ranges::transform(lattice.step, target->file.block(), lattice.step.begin(), std::ranges::max);
    return lattice;
  }

  void writeTogether(const Region& region, const std::vector<Target*>& targets, const Job& job) {
    std::vector<PassPtr> passes(targets.size());
    std::ranges::transform(targets, passes.begin(), &Target::pass);
    const std::vector<Region> pages = splitIntoPages(engine_.state(), passes, region, latticeOf(region, targets));
    sweep(engine_, Purpose::sweep, pages.size(), job, [&](Evaluator& evaluator, std::size_t page) {
      for (Target* target : targets) writePage(evaluator, *target, pages[page], page);
    });
  }

  void writePage(Evaluator& evaluator, Target& target, const Region& region, std::size_t page) {
    const Tile tile = target.file.encoded(evaluator.onHost(*target.pass, region));
    target.turnstile.pass(page, evaluator.stop(), [&] {
      const StageTimer timer(engine_.state(), &Timings::writing);
      target.file.write(tile);
    });
  }

  Engine& engine_;
  WriteOptions options_;
  std::list<Target> targets_;
  Warnings warnings_;
};

}  // namespace

ExportReport exportOutputs(Engine& engine, const Inputs& inputs, const std::vector<Output>& outputs,
                           const WriteOptions& options, const Job& job) {
  WriteOptions guarded = options;
  for (const Output& output : outputs) {
    // Mistakes show before any reduction reads the input.
    const Plan sketch = sketchPlan(inputs, output.recipe);
    if (!sketch.error.empty()) throw Error(sketch.mistake, ErrorCode::usage);
    guarded.protect(filesRead(inputs, sketch.steps));
  }
  checkNames(outputs, guarded);

  ExportReport report;
  Exporter exporter(engine, guarded);
  for (const Output& output : outputs) {
    const Plan plan = makePlan(engine, inputs, output.recipe, job.part(0, 0), output.type);
    report.warnings.append(warningsOf(plan, output.recipe));
    for (const StepOutcome& step : plan.steps) {
      std::ranges::copy(step.findings, std::back_inserter(report.findings));
      std::ranges::copy(step.remarks, std::back_inserter(report.remarks));
    }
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

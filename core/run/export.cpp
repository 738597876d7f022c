#include "core/run/export.h"

#include <set>

#include "core/data/contours.h"
#include "core/io/maps/vector_files.h"
#include "core/run/exporter.h"
#include "core/run/output_pass.h"
#include "core/steps/json.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

namespace fs = std::filesystem;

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

void addFiles(detail::Exporter& exporter, const Output& output, const Plan& plan) {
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
    exporter.add(output.path, heights, lines, spatially(heights));
    if (plan.output.kind == Kind::labels)
      exporter.report.warnings.add(
          {output.path, "holds the contours alone.", {"For the labels' polygons, leave contours out."}});
  } else if (!output.path.empty()) {
    const OutputPass image = outputPassOf(plan, output.type);
    exporter.add(output.path, image.pass, image.description, output.region.value_or(image.description.whole()));
  }
  if (!output.labelsPath.empty()) {
    if (!plan.labels) throw usageError(output.labelsPath.string() + ": there are no labels to write.");
    exporter.add(output.labelsPath, plan.labels, plan.labels->description, spatially(plan.labels));
  }
  if (!output.displacementPath.empty()) {
    const PassPtr field = plan.displacement();
    exporter.add(output.displacementPath, field, field->description, spatially(field));
  }
}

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

  detail::Exporter exporter(engine, guarded);
  for (const Output& output : outputs) addFiles(exporter, output, exporter.plan(inputs, output, job));
  exporter.write(job);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].recordPath.empty())
      writeTextFile(outputs[i].recordPath, toJson(exporter.report.records[i]), guarded);
  }
  return exporter.commit();
}

}  // namespace diptych

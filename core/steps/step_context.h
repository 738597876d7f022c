#pragma once

#include <filesystem>
#include <optional>

#include "core/engine/paging/label_cells.h"
#include "core/engine/passes/chain.h"
#include "core/engine/passes/whole_raster.h"
#include "core/steps/arguments.h"
#include "core/steps/outcome.h"
#include "kernels/labels/blobs.h"

namespace diptych {

namespace detail {
class LayerTable;
struct Branch;
}  // namespace detail

/// What a step's `build` works with: it reads its `arguments` and its `input`, and adds work to the `chain`.
///
/// Whatever else a step's values depend on comes from here too, and is put into the key of all that the step adds
/// afterwards. So a cached result is never taken for another.
class StepContext {
 public:
  StepContext(Chain& work, const Arguments& values, const Random& random, StepOutcome& report);
  StepContext(detail::Branch& branch, const detail::LayerTable& layers, const Arguments& values, const Random& random,
              StepOutcome& report);

  Chain& chain;
  const Arguments& arguments;
  const Description input;
  StepOutcome& outcome;

  /// For a step that measures between two of its own operations: what follows gets other keys than what came before.
  void beginStage(const std::string& name);

  /// The step's own draws.
  Random random();

  /// As they have moved with the image so far. Null if there are none.
  PassPtr labels();
  std::vector<std::string> layerNames() const;
  /// A layer on the step's grid. These four throw a usage error for an unknown name, or if the two do not meet.
  PassPtr layer(const std::string& name, std::optional<Interpolation> interpolation = {});
  /// A layer on its own grid, for what should not depend on the part of it that the step meets.
  PassPtr wholeLayer(const std::string& name);
  /// True if a layer reaches every cell of the step's grid.
  bool covers(const std::string& name) const;
  /// Moves the values onto a layer's grid.
  void moveOnto(const std::string& name, detail::Smoothing smoothing);

  /// The file that a parameter names, which no output may then replace.
  std::filesystem::path file(const std::string& parameter);
  /// The values in such a file. Null unless the context `measures`.
  PassPtr raster(const std::string& parameter, Kind kind);

  /// False where nothing may be read or computed, as in an outline. What follows then gives placeholders.
  bool measures() const { return chain.engine() != nullptr; }
  std::vector<Statistics> statistics(const PassPtr& pass);
  double percentile(const PassPtr& pass, double percent);
  std::shared_ptr<const std::vector<kernels::Blob>> blobs(const PassPtr& labels, double background);
  std::shared_ptr<const detail::LabelCells> labelCells(const PassPtr& labels);
  /// Some values in host memory. Only if the context `measures`.
  Tile read(const PassPtr& pass, const Region& region);
  /// What `search` finds. It is remembered for as long as the step's input and all it has asked for stay the same.
  Finding remembered(const std::string& name, const std::function<Finding()>& search);

  /// For values that are about to be mixed: warns if they look like labels, though their kind is another.
  void warnOfMixedLabels(const PassPtr& values, const std::string& layerName = {});

  /// Continues from a pass that has its inputs, and gives it its key.
  void combine(Pass pass);
  /// Continues from work on all of some inputs at once.
  void addWholeRaster(const Description& output, std::vector<PassPtr> inputs, detail::WholeRasterWork work);

  void warn(std::string warning) { outcome.warnings.push_back(std::move(warning)); }
  /// Puts a value that was searched for into the record.
  void recordValue(const std::string& name, std::string text) { record_.front().values[name] = std::move(text); }
  /// Records the step as plainer ones that give the same values.
  void recordAs(std::vector<Step> steps);
  const std::vector<Step>& record() const { return record_; }

 private:
  PassPtr keyed(PassPtr pass);
  detail::Branch findLayer(const std::string& name) const;
  /// The grid of a layer in the step's world; or nothing, if it can have none.
  std::optional<Grid> placeOf(const std::string& name, Warnings& warnings) const;
  Affine cellsToLayer(const std::string& name, Warnings& warnings) const;
  void warnOnce(const Warnings& warnings);

  Random random_;
  std::vector<Step> record_;
  detail::Branch* branch_ = nullptr;
  const detail::LayerTable* layers_ = nullptr;
};

}  // namespace diptych

#pragma once

#include <optional>

#include "core/data/job.h"
#include "core/data/statistics.h"
#include "core/engine/passes/fused_pass.h"
#include "core/engine/passes/regridded.h"
#include "core/recipe/recipe.h"

namespace diptych {

class Engine;

/// The passes of a plan as its steps add to them. Geometric and pointwise steps are held back, and become one fused
/// pass when something else follows. Labels move with the image. Copies are independent.
class Chain {
 public:
  /// Without an engine nothing is read, and reductions give placeholders.
  Chain(PassPtr image, PassPtr labels, const Sampling& sampling, Engine* engine, Job job);

  const Description& description() const { return description_; }
  Engine* engine() const { return engine_; }
  const Job& job() const { return job_; }
  const Sampling& sampling() const { return sampling_; }
  Chain withoutEngine() const;
  /// A chain with the same settings that starts from other values, and has no labels.
  Chain startedFrom(PassPtr image) const;
  /// The type that the result will be written as, if one was asked for.
  std::optional<ValueType> outputType() const { return outputType_; }
  void setOutputType(std::optional<ValueType> type);

  void beginStep() { stepKey_ = {}; }
  /// For the planner and `StepContext`, which put in everything that they hand to a step.
  void dependOn(Key settings) {
    key_ = key_.with(settings);
    stepKey_ = stepKey_.with(settings);
  }

  /// A geometric step: the cells of `output` come from these positions in the current grid.
  void move(const Affine& outputToInput, const Grid& output);
  void bend(BendStage stage);
  /// Before a resize: keeps edges from darkening, and blurs the run's source by a sigma given in the current cells.
  void prepareResize(Vec3 sigmaCells);
  /// A geometric step that ends the run before it and begins none, so that it sees only the current grid's cells.
  void regrid(const Affine& outputToInput, const Grid& output, detail::Smoothing smoothing);
  /// What lies beyond the source for the current run of geometric steps, unless the recipe names a fill.
  void fillWith(double fill) { held_.fill = fill; }
  /// A pointwise step.
  void adjust(PointOpFor op, const Description& output);
  /// Any other step. The chain becomes the pass's first input, and gives it its key.
  void append(Pass pass);
  /// A step whose passes were built on `image()`, with keys from `key()`.
  void continueFrom(PassPtr pass);
  /// The same onto another grid, with the labels that lie on it. They may be null.
  void continueFrom(PassPtr pass, PassPtr labels);
  /// Gives the labels other values. What is held back stays held back, and moves the new ones.
  void changeLabels(const std::function<PassPtr(const PassPtr&)>& change);
  Key key() const { return key_; }

  /// The passes so far. What is held back stays held back.
  PassPtr image() const;
  PassPtr labels() const;
  PassPtr displacement() const;
  /// From the current cells to those of the chain's first image. Null once a step has made a grid of its own.
  const CellMap* mapToStart() const { return leftItsGrid_ ? nullptr : &wholeMap_; }
  /// The same values for a filter, described as having nodata if they may hold NaN.
  PassPtr withNanDeclared(const PassPtr& values) const;

  /// Of the values so far.
  std::vector<Statistics> statistics(bool skipsZeros = false) const;
  double percentile(double percent) const;

 private:
  void beginMoving();
  void settle();
  Vec3 blurSigma() const;
  std::vector<float> fillsFor(const PassPtr& source) const;
  PassPtr sampled(Key key, const PassPtr& source, Fusion fusion, const std::vector<float>& fills) const;
  PassPtr movedLabels(const PassPtr& labels, Key key) const;

  Sampling sampling_;
  std::optional<ValueType> outputType_;
  Engine* engine_;
  Job job_;
  Key key_;
  Key stepKey_;  ///< Of this step alone: labels depend on nothing else, so their blobs serve every sample.
  Description description_;
  PassPtr image_, labels_;

  struct HeldBack {
    Key key, mapKey;
    bool moves = false, resizes = false;
    CellMap map;
    Vec3 blurVariance;
    std::vector<PointOpFor> ops;
    std::optional<double> fill;
  };
  HeldBack held_;

  Grid inputGrid_;
  CellMap wholeMap_;
  bool leftItsGrid_ = false;
};

/// A value of the type to mark nodata with, for data that had none.
double spareNodata(ValueType type);

/// Another type, with the same nodata value if the type holds it.
Encoding retyped(Encoding encoding, ValueType type);

/// What data is written as by default: its own encoding, or float32 if that has a scale or offset.
Encoding withoutScale(const Encoding& encoding);

}  // namespace diptych

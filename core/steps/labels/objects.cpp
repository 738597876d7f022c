#include <algorithm>
#include <numeric>

#include "core/engine/passes/combining_pass.h"
#include "core/engine/passes/label_passes.h"
#include "core/steps/labels/labels.h"
#include "core/steps/named_labels.h"
#include "core/steps/neighbourhood.h"
#include "kernels/labels/strips.h"

// The steps that look at all of each object: components, distance and split.
namespace diptych {
namespace {

using kernels::detail::BlobFacts;
using kernels::detail::Label;

/// Of equal sizes, the earlier blob is kept.
std::vector<Label> chooseBlobs(const std::vector<BlobFacts>& blobs, double leastCells, double most, bool numbers) {
  std::vector<Label> kept, labels(blobs.size());
  for (Label blob = 0; blob < blobs.size(); ++blob) {
    if (blobs[blob].cells >= leastCells) kept.push_back(blob);
  }
  if (most < kept.size()) {
    std::ranges::stable_sort(kept, std::greater{}, [&](Label blob) { return blobs[blob].cells; });
    kept.resize(static_cast<std::size_t>(most));
    std::ranges::sort(kept);
  }
  for (Label i = 0; i < kept.size(); ++i) labels[kept[i]] = numbers ? i + 1 : blobs[kept[i]].highest;
  return labels;
}

Description numberedBlobsOf(Description labels) {
  labels.encoding.hasNodata &= labels.encoding.nodata != 0;
  return detail::labelsFor(std::move(labels), UINT32_MAX);
}

void buildComponents(StepContext& step) {
  const Arguments& given = step.arguments;
  const double leastCells = given.number("min-size"), most = given.has("keep") ? given.number("keep") : INFINITY;
  const bool numbers = given.flag("number");
  detail::ChooseLabels choose;
  if (leastCells > 1 || given.has("keep") || !numbers)
    choose = [=](const std::vector<BlobFacts>& blobs) { return chooseBlobs(blobs, leastCells, most, numbers); };
  detail::addForEachChannel(step, numbers ? numberedBlobsOf(step.input) : step.input,
                            [&](Key key, const PassPtr& labels, const Description& output) {
                              return detail::blobPass(step.chain, key, labels, output,
                                                      {.byCorners = given.is("connect", "corners")}, choose);
                            });
}

Description distancesOf(const Description& labels) {
  Description distances = detail::asIntensities(labels);
  distances.encoding = {};
  distances.quantity = "distance";
  distances.unit = labels.grid.lengthUnit();
  distances.display = {.colourMap = "viridis"};
  return distances;
}

void buildDistance(StepContext& step) {
  const Vec3 cell = detail::trustedCellLengths(step);
  const bool isSigned = step.arguments.flag("signed"), hasNodata = step.input.encoding.hasNodata;
  Description result = distancesOf(step.input);
  if (isSigned) result.display = {.colourMap = "diverging", .centredOnZero = true};
  if (hasNodata) result.encoding = {.hasNodata = true, .nodata = std::numeric_limits<float>::lowest()};
  detail::addForEachChannel(step, result, [&](Key key, const PassPtr& labels, const Description& output) -> PassPtr {
    Description plain = output;
    plain.encoding = {};
    PassPtr inside = detail::distancePass(step.chain, key.with("inside"), labels, plain, cell, false);
    if (!isSigned && !hasNodata) return inside;
    const PassPtr outside =
        isSigned ? detail::distancePass(step.chain, key.with("outside"), labels, plain, cell, true) : inside;
    Pass pass = detail::combiningPass(
        {labels, inside, outside}, output,
        [isSigned](Stream& stream, std::span<const kernels::View> views, const kernels::View& to) {
          forEachStrip(
              stream, to.box,
              kernels::detail::JoinDistances{kernels::detail::LabelView(views[0]), views[1], views[2], to, isSigned});
        });
    pass.key = key;
    return std::make_shared<Pass>(std::move(pass));
  });
}

void buildSplit(StepContext& step) {
  const Vec3 cell = detail::trustedCellLengths(step);
  detail::addForEachChannel(
      step, numberedBlobsOf(step.input), [&](Key key, const PassPtr& labels, const Description& output) {
        // These two do not depend on the step's distance, and so stay while that is dragged.
        const PassPtr blobs = detail::blobPass(step.chain, labels->key.with("blobs to split"), labels, output, {});
        const PassPtr distances = detail::distancePass(step.chain, labels->key.with("distances to split by"), labels,
                                                       distancesOf(output), cell, false);
        return detail::watershedPass(step.chain, key, blobs, distances, cell, step.arguments.number("distance"));
      });
}

}  // namespace

StepType componentsStep() {
  return {.name = "components",
          .title = "Components",
          .family = "labels",
          .help = "Counts objects: each connected blob gets its own label, in the order of its first cell",
          .kinds = {Kind::labels},
          .parameters = {choiceOf("connect", "What two cells of one blob share at least", {"faces", "corners"}),
                         {.name = "min-size",
                          .type = ParameterType::integer,
                          .help = "Smaller blobs are removed",
                          .unit = "cells",
                          .initial = "1",
                          .slider = {1, 10000},
                          .limits = {0, 1e15},
                          .logarithmic = true},
                         {.name = "keep",
                          .type = ParameterType::integer,
                          .help = "Keeps only so many, the largest; by default all",
                          .slider = {1, 20},
                          .limits = {1, 1e9}},
                         flagOf("number", "Numbers the blobs; otherwise those that are left keep their class", true)},
          .build = buildComponents};
}

StepType splitStep() {
  return {.name = "split",
          .title = "Split",
          .family = "labels",
          .help = "Parts touching objects by a watershed of their distance map, and numbers the parts",
          .kinds = {Kind::labels},
          .parameters = {{.name = "distance",
                          .help = "How far apart the middles of two parts are at least; by default ten cells",
                          .limits = {0, Parameter::unlimited},
                          .adapt = detail::cellsOfLength(10, 50)}},
          .build = buildSplit};
}

StepType distanceStep() {
  return {.name = "distance",
          .title = "Distance",
          .family = "labels",
          .help = "The exact distance from each labelled cell to the nearest cell of the background",
          .kinds = {Kind::labels},
          .parameters = {flagOf("signed", "Gives the background minus its distance to the nearest labelled cell")},
          .build = buildDistance};
}

}  // namespace diptych

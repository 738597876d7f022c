#include "core/steps/step_context.h"

#include <algorithm>

#include "core/data/description_key.h"
#include "core/engine/paging/evaluator.h"
#include "core/engine/paging/reductions.h"
#include "core/engine/passes/alignment.h"
#include "core/engine/passes/reprojection.h"
#include "core/io/maps/crs_transform.h"
#include "core/io/open.h"
#include "core/io/storage/file_key.h"
#include "core/steps/layers/label_likeness.h"
#include "core/steps/layers/layer_table.h"

namespace diptych {

StepContext::StepContext(Chain& work, const Arguments& values, const Random& random, StepOutcome& report)
    : chain(work),
      arguments(values),
      input(work.description()),
      outcome(report),
      random_(random.named("step")),
      record_{values.step()} {
  outcome.drawn = arguments.drawn();
  for (const auto& [name, text] : outcome.drawn) recordValue(name, text);
  record_.front().values.erase("p");
}

StepContext::StepContext(detail::Branch& branch, const detail::LayerTable& layers, const Arguments& values,
                         const Random& random, StepOutcome& report)
    : StepContext(branch.chain, values, random, report) {
  branch_ = &branch;
  layers_ = &layers;
}

void StepContext::beginStage(const std::string& name) { chain.dependOn(Key{}.with(name)); }

Random StepContext::random() {
  chain.dependOn(random_.key());
  return random_;
}

PassPtr StepContext::keyed(PassPtr pass) {
  if (pass) chain.dependOn(pass->key);
  return pass;
}

PassPtr StepContext::labels() { return keyed(chain.labels()); }

std::vector<std::string> StepContext::layerNames() const {
  return layers_ ? layers_->names() : std::vector<std::string>{};
}

detail::Branch StepContext::findLayer(const std::string& name) const {
  return layers_ ? layers_->find(name, *branch_) : detail::LayerTable().find(name, {chain});
}

std::optional<Grid> StepContext::placeOf(const std::string& name, Warnings& warnings) const {
  const detail::Branch layer = findLayer(name);
  const Grid& grid = layer.chain.description().grid;
  const detail::Placing own = branch_ ? branch_->placing : detail::Placing{};
  warnings.append(layer.placing.warnings);
  const bool arePlaced = isPlaced(layer.placing, grid) && isPlaced(own, input.grid);
  if (arePlaced || (layer.placing.origin == own.origin && grid.space == input.grid.space)) return grid;
  if (!isPlaced(layer.placing, grid)) return laidOn(input, name, layer.placing, grid, warnings);

  // The step's own values have no place, and are laid on the layer.
  const std::optional<Grid> onLayer = laidOn(layer.chain.description(), inputLayer, own, input.grid, warnings);
  if (!onLayer) return std::nullopt;
  return Grid{grid.size, input.grid.indexToWorld * onLayer->indexToWorld.inverse() * grid.indexToWorld,
              input.grid.space, input.grid.crs};
}

Affine StepContext::cellsToLayer(const std::string& name, Warnings& warnings) const {
  const std::optional<Grid> grid = placeOf(name, warnings);
  if (!grid) throw detail::otherSize(name, findLayer(name).chain.description().grid, input.grid);
  return detail::cellsToLayer(name, *grid, input.grid, warnings);
}

void StepContext::warnOnce(const Warnings& warnings) {
  for (const Message& warning : warnings.messages()) {
    const std::string text = warning.text();
    if (std::ranges::count(outcome.warnings, text) == 0 && !(layers_ && layers_->warned.contains(text))) {
      outcome.warnings.add(warning);
    }
  }
}

PassPtr StepContext::wholeLayer(const std::string& name) {
  const Chain layer = findLayer(name).chain;
  return keyed((measures() ? layer : layer.withoutEngine()).image());
}

PassPtr StepContext::layer(const std::string& name, std::optional<Interpolation> interpolation) {
  const PassPtr whole = wholeLayer(name);
  Warnings warnings;
  const Interpolation chosen = interpolation.value_or(chain.sampling().interpolation);
  if (detail::needsProjecting(*whole, input.grid)) {
    const PassPtr projected = detail::alignedThroughCrs(name, whole, input, chosen, warnings);
    warnOnce(warnings);
    if (chosen != Interpolation::nearest) warnOfMixedLabels(whole, name);
    return keyed(projected);
  }
  const Affine toLayer = cellsToLayer(name, warnings);
  const PassPtr onGrid = detail::aligned(name, whole, input, toLayer, chosen, warnings);
  warnOnce(warnings);
  if (chosen != Interpolation::nearest && !detail::copiesCells(toLayer, input.grid)) warnOfMixedLabels(whole, name);
  return keyed(onGrid);
}

bool StepContext::covers(const std::string& name) const {
  const PassPtr layer = findLayer(name).chain.withoutEngine().image();
  if (detail::needsProjecting(*layer, input.grid)) return detail::isPolygons(*layer);
  Warnings ignored;
  return !detail::leavesSource(cellsToLayer(name, ignored), findLayer(name).chain.description().grid, input.grid);
}

void StepContext::moveOnto(const std::string& name, detail::Smoothing smoothing) {
  const detail::Branch layer = findLayer(name);
  const Grid& own = layer.chain.description().grid;
  if (detail::isPolygons(*layer.chain.withoutEngine().image())) {
    throw usageError("the layer '" + name + "' is polygons, which have no cells to take.",
                     {"To cut out their box, use crop-foreground with=" + name + "."});
  }
  if (own.space == Space::ground && detail::needsReprojecting(own.crs, input.grid.crs)) {
    detail::requireMeeting(name, *layer.chain.withoutEngine().image(), input.grid);
    warnOfMixedLabels(chain.image());
    return detail::reproject(chain, own);
  }
  Warnings warnings;
  const std::optional<Grid> grid = placeOf(name, warnings);
  if (!grid) throw detail::otherSize(name, own, input.grid);
  const Affine toInput = detail::cellsFromLayer(name, *grid, input.grid, warnings);
  warnOnce(warnings);
  if (!detail::copiesCells(toInput, *grid)) warnOfMixedLabels(chain.image());

  // A layer with no place takes none away.
  const bool isPlaced = detail::isPlaced(layer.placing, own);
  Grid output = isPlaced ? own : *grid;
  if (output.crs.wkt.empty()) output.crs = input.grid.crs;
  if (isPlaced && branch_ != nullptr) branch_->placing = layer.placing;
  chain.dependOn(detail::keyOf(toInput).with(detail::keyOf(output)));
  chain.regrid(toInput, output, smoothing);
}

void StepContext::warnOfMixedLabels(const PassPtr& values, const std::string& layerName) {
  if (!measures() || chain.sampling().interpolation == Interpolation::nearest || !detail::mayBeLabels(*values)) return;
  const auto look = [&] {
    Evaluator evaluator(*chain.engine(), Purpose::reduction, chain.job().stop);
    return detail::looksLikeLabels(values->description,
                                   [&](const Region& part) { return evaluator.onHost(*values, part); });
  };
  if (!*chain.engine()->state().memo.obtain(values->key.with("looks like labels"), look)) return;
  const bool isInput = layerName.empty() || layerName == inputLayer;
  Warnings warnings;
  warnings.add({.cause = (isInput ? "its input" : "the layer '" + layerName + "'") +
                         " looks like labels, and mixing those invents new ones.",
                .remedy = {"If so, say that with --kind " + (isInput ? "" : layerName + "=") + "labels.",
                           Remedy::Setting::kind}});
  warnOnce(warnings);
}

std::filesystem::path StepContext::file(const std::string& parameter) {
  const std::filesystem::path& path = outcome.files.emplace_back(arguments.text(parameter));
  chain.dependOn(detail::keyOfFile(path));
  return path;
}

PassPtr StepContext::raster(const std::string& parameter, Kind kind) {
  const std::filesystem::path path = file(parameter);
  if (!measures()) return nullptr;
  // It is opened once for as long as it stays the same, so that its values stay cached. Its header says which other
  // files it has.
  const auto opened = [&](Key key) {
    return chain.engine()->state().memo.obtain(key, [&] { return openDataset(path, {.kind = kind}); });
  };
  Key key = detail::keyOfFile(path).with("raster", kind);
  const std::shared_ptr<const Dataset> header = opened(key);
  for (const std::filesystem::path& part : header->files) {
    if (part != path) key = key.with(detail::keyOfFile(outcome.files.emplace_back(part)));
  }
  return keyed(sourcePass(*opened(key)));
}

std::vector<Statistics> StepContext::statistics(const PassPtr& pass) {
  return chain.startedFrom(keyed(pass)).statistics();
}

double StepContext::percentile(const PassPtr& pass, double percent) {
  return chain.startedFrom(keyed(pass)).percentile(percent);
}

std::shared_ptr<const std::vector<kernels::Blob>> StepContext::blobs(const PassPtr& labels, double background) {
  keyed(labels);
  if (!measures()) return std::make_shared<std::vector<kernels::Blob>>();
  return blobsOf(*chain.engine(), labels, background, chain.job());
}

std::shared_ptr<const detail::LabelCells> StepContext::labelCells(const PassPtr& labels) {
  keyed(labels);
  return measures() ? detail::labelCellsOf(*chain.engine(), labels, chain.job())
                    : std::make_shared<detail::LabelCells>();
}

Tile StepContext::read(const PassPtr& pass, const Region& region) {
  chain.job().checkpoint();
  return Evaluator(*chain.engine(), Purpose::reduction, chain.job().stop).onHost(*keyed(pass), region);
}

Finding StepContext::remembered(const std::string& name, const std::function<Finding()>& search) {
  if (!measures()) return {};
  // What the search reads follows from what is keyed already, and must leave the same key when it is skipped.
  const Chain before = chain;
  Finding found = *chain.engine()->state().memo.obtain(chain.key().with("remembered", name), search);
  chain = before;
  return found;
}

void StepContext::combine(Pass pass) {
  for (const PassPtr& one : pass.inputs) keyed(one);
  pass.key = chain.key().with("combined");
  pass.makesNan = true;
  chain.continueFrom(std::make_shared<Pass>(std::move(pass)));
}

void StepContext::addWholeRaster(const Description& output, std::vector<PassPtr> inputs, detail::WholeRasterWork work) {
  for (const PassPtr& one : inputs) keyed(one);
  chain.continueFrom(detail::wholeRasterPass(chain.engine(), chain.key().with("whole raster"), output,
                                             std::move(inputs), std::move(work)));
}

void StepContext::recordAs(std::vector<Step> steps) {
  outcome.drawn.clear();
  record_ = std::move(steps);
}

}  // namespace diptych

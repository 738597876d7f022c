#include "core/steps/step_context.h"

#include <algorithm>

#include "core/data/description_key.h"
#include "core/engine/paging/evaluator.h"
#include "core/engine/paging/reductions.h"
#include "core/engine/passes/alignment.h"
#include "core/io/open.h"
#include "core/io/storage/file_key.h"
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

bool StepContext::sharesWorld(const detail::Branch& layer) const {
  const Grid& grid = layer.chain.description().grid;
  if (detail::hasPlace(grid) && detail::hasPlace(input.grid)) return true;
  return grid.space == input.grid.space && (branch_ == nullptr || layer.picture == branch_->picture);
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

PassPtr StepContext::layer(const std::string& name) {
  const PassPtr whole = wholeLayer(name);
  Warnings warnings;
  const Affine toLayer =
      detail::cellsToLayer(name, whole->description.grid, input.grid, sharesWorld(findLayer(name)), warnings);
  const PassPtr onGrid = detail::aligned(name, whole, input, toLayer, chain.sampling().interpolation, warnings);
  warnOnce(warnings);
  return keyed(onGrid);
}

bool StepContext::covers(const std::string& name) const {
  const detail::Branch layer = findLayer(name);
  const Grid& grid = layer.chain.description().grid;
  Warnings ignored;
  return !detail::leavesSource(detail::cellsToLayer(name, grid, input.grid, sharesWorld(layer), ignored), grid,
                               input.grid);
}

void StepContext::moveOnto(const std::string& name, detail::Smoothing smoothing) {
  const detail::Branch layer = findLayer(name);
  const bool shared = sharesWorld(layer);
  const Grid& grid = layer.chain.description().grid;
  Warnings warnings;
  const Affine toInput = detail::cellsFromLayer(name, grid, input.grid, shared, warnings);
  warnOnce(warnings);
  // A layer with less of a place than the values have takes none of theirs away.
  Grid output = shared || detail::hasPlace(grid) ? grid : input.grid;
  if (output.crs.wkt.empty()) output.crs = input.grid.crs;
  chain.dependOn(detail::keyOf(toInput).with(detail::keyOf(output)));
  chain.regrid(toInput, output, smoothing);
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

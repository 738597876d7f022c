#include "core/engine/paging/group.h"

#include <utility>

#include "kernels/filter/triangle.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// Each tile starts at a multiple of a wide load.
std::size_t roomFor(const Pass& pass, const Region& region) {
  return divideUp(region.cells() * pass.cellBytes(), 256) * 256;
}

}  // namespace

Group::Group(Engine& engine, std::stop_token stop)
    : evaluator_(engine, Purpose::sweep, std::move(stop)),
      cache_(engine.state().deviceCache()),
      pageBytes_(engine.state().budget.pageBytes) {}

Group::~Group() {
  try {
    evaluator_.stream().wait();
  } catch (const Error&) {
    return;  // A failed device fails the next call too.
  }
}

bool Group::add(const PassPtr& pass) {
  Line line{.result = pass};
  Stage stage{pass.get(), pass->whole()};
  double bytes = 0;
  // Planning may have left results behind, where it took statistics. For small ones the search costs more.
  constexpr std::int64_t leastCellsToLookFor = 1 << 18;
  const auto isCached = [&] {
    return stage.region.cells() >= leastCellsToLookFor && cache_.holdsExactly(stage.pass->key, stage.region);
  };
  while (!stage.pass->source && !isCached()) {
    if (stage.pass->inputs.size() != 1 || stage.pass->framesPerFetch > 0) return false;
    const Region needed = stage.pass->neededOf(0, stage.region);
    bytes += roomFor(*stage.pass, stage.region) + stage.pass->scratchBytesPerInputCell * needed.cells();
    line.stages.push_back(stage);
    stage = {stage.pass->inputs.front().get(), needed};
  }
  if (bytes + roomFor(*stage.pass, stage.region) > pageBytes_) return false;
  line.source = evaluator_.onDevice(*stage.pass, stage.region);
  lines_.push_back(std::move(line));
  return true;
}

void Group::makeRoom() {
  std::size_t bytes = 0;
  for (const Line& line : launched_) {
    for (const auto& [pass, region] : line.stages) bytes += roomFor(*pass, region);
  }
  if (bytes <= arenaBytes_) return;
  arena_ = nullptr;
  arenaBytes_ = 0;
  arena_ = evaluator_.stream().allocate(bytes + bytes / 4);
  arenaBytes_ = bytes + bytes / 4;
}

Tiles Group::launch() {
  launched_ = std::exchange(lines_, {});
  makeRoom();
  Stream& stream = evaluator_.stream();
  std::byte* next = arena_.get();
  Tiles tiles;
  tiles.reserve(launched_.size());
  for (const Line& line : launched_) tiles.push_back(line.source);

  kernels::detail::JointTriangles triangles(stream);
  std::vector<kernels::WarpTask> tasks;
  for (bool busy = true; std::exchange(busy, false);) {
    tasks.clear();
    for (std::size_t i = 0; i < launched_.size(); ++i) {
      std::vector<Stage>& stages = launched_[i].stages;
      if (stages.empty()) continue;
      const auto [pass, region] = stages.back();
      stages.pop_back();
      const Tiles inputs{
          std::exchange(tiles[i], {Buffer(arena_, next), region, region, pass->description.channels, pass->encoding})};
      next += roomFor(*pass, region);
      pass->run ? pass->run(stream, inputs, tiles[i]) : pass->addTasks(inputs, tiles[i], tasks);
      busy = true;
    }
    triangles.launch();
    if (!tasks.empty()) kernels::warp(stream, tasks);
  }
  return tiles;
}

}  // namespace diptych::detail

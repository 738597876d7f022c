#include "core/engine/paging/slab_work.h"

#include <algorithm>
#include <cmath>

#include "core/engine/paging/finish.h"
#include "core/engine/paging/sweep.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// Kernels number a slab's cells with an int.
constexpr double mostSlabCells = 1 << 30;

}  // namespace

std::vector<Region> slabsAlong(const Region& image, int axis, std::int64_t cells) {
  Index shape{1, 1, 1, 1, 1};
  shape[axis] = image.size(axis);
  for (int other = 0; other < 3; ++other) {
    if (other == axis) continue;
    shape[other] = std::clamp<std::int64_t>(cells / Region{.end = shape}.cells(), 1, image.size(other));
    if (shape[other] < image.size(other)) break;
  }
  std::vector<Region> slabs{image};
  for (int cut = 2; cut >= 0; --cut) {
    std::vector<Region> finer;
    for (const Region& slab : slabs) {
      for (std::int64_t at = image.begin[cut]; at < image.end[cut]; at += shape[cut])
        finer.push_back(slab.with(cut, at, std::min(at + shape[cut], image.end[cut])));
    }
    slabs = std::move(finer);
  }
  return slabs;
}

SlabWork::SlabWork(const RasterRoom& room, std::vector<PassPtr> inputs, const Encoding& result, const Region& whole,
                   std::int64_t slabCells, Job part)
    : image(whole),
      job(std::move(part)),
      room_(room),
      inputs_(std::move(inputs)),
      encoding_(result),
      slabCells_(slabCells),
      evaluator_(room.engine, Purpose::reduction, job.stop) {}

Tile SlabWork::allocate(const Region& region, const Encoding& encoding) {
  Tile tile{evaluator_.stream().allocate(region.cells() * bytesOf(encoding.type)), region, region, 1, encoding};
  evaluator_.stream().wait();
  return tile;
}

Tile SlabWork::input(const Region& region, std::size_t which) {
  job.checkpoint();
  const PassPtr& pass = inputs_[which];
  const std::vector<Region> pages = splitIntoPages(room_.engine.state(), {pass}, region);
  if (pages.size() == 1 || pass->source) return evaluator_.onDevice(*pass, region);
  Tile all = allocate(region, pass->encoding);
  sweep(room_.engine, Purpose::reduction, pages.size(), {.stop = job.stop, .giveWay = job.giveWay},
        [&](Evaluator& lane, std::size_t page) {
          lane.visit(*pass, pages[page], {},
                     [&](const Tile& tile) { finish(lane.stream(), [&] { copyCommon(lane.stream(), tile, all); }); });
        });
  return all;
}

Tile SlabWork::roomFor(const Region& region) {
  if (room_.onGpu.memory) return room_.onGpu.within(region);
  if (evaluator_.stream().isGpu() || room_.store.spills()) return allocate(region, encoding_);
  return {Buffer(Buffer(), const_cast<std::byte*>(room_.store.resident({}))), inputs_.front()->whole(), region, 1,
          encoding_};
}

void SlabWork::keep(const Tile& result) {
  const bool isInPlace = room_.onGpu.memory || result.memory.get() == room_.store.resident({});
  if (!isInPlace) room_.store.write(onHost(result));
}

Tile SlabWork::kept(const Region& region) {
  job.checkpoint();
  Stream& stream = evaluator_.stream();
  Tile stored = room_.onGpu.memory ? room_.onGpu : room_.store.load(region);
  if (!stream.isGpu()) return stored;
  Tile copy = allocate(region, encoding_);
  finish(stream, [&] { copyCommon(stream, stored, copy); });
  return copy;
}

void SlabWork::compute(const std::function<void(Stream&)>& kernels) {
  const StageTimer timer(room_.engine.state(), &Timings::computing);
  finish(evaluator_.stream(), [&] { kernels(evaluator_.stream()); });
}

PassPtr slabWorkPass(Engine* engine, Key key, const Description& output, const PassPtr& input,
                     double scratchBytesPerCell, std::function<void(SlabWork&)> work) {
  return slabWorkPass(engine, key, output, {input}, {scratchBytesPerCell, INFINITY}, std::move(work));
}

PassPtr slabWorkPass(Engine* engine, Key key, const Description& output, std::vector<PassPtr> inputs, SlabCosts costs,
                     std::function<void(SlabWork&)> work) {
  double bytesPerCell = costs.scratchBytesPerCell + output.cellBytes();
  for (const PassPtr& input : inputs) bytesPerCell += input->cellBytes();
  const auto onEachImage = [bytesPerCell, encoding = output.encoding, work = std::move(work)](const RasterRoom& room) {
    EngineState& state = room.engine.state();
    std::vector<PassPtr> values;
    std::vector<const Pass*> awaited;
    awaited.reserve(room.inputs.size());
    for (const PassPtr& input : room.inputs)
      awaited.push_back(values.emplace_back(withStores(room.engine, input)).get());
    const Job rest = makeWholeRasters(room.engine, awaited, room.job);
    const double asked = state.options.pageCells > 0 ? state.options.pageCells : mostSlabCells;
    auto cells = static_cast<std::int64_t>(std::min(state.budget.lanes * state.budget.pageBytes / bytesPerCell, asked));
    const Region whole = values.front()->whole();
    const double share = 1. / (whole.size(wavelengthAxis) * whole.size(frameAxis));
    double done = 0;
    forEachImage(whole, [&](std::int64_t wavelength, std::int64_t frame) {
      const Region image = whole.with(wavelengthAxis, wavelength, wavelength + 1).with(frameAxis, frame, frame + 1);
      for (;; cells = std::min(cells, image.cells()) / 2) {
        try {
          SlabWork slabs(room, values, encoding, image, cells, rest.part(done, done + share));
          work(slabs);
          break;
        } catch (const Error& error) {
          if (error.code() != ErrorCode::outOfMemory || cells <= image.size(xAxis)) throw;
          state.deviceCache().clear();
        }
      }
      rest.report(done += share);
    });
  };
  return deviceRasterPass(engine, key, output, std::move(inputs), costs.effortPerCell, onEachImage);
}

}  // namespace diptych::detail

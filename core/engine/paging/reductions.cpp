#include "core/engine/paging/reductions.h"

#include <algorithm>
#include <climits>
#include <numeric>

#include "core/engine/paging/exact_statistics.h"
#include "core/engine/paging/known_reductions.h"
#include "core/engine/paging/sweep.h"
#include "core/engine/passes/mix_pass.h"
#include "core/engine/passes/surveys.h"
#include "core/engine/passes/whole_raster.h"
#include "kernels/reduce/reduce.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

using kernels::Moments;
using Counts = std::vector<std::uint64_t>;
constexpr double undefined = kernels::notANumber;

/// Calls `use` for views that cover a pass, from several threads.
using UseView = std::function<void(Stream&, const kernels::View&, std::int64_t wavelength, std::int64_t frame)>;
void visitAll(Engine& engine, const PassPtr& values, const Lattice& lattice, const Job& job, const UseView& use) {
  const PassPtr pass = detail::withStores(engine, values);
  const Job rest = detail::makeWholeRasters(engine, {pass.get()}, job);
  const std::vector<Region> pages = splitIntoPages(engine.state(), {pass}, pass->whole(), lattice);
  sweep(engine, Purpose::reduction, pages.size(), rest, [&](Evaluator& evaluator, std::size_t page) {
    evaluator.visit(*pass, pages[page], lattice, [&](const Tile& tile) {
      const StageTimer timer(engine.state(), &Timings::computing);
      forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
        use(evaluator.stream(), tile.view(wavelength, frame), wavelength, frame);
      });
    });
  });
}

std::vector<Statistics> reduceMoments(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job) {
  const Lattice lattice{{kernels::momentBlock[0], kernels::momentBlock[1], kernels::momentBlock[2], 1, 1}, true};
  const auto blocksOf = [&](Region cells) {
    for (int axis = 0; axis < axisCount; ++axis) {
      cells = cells.with(axis, cells.begin[axis] / lattice.step[axis], divideUp(cells.end[axis], lattice.step[axis]));
    }
    return cells;
  };
  const Region allBlocks = blocksOf(pass->whole());
  const std::size_t channels = pass->description.channels;
  std::vector<Moments> blocks(allBlocks.cells() * channels);
  visitAll(engine, pass, lattice, job,
           [&](Stream& stream, const kernels::View& view, std::int64_t wavelength, std::int64_t frame) {
             const auto& [begin, end] = view.box;
             const Region part = blocksOf({{begin[0], begin[1], begin[2], wavelength, frame},
                                           {end[0], end[1], end[2], wavelength + 1, frame + 1}});
             const std::vector<Moments> some = kernels::blockMoments(stream, view, skipsZeros);
             copyCells(part, channels * sizeof(Moments), reinterpret_cast<const std::byte*>(some.data()), part,
                       reinterpret_cast<std::byte*>(blocks.data()), allBlocks);
           });

  std::vector<Moments> totals(channels);
  for (std::size_t i = 0; i < blocks.size(); ++i) totals[i % channels].add(blocks[i]);
  std::vector<Statistics> statistics(channels);
  std::ranges::transform(totals, statistics.begin(), detail::toStatistics);
  return statistics;
}

std::shared_ptr<const Counts> digitsOf(Engine& engine, const PassPtr& pass, int highDigit, const Job& job) {
  return engine.state().memo.obtain(pass->key.with("digits", highDigit), [&] {
    Counts total(kernels::digitCount);
    std::mutex mutex;
    visitAll(engine, pass, {}, job, [&](Stream& stream, const kernels::View& view, std::int64_t, std::int64_t) {
      const Counts counts = kernels::countDigits(stream, view, pass->description.colourChannels(), highDigit);
      const std::scoped_lock lock(mutex);
      std::ranges::transform(total, counts, total.begin(), std::plus{});
    });
    return total;
  });
}

/// The digit in which `rank` falls; it becomes the rank within that digit.
int digitAt(const Counts& counts, std::uint64_t& rank) {
  int digit = 0;
  for (; digit + 1 < kernels::digitCount && rank >= counts[digit]; ++digit) rank -= counts[digit];
  return digit;
}

std::vector<Statistics> findStatistics(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job) {
  return *engine.state().memo.obtain(pass->key.with("statistics", skipsZeros), [&] {
    const std::vector<Statistics> quick = reduceMoments(engine, pass, skipsZeros, job);
    const bool wide = detail::holdsWideValues(*pass);
    const auto isRough = [&](const Statistics& channel) {
      constexpr double wholeInFloats = 1 << 24, faintSpread = 1e-3;
      const bool rounded =
          wide && (!isInteger(pass->encoding.type) || std::max(-channel.minimum, channel.maximum) >= wholeInFloats);
      return rounded || (channel.maximum > channel.minimum && channel.deviation < faintSpread * std::abs(channel.mean));
    };
    return std::ranges::any_of(quick, isRough) ? detail::exactStatistics(engine, pass, skipsZeros, job) : quick;
  });
}

double findPercentile(Engine& engine, const PassPtr& pass, double percent, const Job& job) {
  const auto highDigits = digitsOf(engine, pass, kernels::anyHighDigit, job);
  const std::uint64_t count = std::accumulate(highDigits->begin(), highDigits->end(), std::uint64_t{0});
  if (count == 0) return undefined;
  const auto valueAt = [&](std::uint64_t rank) -> double {
    const int high = digitAt(*highDigits, rank);
    return kernels::fromOrderedBits(static_cast<std::uint32_t>(high) << 16 |
                                    digitAt(*digitsOf(engine, pass, high, job), rank));
  };
  const double position = percent / 100 * (count - 1);
  return std::lerp(valueAt(std::floor(position)), valueAt(std::ceil(position)), position - std::floor(position));
}

}  // namespace

std::vector<Statistics> statisticsOf(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job) {
  constexpr std::size_t fields = 5;
  const std::vector<double> numbers = detail::knownOrFound(pass->key.with("statistics", skipsZeros), [&] {
    std::vector<double> flat;
    for (const auto& [count, low, high, mean, deviation] : findStatistics(engine, pass, skipsZeros, job))
      flat.insert(flat.end(), {static_cast<double>(count), low, high, mean, deviation});
    return flat;
  });
  std::vector<Statistics> channels;
  for (std::size_t i = 0; i + fields <= numbers.size(); i += fields)
    channels.push_back({std::llround(numbers[i]), numbers[i + 1], numbers[i + 2], numbers[i + 3], numbers[i + 4]});
  return channels;
}

double percentileOf(Engine& engine, const PassPtr& pass, double percent, const Job& job) {
  const auto find = [&] { return std::vector{findPercentile(engine, pass, percent, job)}; };
  return detail::knownOrFound(pass->key.with("percentile", percent), find).at(0);
}

std::shared_ptr<const std::vector<kernels::Blob>> blobsOf(Engine& engine, const PassPtr& labels, double background,
                                                          const Job& job) {
  const Region first = labels->whole().with(wavelengthAxis, 0, 1).with(frameAxis, 0, 1);
  if (first.cells() >= std::numeric_limits<int>::max()) {
    throw usageError("objects can be found among fewer than 2^31 cells; crop or resample first.");
  }
  return engine.state().memo.obtain(labels->key.with("blobs", background), [&] {
    Evaluator evaluator(engine, Purpose::reduction, job.stop);
    const Tile tile = evaluator.onDevice(*labels, first);
    const StageTimer timer(engine.state(), &Timings::computing);
    return kernels::findBlobs(evaluator.stream(), tile.firstView(), background);
  });
}

std::vector<std::int64_t> detail::valueCountsOf(const Chain& chain, const PassPtr& values,
                                                const kernels::detail::Bins& bins) {
  std::vector<std::int64_t> total(bins.count);
  if (chain.engine() == nullptr) return total;
  return *chain.engine()->state().memo.obtain(values->key.with("value counts", bins.low, bins.high, bins.count), [&] {
    std::mutex mutex;
    visitAll(*chain.engine(), values, {}, chain.job(),
             [&](Stream& stream, const kernels::View& view, std::int64_t, std::int64_t) {
               const auto counts = countValues(stream, view, values->description.colourChannels(), bins);
               const std::scoped_lock lock(mutex);
               std::ranges::transform(total, counts, total.begin(), std::plus{});
             });
    return total;
  });
}

kernels::Box detail::foregroundOf(const Chain& chain, const PassPtr& values, const std::vector<float>& lows,
                                  bool eitherSide) {
  if (chain.engine() == nullptr) return boxOf(values->whole());
  return *chain.engine()->state().memo.obtain(values->key.with("foreground", lows, eitherSide), [&] {
    kernels::Box all{{INT_MAX, INT_MAX, INT_MAX}, {0, 0, 0}};
    std::mutex mutex;
    visitAll(*chain.engine(), values, {}, chain.job(),
             [&](Stream& stream, const kernels::View& view, std::int64_t, std::int64_t) {
               const kernels::Box part = kernels::detail::boundForeground(stream, view, lows, eitherSide);
               const std::scoped_lock lock(mutex);
               for (int axis = 0; axis < 3; ++axis) {
                 all.begin[axis] = std::min(all.begin[axis], part.begin[axis]);
                 all.end[axis] = std::max(all.end[axis], part.end[axis]);
               }
             });
    return all;
  });
}

}  // namespace diptych

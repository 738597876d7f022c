#include "core/engine/paging/exact_statistics.h"

#include <algorithm>
#include <cmath>

#include "core/engine/paging/evaluator.h"
#include "core/engine/paging/slabs.h"
#include "kernels/reduce/wide.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::detail {
namespace {

using kernels::detail::RowMoments;

PassPtr rowMoments(const PassPtr& values, bool skipsZeros) {
  Pass pass{.description = values->description, .encoding = {.type = ValueType::float64}};
  pass.description.encoding = pass.encoding;
  pass.description.channels *= RowMoments::fields;
  pass.description.grid.size[0] = divideUp(pass.description.grid.size[0], RowMoments::stretch);
  pass.needs = [](std::size_t, const Region& region) {
    return region.with(xAxis, region.begin[xAxis] * RowMoments::stretch, region.end[xAxis] * RowMoments::stretch);
  };
  pass.run = eachImage([skipsZeros](Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::forEachCell(stream, to.box, RowMoments{from, to, skipsZeros});
  });
  return withInput(values, values->key.with("row moments", skipsZeros), std::move(pass));
}

/// Chan's formula for the squared deviations of two sets together.
struct Total {
  double count = 0, mean = 0, squares = 0, low = NAN, high = NAN;

  void add(const double* part) {
    if (part[0] == 0) return;
    const double apart = part[1] - mean, share = part[0] / (count + part[0]);
    squares += part[2] + apart * apart * count * share;
    mean += apart * share;
    count += part[0];
    low = std::fmin(low, part[3]);
    high = std::fmax(high, part[4]);
  }
};

}  // namespace

std::vector<Statistics> exactStatistics(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job) {
  const PassPtr rows = rowMoments(pass, skipsZeros);
  std::vector<Total> totals(pass->description.channels);
  Evaluator evaluator(engine, Purpose::reduction, job.stop);
  forEachSlab(pass->whole(), [&](const Region& slab) {
    job.checkpoint();
    const Tile tile = evaluator.onHost(*rows, slab.with(xAxis, 0, rows->whole().size(xAxis)));
    const auto* moments = reinterpret_cast<const double*>(tile.memory.get());
    for (std::size_t i = 0; i < tile.region.cells() * totals.size(); ++i)
      totals[i % totals.size()].add(moments + i * RowMoments::fields);
  });
  std::vector<Statistics> statistics(totals.size());
  std::ranges::transform(totals, statistics.begin(), [](const Total& total) {
    return Statistics{static_cast<std::int64_t>(total.count), total.low, total.high, total.count > 0 ? total.mean : NAN,
                      std::sqrt(std::max(total.squares, 0.) / total.count)};
  });
  return statistics;
}

}  // namespace diptych::detail

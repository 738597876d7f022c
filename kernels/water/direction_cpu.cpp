#include <algorithm>

#include "kernels/water/arrays.h"
#include "kernels/water/direction_math.h"

namespace diptych::kernels::detail {
namespace {

using Start = AtCell<std::uint32_t>;

/// Dijkstra's search from some cells, in rings that are as wide as the longest step.
void spreadFrom(const Flats& flats, std::vector<Start> starts, std::uint32_t longestStep) {
  std::ranges::sort(starts, std::greater{}, &Start::value);
  std::array<int, wayCount> offsets{}, rows{};
  for (int way = 0; way < wayCount; ++way) {
    offsets[way] = flats.cells.stepOf(flats.compass, way);
    rows[way] = flats.compass.cellsAlong(1, way);
  }
  std::vector<Start> ring, nextRing;
  for (std::uint64_t end = 0; !ring.empty() || !starts.empty(); ring.swap(nextRing), nextRing.clear()) {
    end = (ring.empty() ? starts.back().value : end) + longestStep;
    for (; !starts.empty() && starts.back().value < end; starts.pop_back()) ring.push_back(starts.back());
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const auto [cell, distance] = ring[i];
      if (readShared(flats.distances[cell]) < distance) continue;
      const int y = flats.variesByRow ? flats.cells.yOf(cell) : 0;
      for (int way = 0; way < wayCount; ++way) {
        const int other = cell + offsets[way];
        std::uint32_t known = readShared(flats.distances[other]);
        if (known <= distance || flats.codes[other] != noFlow) continue;
        const std::uint32_t further = distance + flats.lengthsOf(y + rows[way]).steps[way % 4];
        while (further < known && !replaceShared(flats.distances[other], known, further)) {
        }
        if (further < known) (further < end ? ring : nextRing).push_back({other, further});
      }
    }
  }
}

template <class Real>
FlatDistances findAs(Stream& stream, const Heights& filled, Flats flats, const std::vector<std::uint32_t>& rimDistances,
                     const std::vector<int>& asked, const View& output) {
  const Padded& cells = flats.cells;
  const PaddedHeights<Real> heights(stream, filled, cells);
  const DeviceArray<std::uint8_t> codes(stream, cells.count());
  const DeviceArray<std::uint32_t> distances(stream, cells.count());
  const DeviceArray<int> stranded(stream, 1);
  flats.codes = codes.data();
  flats.distances = distances.data();
  codes.setRim(cells, missingFlow);
  distances.setRim(cells, offFlat, rimDistances);
  stream.fill(stranded.data(), 0, sizeof(int));

  forEachStrip(stream, cells.box, Descend<Real>{flats, heights.data()});
  forEachStrip(stream, cells.box, CrossFlats<Real>{flats, heights.data()});
  stream.isGpu() ? spreadDistancesOnGpu(stream, flats) : spreadDistancesOnCpu(flats);
  forEachStrip(stream, cells.box, CrossFlats<Real>{flats, heights.data(), output, stranded.data()});
  return {distances.take(asked), stream.receive(stranded.data(), 1).front() == 0};
}

}  // namespace

// Each thread starts from a band of rows. A flat with outlets in several is crossed by each, so there are few.
void spreadDistancesOnCpu(const Flats& flats) {
  constexpr int mostBands = 4;
  const Box& box = flats.cells.box;
  std::uint32_t longestStep = 1;
  for (int y = box.begin[1]; y < box.end[1]; ++y)
    longestStep = std::max(longestStep, std::ranges::max(flats.lengthsOf(y).steps));

  const int bands = std::min(cpuThreads(), mostBands);
  std::vector<std::vector<Start>> starts(bands);
  const auto forEachBand = [&](const auto& work) {
    parallelFor(bands, 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t band = first; band < last; ++band) work(band);
    });
  };
  forEachBand([&](std::int64_t band) {
    const std::int64_t count = flats.cells.count();
    for (auto cell = static_cast<int>(count * band / bands); cell < count * (band + 1) / bands; ++cell) {
      const std::uint32_t distance = flats.distances[cell];
      if (distance - 1 < unreachedFlat - 1 && flats.codes[cell] == noFlow) starts[band].push_back({cell, distance});
    }
  });
  forEachBand([&](std::int64_t band) { spreadFrom(flats, std::move(starts[band]), longestStep); });
}

FlatDistances findDirections(Stream& stream, const Heights& filled, const Compass& compass,
                             const std::vector<WayLengths>& rows, const std::vector<std::uint32_t>& rimDistances,
                             const std::vector<int>& asked, const View& output) {
  const DeviceArray<WayLengths> lengths(stream, rows);
  const Flats flats{{output.box}, compass, lengths.data(), rows.size() > 1};
  const auto find = filled.values.codec.isWide() ? findAs<double> : findAs<float>;
  return find(stream, filled, flats, rimDistances, asked, output);
}

}  // namespace diptych::kernels::detail

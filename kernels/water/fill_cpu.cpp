#include <algorithm>
#include <unordered_map>

#include "kernels/water/arrays.h"
#include "kernels/water/fill_math.h"

namespace diptych::kernels::detail {
namespace {

template <class Real>
class Filling {
 public:
  Filling(Stream& stream, const Heights& heights)
      : cells{heights.values.box}, levels(stream, heights, cells), basins(stream, cells.count()), stream_(stream) {}

  /// The `outlets` are basins of their own from 1 on, which never rise.
  void fill(const std::vector<int>& outlets, const View& output, Real sign) {
    const int count = findBasins(outlets), words = cells.count() / 4 + 1;
    const DeviceArray<std::uint32_t> divides(stream_, words);
    stream_.fill(divides.data(), 0, words * sizeof(std::uint32_t));
    forEachStrip(stream_, cells.box,
                 MarkDivides{cells, basins.data(), reinterpret_cast<std::uint8_t*>(divides.data())});

    constexpr bool packs = Basins<Real>::packs;
    const DeviceArray<int> groups(stream_, count), links(stream_, count), unfinished(stream_, 1);
    const DeviceArray<Real> basinLevels(stream_, count);
    const DeviceArray<unsigned long long> saddles(stream_, count);
    const DeviceArray<unsigned> beyond(stream_, packs ? 0 : count);
    const Basins<Real> all{static_cast<int>(outlets.size()) + 1,
                           groups.data(),
                           basinLevels.data(),
                           saddles.data(),
                           beyond.data(),
                           links.data(),
                           unfinished.data()};
    using Stage = JoinBasins<Real>::Stage;
    forEachIndex(stream_, count, JoinBasins<Real>{all, Stage::start});
    for (bool goesOn = count > all.outlets; goesOn; goesOn = stream_.receive(unfinished.data(), 1).front() != 0) {
      stream_.fill(saddles.data(), 0xFF, count * sizeof(unsigned long long));
      if (!packs) stream_.fill(beyond.data(), 0xFF, count * sizeof(unsigned));
      stream_.fill(unfinished.data(), 0, sizeof(int));
      for (int look = 0; look < (packs ? 1 : 2); ++look) {
        forEachIndex(stream_, words,
                     OfferSaddles<Real>{all, cells.stride(), levels.data(), basins.data(), divides.data(), look == 1});
      }
      for (const Stage stage : {Stage::link, Stage::rise}) forEachIndex(stream_, count, JoinBasins<Real>{all, stage});
    }
    forEachStrip(stream_, cells.box, RaiseCells<Real>{all, cells, levels.data(), basins.data(), output, sign});
    stream_.wait();
  }

  const Padded cells;
  const PaddedHeights<Real> levels;
  const DeviceArray<int> basins;

 private:
  /// Returns how many there are.
  int findBasins(const std::vector<int>& outlets) {
    const std::vector<int> reserved{static_cast<int>(outlets.size()) + 1};
    const DeviceArray<int> links(stream_, cells.count()), count(stream_, reserved);
    forEachStrip(stream_, cells.box, LinkDownhill<Real>{cells, levels.data(), links.data(), count.data()});
    std::vector<AtCell<int>> ends(outlets.size());
    for (int i = 0; i < std::ssize(outlets); ++i) ends[i] = {outlets[i], linkToEnd(i + 1)};
    links.put(ends);
    basins.setRim(cells, 0);
    forEachStrip(stream_, cells.box, FindBasins{cells, links.data(), basins.data()});
    return stream_.receive(count.data(), 1).front();
  }

  Stream& stream_;
};

template <class Real>
void fillAs(Stream& stream, const Heights& heights, const std::vector<AtCell<double>>& raised, const View& output) {
  Filling<Real> filling(stream, heights);
  std::vector<AtCell<Real>> given;
  given.reserve(raised.size());
  for (const auto& [cell, height] : raised) given.push_back({cell, static_cast<Real>(height)});
  filling.levels.put(given);
  filling.fill({}, output, heights.countDownward ? -1 : 1);
}

template <class Real>
std::vector<Saddle> saddlesAs(Stream& stream, const Heights& heights, const std::vector<int>& outlets) {
  Filling<Real> filling(stream, heights);
  filling.fill(outlets, {}, 1);
  const Padded& cells = filling.cells;
  const std::vector<Real> levels = stream.receive(filling.levels.data(), cells.count());
  const std::vector<int> places = stream.receive(filling.basins.data(), cells.count());

  std::unordered_map<std::int64_t, Real> lowest;
  const auto note = [&](int a, int b, Real height) {
    Real& known = lowest.try_emplace(std::int64_t{std::min(a, b)} << 32 | std::max(a, b), height).first->second;
    known = std::min(known, height);
  };
  for (int place = 1; place <= std::ssize(outlets); ++place) {
    if (levels[outlets[place - 1]] == bottomless<Real>) note(0, place, bottomless<Real>);
  }
  for (int y = cells.box.begin[1]; y < cells.box.end[1]; ++y) {
    for (int cell = cells.at(cells.box.begin[0], y); cell < cells.at(cells.box.end[0], y); ++cell) {
      for (int which = 0; which < 4; ++which) {
        const int other = cell + laterNeighbour(which, cells.stride());
        if (places[cell] != places[other] && (places[other] != 0 || cells.isInside(other)))
          note(places[cell], places[other], std::max(levels[cell], levels[other]));
      }
    }
  }
  std::vector<Saddle> saddles;
  saddles.reserve(lowest.size());
  for (const auto& [pair, height] : lowest)
    saddles.push_back({static_cast<int>(pair >> 32), static_cast<int>(pair), height});
  return saddles;
}

}  // namespace

void fillSinks(Stream& stream, const Heights& heights, const std::vector<AtCell<double>>& raised, const View& output) {
  (heights.values.codec.isWide() ? fillAs<double> : fillAs<float>)(stream, heights, raised, output);
}

std::vector<Saddle> saddlesBetween(Stream& stream, const Heights& heights, const std::vector<int>& cells) {
  return (heights.values.codec.isWide() ? saddlesAs<double> : saddlesAs<float>)(stream, heights, cells);
}

}  // namespace diptych::kernels::detail

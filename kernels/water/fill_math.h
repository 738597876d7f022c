#pragma once

#include "kernels/labels/label_view.h"
#include "kernels/runtime/run.h"
#include "kernels/water/shared_cells.h"

// Every cell joins the basin of its lowest neighbour. Then, in Boruvka's rounds, every group of basins rises to its
// lowest saddle and joins the group beyond, until all have joined an outlet (Jain and others, 2024). Outlets are the
// first basins, and 0 is the outside.
namespace diptych::kernels::detail {

/// Of equal heights the earliest cell counts as the lowest, so no links form a loop.
template <class Real>
struct LinkDownhill {
  Padded cells;
  const Real* heights;
  int *links, *basinCount;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y), stride = cells.stride();
    Lanes<int, S> lowest{};
    int pits = 0;
    strip.forEach([&](int i, int x) {
      int cell = first + x - stride - 1;
      Real least = heights[cell];
      repeat<8>([&](int k) {
        const int other = first + x + ((k + 1) / 3 - 1) * stride + (k + 1) % 3 - 1;
        cell = heights[other] < least ? other : cell;
        least = heights[other] < least ? heights[other] : least;
      });
      lowest[i] = least == bottomless<Real> ? linkToEnd(0) : cell;
      pits += lowest[i] == first + x ? 1 : 0;
    });
    strip.forEach([&](int i, int x) { links[first + x] = lowest[i]; });
    if (pits == 0) return;
    int basin = addShared(*basinCount, pits);
    strip.forEach([&](int i, int x) {
      if (lowest[i] == first + x) links[first + x] = linkToEnd(basin++);
    });
  }
};

struct FindBasins {
  Padded cells;
  int *links, *basins;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    strip.forEach([&](int, int x) { basins[first + x] = endOf(links, first + x); });
  }
};

/// Each pair of neighbours is seen from its earlier cell.
DIPTYCH_PORTABLE int laterNeighbour(int which, int stride) { return which == 0 ? 1 : stride + which - 2; }

/// A cell has a bit for each later neighbour that may still be in another group.
struct MarkDivides {
  Padded cells;
  const int* basins;
  std::uint8_t* divides;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y), stride = cells.stride();
    const int* own = basins + first;
    Lanes<int, S> bits{};
    strip.forEach([&](int i, int x) {
      repeat<4>([&](int which) { bits[i] |= own[x] != own[x + laterNeighbour(which, stride)] ? 1 << which : 0; });
    });
    std::uint8_t* row = divides + first;
    strip.forEach([&](int i, int x) { row[x] = static_cast<std::uint8_t>(bits[i]); });
  }
};

/// A group's lowest saddle, and of equal ones that to the first group, which allows no loop but of two.
template <class Real>
struct Basins {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, unsigned long long>;
  /// A float and a group fit one word. Beside a double, the group is found in a second look.
  static constexpr bool packs = sizeof(Real) == 4;
  static constexpr Bits signBit = Bits{1} << (8 * sizeof(Bits) - 1);

  int outlets;
  int* groups;
  Real* levels;
  unsigned long long* saddles;
  unsigned* beyond;
  int* links;
  int* unfinished;

  DIPTYCH_PORTABLE static unsigned long long rankOf(Real height, int other) {
    const auto bits = bitCast<Bits>(height);
    const unsigned long long ordered = (bits & signBit) != 0 ? static_cast<Bits>(~bits) : bits | signBit;
    return packs ? ordered << 32 | static_cast<unsigned>(other) : ordered;
  }
  DIPTYCH_PORTABLE Real saddleOf(int group) const {
    const auto ordered = static_cast<Bits>(packs ? saddles[group] >> 32 : saddles[group]);
    return bitCast<Real>(static_cast<Bits>((ordered & signBit) != 0 ? ordered ^ signBit : ~ordered));
  }
  DIPTYCH_PORTABLE int groupBeyond(int group) const { return static_cast<int>(packs ? saddles[group] : beyond[group]); }
};

/// Takes the bits of four cells at once, since most are soon 0.
template <class Real>
struct OfferSaddles : Basins<Real> {
  int stride;
  const Real* heights;
  const int* basins;
  std::uint32_t* divides;
  bool looksAgain;

  DIPTYCH_PORTABLE void offer(int group, Real height, int other) const {
    if (group < this->outlets) return;
    const unsigned long long rank = this->rankOf(height, other);
    if (this->packs || !looksAgain) return lowerShared(this->saddles[group], rank);
    if (rank == this->saddles[group]) lowerShared(this->beyond[group], static_cast<unsigned>(other));
  }

  DIPTYCH_PORTABLE void operator()(int word) const {
    const std::uint32_t before = divides[word];
    std::uint32_t after = before;
    for (std::uint32_t left = before; left != 0; left &= left - 1) {
      const int bit = lowestBit(left), cell = 4 * word + bit / 8, neighbour = cell + laterNeighbour(bit % 8, stride);
      const int own = this->groups[basins[cell]], other = this->groups[basins[neighbour]];
      if (own == other || larger(own, other) < this->outlets) {
        after ^= 1U << bit;
        continue;
      }
      const Real height = larger(heights[cell], heights[neighbour]);
      offer(own, height, other);
      offer(other, height, own);
    }
    if (after != before) divides[word] = after;
  }
};

template <class Real>
struct JoinBasins : Basins<Real> {
  enum class Stage { start, link, rise };
  Stage stage;

  DIPTYCH_PORTABLE void operator()(int basin) const {
    if (stage == Stage::start) {
      this->groups[basin] = basin;
      this->levels[basin] = bottomless<Real>;
      this->links[basin] = linkToEnd(basin);
      return;
    }
    const int group = this->groups[basin];
    if (group < this->outlets) return;
    if (stage == Stage::link) {
      if (group != basin) return;
      const int other = this->groupBeyond(basin);
      const bool leads = other > basin && this->groupBeyond(other) == basin;
      this->links[basin] = leads ? linkToEnd(basin) : other;
      return;
    }
    this->levels[basin] = larger(this->levels[basin], this->saddleOf(group));
    const int joined = this->groups[basin] = endOf(this->links, group);
    if (joined == basin) writeShared(*this->unfinished, 1);
  }
};

/// Without an output, the cells' heights and basins become their levels and their outlets.
template <class Real>
struct RaiseCells : Basins<Real> {
  Padded cells;
  Real* heights;
  int* basins;
  View output;
  Real sign;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    const auto levelAt = [&](int x) { return larger(heights[first + x], this->levels[basins[first + x]]); };
    if (output.data == nullptr) {
      return strip.forEach([&](int, int x) {
        heights[first + x] = levelAt(x);
        basins[first + x] = this->groups[basins[first + x]];
      });
    }
    Real* stored = output.as<Real>() + output.offset(strip.x, strip.y, 0);
    const Real nodata = output.codec.nodata<Real>();
    strip.forEach([&](int, int x) {
      const Real level = levelAt(x);
      stored[x] = level == bottomless<Real> ? nodata : sign * level + 0;
    });
  }
};

}  // namespace diptych::kernels::detail

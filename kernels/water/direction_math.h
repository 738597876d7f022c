#pragma once

#include "kernels/runtime/run.h"
#include "kernels/water/shared_cells.h"

namespace diptych::kernels::detail {

/// Two neighbours that both have no way down are equally high, so distances spread over flats without the heights.
struct Flats {
  Padded cells;
  Compass compass;
  const WayLengths* rows;
  bool variesByRow;
  std::uint8_t* codes;  ///< `noFlow` on the flats of the box.
  std::uint32_t* distances;

  DIPTYCH_PORTABLE const WayLengths& lengthsOf(int y) const { return rows[variesByRow ? y - cells.box.begin[1] : 0]; }
};

/// Lowers each distance on a flat to the least that its neighbours allow. These wait for the stream.
void spreadDistancesOnCpu(const Flats& flats);
void spreadDistancesOnGpu(Stream& stream, const Flats& flats);

/// A cell with no lower neighbour spills into nodata or over the edge if it can: straight, rather than by a corner.
template <class Real>
struct Descend : Flats {
  const Real* heights;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    const WayLengths lengths = lengthsOf(strip.y);
    const Real* own = heights + first;
    Lanes<int, S> found{};
    strip.forEach([&](int i, int x) {
      Real steepest = 0;
      int code = noFlow, openings = 0;
      repeat<wayCount>([&](int way) {
        const Real other = own[x + cells.stepOf(compass, way)];
        const bool isOpen = other == bottomless<Real>;
        const Real slope = isOpen ? 0 : (own[x] - other) * lengths.nearness[way % 4];
        code = slope > steepest ? codeOf(way) : code;
        steepest = slope > steepest ? slope : steepest;
        openings |= isOpen ? codeOf(way) : 0;
      });
      constexpr int straightCodes = 0x55;
      openings = (openings & straightCodes) != 0 ? openings & straightCodes : openings;
      found[i] = own[x] == bottomless<Real> ? missingFlow : code != noFlow ? code : openings & -openings;
    });
    std::uint32_t* rowOfDistances = distances + first;
    strip.forEach([&](int i, int x) { rowOfDistances[x] = found[i] == noFlow ? unreachedFlat : offFlat; });
    std::uint8_t* rowOfCodes = codes + first;
    strip.forEach([&](int i, int x) { rowOfCodes[x] = static_cast<std::uint8_t>(found[i]); });
  }
};

/// Without an output, starts the distances beside the flats' outlets. With one, writes all codes.
template <class Real>
struct CrossFlats : Flats {
  const Real* heights;
  View output;
  int* stranded;

  DIPTYCH_PORTABLE int crossAt(int cell, const WayLengths& lengths) const {
    const bool starts = output.data == nullptr;
    std::uint32_t shortest = unreachedFlat;
    int code = noFlow;
    repeat<wayCount>([&](int way) {
      const int other = cell + cells.stepOf(compass, way);
      if ((starts && codes[other] == noFlow) || heights[other] != heights[cell]) return;
      const std::uint32_t distance = distances[other] + lengths.steps[way % 4];
      code = distance < shortest ? codeOf(way) : code;
      shortest = smaller(distance, shortest);
    });
    if (starts) distances[cell] = shortest;
    if (!starts && code == noFlow) writeShared(*stranded, 1);
    return code;
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    const WayLengths lengths = lengthsOf(strip.y);
    std::uint8_t* stored = output.data ? output.as<std::uint8_t>() + output.offset(strip.x, strip.y, 0) : nullptr;
    strip.forEach([&](int, int x) {
      const int code = codes[first + x] == noFlow ? crossAt(first + x, lengths) : codes[first + x];
      if (stored != nullptr) stored[x] = static_cast<std::uint8_t>(code);
    });
  }
};

}  // namespace diptych::kernels::detail

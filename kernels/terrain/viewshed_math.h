#pragma once

#include "kernels/runtime/strip.h"
#include "kernels/terrain/viewshed.h"
#include "kernels/water/padded.h"

// A cell is seen if it reaches the plane through the eye and the horizons of the two cells before it (Wang, Robinson
// and White, 2000).
namespace diptych::kernels::detail {

struct StartViewshed {
  View heights, output;
  Observer observer;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Lanes<float, S> ground = loadStrip(strip, heights, 0);
    std::uint8_t* stored = output.as<std::uint8_t>() + output.offset(strip.x, strip.y, 0);
    const int own = strip.y == observer.cell[1] ? observer.cell[0] - strip.x : -1;
    strip.forEach([&](int i, int x) { stored[x] = isMissing(ground[i]) ? noGround : x == own ? seen : unseen; });
  }
};

/// A horizon is the steepest rise for each ring around the observer, of a cell and of all before it.
struct JudgeCell {
  View heights, output;
  Observer observer;
  Padded cells;
  float* horizons;

  /// By the cell's offset from the observer. The two cells before it must have been judged.
  DIPTYCH_PORTABLE void operator()(int across, int down, float height) const {
    const int x = observer.cell[0] + across, y = observer.cell[1] + down, cell = cells.at(x, y);
    const int ring = larger(abs(across), abs(down)), aside = smaller(abs(across), abs(down));
    const int left = across > 0 ? -1 : across < 0 ? 1 : 0, up = (down > 0 ? -1 : down < 0 ? 1 : 0) * cells.stride();
    const float perRing = 1.F / ring;
    const float diagonal = horizons[cell + left + up];
    const float straight = aside == ring ? diagonal : horizons[cell + (abs(across) == ring ? left : up)];
    constexpr float open = -1e30F;
    const float horizon = ring == 1 ? open : mix(straight, diagonal, aside * perRing);

    const float square = across * (observer.xx * across + observer.xy * down) + observer.yy * down * down;
    const float rise = height * observer.metresPerValue - observer.eye - observer.dropPerSquare * square;
    horizons[cell] = rise * perRing > horizon ? rise * perRing : horizon;
    if (square <= observer.radius * observer.radius && (rise + observer.target) * perRing >= horizon)
      output.as<std::uint8_t>()[output.offset(x, y, 0)] = seen;
  }
};

/// `offsets` are those of the cells to judge.
void judgeOnGpu(Stream& stream, const JudgeCell& judge, const Box& offsets);

}  // namespace diptych::kernels::detail

#pragma once

#include "kernels/terrain/voids.h"

// Functors for `forEachCell`, in the order in which they run.
namespace diptych::kernels::detail {

/// A clearance is the distance to the nearest valid cell in a king's moves, counted up to this.
constexpr int mostClearance = 55;

/// Dense arrays over the box of the heights.
struct VoidScratch {
  Box box;
  float *values, *nextValues;
  std::uint8_t *clearance, *nextClearance;

  DIPTYCH_PORTABLE std::int64_t at(int x, int y) const {
    return std::int64_t{y - box.begin[1]} * box.size(0) + (x - box.begin[0]);
  }
  DIPTYCH_PORTABLE bool holds(int x, int y) const { return box.contains(x, y, box.begin[2]); }
};

struct LoadHeights {
  View heights;
  VoidScratch room;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const float value = heights.load(heights.offset(x, y, z));
    const std::int64_t cell = room.at(x, y);
    room.values[cell] = room.nextValues[cell] = value;
    room.clearance[cell] = isMissing(value) ? mostClearance : 0;
  }
};

/// Clearances that are right below some bound become right for `stride` more, if that is at most two thirds of the
/// bound: a shortest way to a valid cell so far off passes one of the eight cells a stride away.
struct WidenClearance {
  VoidScratch room;
  int stride;

  DIPTYCH_PORTABLE void operator()(int x, int y, int /*z*/) const {
    const std::int64_t cell = room.at(x, y);
    int least = room.clearance[cell];
    if (least > stride) {
      // Held within the box, a neighbour is nearer and no less telling.
      const int left = larger(x - stride, room.box.begin[0]) - x, right = smaller(x + stride, room.box.end[0] - 1) - x;
      for (int rows = -stride; rows <= stride; rows += stride) {
        const std::uint8_t* row = room.clearance + room.at(x, room.box.hold(1, y + rows));
        least = smaller(least, stride + smaller(row[0], smaller(row[left], row[right])));
      }
    }
    room.nextClearance[cell] = least;
  }
};

/// Writes the cells of voids and reads only valid ones, so it works in place.
struct BridgeVoids {
  VoidScratch room;
  VoidFilling filling;

  /// To the first valid cell along a line, or 0 if there is none within `most`.
  DIPTYCH_PORTABLE int stepsToValid(int x, int y, int stepX, int stepY, int most) const {
    const float stepsPerMove = 1.F / static_cast<float>(larger(abs(stepX), abs(stepY)));
    for (int steps = 0; steps <= most && room.holds(x + steps * stepX, y + steps * stepY);) {
      const int clearance = room.clearance[room.at(x + steps * stepX, y + steps * stepY)];
      if (clearance == 0) return steps;
      steps += larger(static_cast<int>(static_cast<float>(clearance) * stepsPerMove), 1);
    }
    return 0;
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int /*z*/) const {
    if (room.clearance[room.at(x, y)] == 0) return;
    float first = 0, sum = 0, weights = 0;
    for (const VoidLine& line : filling.lines) {
      const int ahead = stepsToValid(x, y, line.x, line.y, line.mostSteps - 1);
      const int behind = ahead == 0 ? 0 : stepsToValid(x, y, -line.x, -line.y, line.mostSteps - ahead);
      if (behind == 0) continue;
      const float between = mix(room.values[room.at(x + ahead * line.x, y + ahead * line.y)],
                                room.values[room.at(x - behind * line.x, y - behind * line.y)],
                                static_cast<float>(ahead) / static_cast<float>(ahead + behind));
      // The error of a linear interpolation grows with the product of the distances to its ends.
      const float weight =
          1 / (line.stepLength * static_cast<float>(ahead) * line.stepLength * static_cast<float>(behind));
      if (weights == 0) first = between;
      sum = fmaf(between - first, weight, sum);
      weights += weight;
    }
    if (weights > 0) room.values[room.at(x, y)] = first + sum / weights;
  }
};

/// The binomial filter of 3 x 3 cells a stride apart, which shrinks so as not to reach past the void's rim.
struct SmoothVoids {
  VoidScratch room;
  int longestStride;

  DIPTYCH_PORTABLE void operator()(int x, int y, int /*z*/) const {
    const int stride = smaller<int>(room.clearance[room.at(x, y)], longestStride);
    if (stride == 0) return;
    const float centre = room.values[room.at(x, y)];
    if (isMissing(centre)) return;
    const auto bendAlong = [&](int stepX, int stepY) {
      if (!room.holds(x + stepX, y + stepY) || !room.holds(x - stepX, y - stepY)) return 0.F;
      const float bend =
          (room.values[room.at(x + stepX, y + stepY)] - centre) + (room.values[room.at(x - stepX, y - stepY)] - centre);
      return isMissing(bend) ? 0.F : bend;
    };
    room.nextValues[room.at(x, y)] = centre + (bendAlong(stride, 0) + bendAlong(0, stride)) / 8 +
                                     (bendAlong(stride, stride) + bendAlong(stride, -stride)) / 16;
  }
};

struct WriteFilled {
  View heights, output;
  VoidScratch room;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const std::int64_t cell = room.at(x, y), at = output.offset(x, y, z);
    if (heights.codec.isWide() && !heights.codec.isScaled && room.clearance[cell] == 0)
      return output.store(at, heights.loadUnscaled(heights.offset(x, y, z)));
    output.store(at, room.values[cell]);
  }
};

}  // namespace diptych::kernels::detail

#include <numbers>

#include "kernels/filter/local.h"
#include "kernels/filter/local_math.h"
#include "kernels/filter/separable.h"
#include "kernels/labels/label_view.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {
namespace {

Taps derivativeTaps(double sigmaCells) {
  Taps taps = gaussianTaps(sigmaCells);
  taps.weights[0] = 0;
  for (int k = 1; k <= taps.radius; ++k) taps.weights[k] *= k / (sigmaCells * sigmaCells);
  return taps;
}

/// The blur of one form of a channel, if that is weighted, and its derivatives along `axes`.
Plane<float> derivativesOf(Stream& stream, const Channel& cells, const GaussianGradient& gradient,
                           const std::vector<int>& axes, Weighing::Form form) {
  const Box& box = cells.output.box;
  const int reach = cells.size[0] > 1 ? gaussianTaps(gradient.sigmaCells[0]).radius : 0;
  const Box rows = narrowed(cells.input.box, 0, box);
  const auto padded = Plane<float>::scratch(stream, grown(rows, {reach, 0, 0}));
  const auto between = Plane<float>::scratch(stream, rows, 2);
  const auto results = Plane<float>::scratch(stream, box, static_cast<int>(axes.size()) + 1);
  pad(stream, cells.input, cells.channel, cells.size, Weighing{form}, padded);

  for (std::size_t result = gradient.skipsNodata ? 0 : 1; result <= axes.size(); ++result) {
    Plane<float> current = padded;
    for (std::size_t k = 0; k < axes.size(); ++k) {
      const int axis = axes[k];
      const bool derives = k + 1 == result;
      const Taps taps = (derives ? derivativeTaps : gaussianTaps)(gradient.sigmaCells[axis]);
      const Plane<float> next{
          k + 1 == axes.size() ? results.data + result * box.cells() : between.data + k * rows.cells(),
          narrowed(current.box, axis, box)};
      forEachStrip(stream, next.box,
                   FilterPairs{current, next, axis, cells.size[axis], taps.radius, stream.send(taps.weights),
                               derives ? -1.F : 1.F});
      current = next;
    }
  }
  return results;
}

}  // namespace

DIPTYCH_STRIPS(Pad<Ranking>);

int Ball::halfWidth(int y, int z) const {
  int x = reach[0];
  while (x >= 0 && cost(0, x) + cost(1, y) + cost(2, z) > limit) --x;
  return x;
}

void copyChannel(Stream& stream, const Channel& cells) {
  forEachStrip(stream, cells.output.box, CopyChannel{cells.input, cells.output, cells.channel});
}

void filterBilaterally(Stream& stream, const Channel& cells, const Ball& ball, double sigma, double range) {
  const auto values = Plane<float>::scratch(stream, grown(cells.output.box, ball.reach));
  pad(stream, cells.input, cells.channel, cells.size, Weighing{}, values);
  constexpr double perVariance = std::numbers::log2e / 2;
  std::vector<Bilateral::Tap> taps;
  for (int z = -ball.reach[2]; z <= ball.reach[2]; ++z) {
    for (int y = -ball.reach[1]; y <= ball.reach[1]; ++y) {
      for (int half = ball.halfWidth(y, z), x = -half; x <= half; ++x) {
        const double squared = ball.cost(0, x) + ball.cost(1, y) + ball.cost(2, z);
        taps.push_back({z * values.pitch(2) + y * values.pitch(1) + x,
                        squared == 0 ? 0 : static_cast<float>(-perVariance * squared / (sigma * sigma))});
      }
    }
  }
  forEachStrip(stream, cells.output.box,
               Bilateral{values, stream.send(taps), static_cast<int>(taps.size()),
                         static_cast<float>(std::sqrt(perVariance) / range), cells.output, cells.channel});
}

void filterExtreme(Stream& stream, const Channel& cells, const Ball& ball, bool highest) {
  const auto levelOf = [](int halfWidth) { return highestBit(2U * halfWidth + 1); };
  const int levels = levelOf(ball.reach[0]) + 1;
  const Box rows = grown(narrowed(cells.input.box, 0, cells.output.box), {ball.reach[0], 0, 0});
  const auto minima = Plane<int>::scratch(stream, rows, levels);
  const Ranking ranking{.sign = highest ? -1.F : 1.F};
  pad(stream, cells.input, cells.channel, cells.size, ranking, minima);
  Box starts = rows;
  for (int level = 0; level + 1 < levels; ++level) {
    starts.end[0] -= 1 << level;
    forEachStrip(stream, starts, DoubleSpans{{minima.data + level * rows.cells(), rows}, 1 << level});
  }

  std::vector<LowestInBall::Chord> chords;
  for (int z = -ball.reach[2]; z <= ball.reach[2]; ++z) {
    for (int y = -ball.reach[1]; y <= ball.reach[1]; ++y) {
      const int half = ball.halfWidth(y, z);
      if (half < 0) continue;
      chords.push_back({levelOf(half) * rows.cells() + z * minima.pitch(2) + y * minima.pitch(1) - half,
                        2 * half + 1 - (1 << levelOf(half)), static_cast<short>(y), static_cast<short>(z)});
    }
  }
  forEachStrip(
      stream, cells.output.box,
      LowestInBall{minima, ranking, stream.send(chords), static_cast<int>(chords.size()), cells.output, cells.channel});
}

void filterGradientMagnitude(Stream& stream, const Channel& cells, const GaussianGradient& gradient) {
  std::vector<int> axes;
  Float3 perLength{};
  for (int axis = 0; axis < 3; ++axis) {
    if (cells.size[axis] == 1) continue;
    perLength[axes.size()] = static_cast<float>(1 / gradient.cellLengths[axis]);
    axes.push_back(axis);
  }
  using enum Weighing::Form;
  const auto of = [&](Weighing::Form form) { return derivativesOf(stream, cells, gradient, axes, form); };
  forEachStrip(stream, cells.output.box,
               GradientLength{of(gradient.skipsNodata ? knownValues : values),
                              gradient.skipsNodata ? of(weights) : Plane<float>{}, static_cast<int>(axes.size()),
                              perLength, cells.input, cells.output, cells.channel});
}

double gradientResponse(double sigmaCells) {
  const Taps taps = derivativeTaps(sigmaCells);
  double response = 0;
  for (int k = 1; k <= taps.radius; ++k) response += 2. * k * taps.weights[k];
  return response;
}

}  // namespace diptych::kernels::detail

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

Parameter pairOf(std::string name, std::string help, std::string unit, std::string initial, Interval slider,
                 Interval limits) {
  return {.name = std::move(name),
          .type = ParameterType::numbers,
          .help = std::move(help),
          .unit = std::move(unit),
          .initial = std::move(initial),
          .slider = slider,
          .limits = limits,
          .count = 2};
}

// Source = (i + Ax sin(2 pi j / Lx + px), j + Ay cos(2 pi i / Ly + py)); a cosine is a sine a quarter turn on.
void build(StepContext& step) {
  const Vec3 amplitude = step.arguments.perAxis("amplitude", 2, 0);
  const Vec3 wavelength = step.arguments.perAxis("wavelength", 2, 1);
  const Vec3 turns = step.arguments.perAxis("phase", 2, 0) * (0.5 / std::numbers::pi) + Vec3{0, 0.25, 0};
  const Vec3 most{std::abs(amplitude.x), std::abs(amplitude.y), 0};
  step.chain.bend({.bend = {.kind = kernels::Bend::Kind::water,
                            .amplitude = {static_cast<float>(amplitude.x), static_cast<float>(amplitude.y)}},
                   .toLocal = {{{{0, 1 / wavelength.y, 0}, {1 / wavelength.x, 0, 0}, {}}}, turns},
                   .reach = [most](const Bounds& bounds) { return bounds.grown(most); }});
}

Parameter inCells(Parameter length) {
  length.countsCells = true;
  return length;
}

Values ripples(const Description& input) {
  const double side = std::max(input.grid.size[0], input.grid.size[1]);
  const auto twice = [](double number) { return toText({tidy(number), tidy(number), 0}, 2); };
  return {{"amplitude", twice(side / 60)}, {"wavelength", twice(std::max(side / 5, 1.))}};
}

}  // namespace

StepType waterStep() {
  return {.name = "water",
          .title = "Water",
          .family = "geometry",
          .help = "Ripples, as if seen through water",
          .kinds = movableKinds(),
          .parameters =
              {inCells(pairOf("amplitude", "How far cells move along x and y", "cells", "10,10", {0, 50}, {-1e6, 1e6})),
               inCells(pairOf("wavelength", "Of the waves that move them", "cells", "128,128", {4, 512}, {0.1, 1e9})),
               pairOf("phase", "Where the waves start", "rad", "0,0", {0, 6.28}, {-1e6, 1e6})},
          .skippable = true,
          .telling = ripples,
          .build = build};
}

}  // namespace diptych

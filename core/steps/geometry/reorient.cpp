#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

/// Where an axis points: along which of the world's, and with or against it.
struct Heading {
  int axis = 0;
  bool isReversed = false;
};

std::array<Heading, 3> headingsOf(const std::string& code) {
  constexpr std::string_view letters = "lrpasi";  // The world is ITK's LPS.
  std::array<Heading, 3> headings;
  int axesNamed = 0;
  for (std::size_t i = 0; i < 3 && code.size() == 3; ++i) {
    const std::size_t letter = letters.find(lowercase(code)[i]);
    if (letter == std::string_view::npos) break;
    headings[i] = {static_cast<int>(letter / 2), letter % 2 == 1};
    axesNamed |= 1 << headings[i].axis;
  }
  if (axesNamed != 0b111)
    refuse("to must have one of L and R, of A and P, and of S and I, such as RAS, not '" + code + "'.");
  return headings;
}

/// The nearest rotation, by Newton's iteration for the polar decomposition.
Affine withoutShear(const Affine& indexToWorld) {
  Affine turn;
  for (int axis = 0; axis < 3; ++axis) turn.axes[axis] = normalised(indexToWorld.axes[axis]);
  for (int round = 0; round < 30; ++round) {
    const Affine inverse = turn.inverse();
    for (int axis = 0; axis < 3; ++axis) {
      for (int row = 0; row < 3; ++row) turn.axes[axis][row] = (turn.axes[axis][row] + inverse.axes[row][axis]) / 2;
    }
  }
  return turn;
}

/// As nibabel's `io_orientation`: the axis that is nearest to one of the world's chooses first.
std::array<Heading, 3> headingsOf(const Grid& grid) {
  Affine turn = withoutShear(grid.indexToWorld);
  const auto nearestTo = [&](int axis) {
    return std::ranges::max({0, 1, 2}, {}, [&](int row) { return std::abs(turn.axes[axis][row]); });
  };
  std::array order{0, 1, 2};
  std::ranges::stable_sort(order, std::greater{}, [&](int axis) { return std::abs(turn.axes[axis][nearestTo(axis)]); });
  std::array<Heading, 3> headings;
  for (const int axis : order) {
    const int row = nearestTo(axis);
    headings[axis] = {row, turn.axes[axis][row] < 0};
    for (Vec3& column : turn.axes) column[row] = 0;
  }
  return headings;
}

void build(StepContext& step) {
  const Grid& grid = step.input.grid;
  const std::array<Heading, 3> now = headingsOf(grid), wanted = headingsOf(step.arguments.text("to"));
  Grid output = grid;
  Affine toInput = Affine::scaling({0, 0, 0});
  for (int axis = 0; axis < 3; ++axis) {
    const auto from = static_cast<int>(std::ranges::find(now, wanted[axis].axis, &Heading::axis) - now.begin());
    if (from == 3) refuse("the grid's axes do not span the patient's.");
    const bool reverses = now[from].isReversed != wanted[axis].isReversed;
    toInput.axes[axis][from] = reverses ? -1 : 1;
    toInput.origin[from] = reverses ? grid.size[from] - 1. : 0;
    output.size[axis] = grid.size[from];
  }
  output.indexToWorld = grid.indexToWorld * toInput;
  step.chain.move(toInput, output);
}

}  // namespace

StepType reorientStep() {
  return {
      .name = "reorient",
      .title = "Reorient",
      .family = "geometry",
      .help = "Reverses and permutes the axes to the nearest anatomical order, exactly; nothing moves in the world",
      .kinds = {Kind::volume, Kind::labels},
      .parameters = {{.name = "to",
                      .type = ParameterType::text,
                      .help = "Where x, y and z point to: Left or Right, Anterior or Posterior, Superior or Inferior",
                      .initial = "RAS"}},
      .objection = [](const Description& input) -> std::string {
        return input.grid.space == Space::patient ? "" : "it takes data with a patient's axes.";
      },
      .build = build};
}

}  // namespace diptych

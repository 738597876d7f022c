#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

void build(StepContext& step) {
  const int dimensions = step.input.dimensions();
  const std::vector<double>& entries = step.arguments.numbers("matrix");
  const int expected = dimensions * (dimensions + 1);
  if (std::ssize(entries) != expected) {
    refuse("matrix needs " + toText(expected) + " numbers for this input, by rows, not " + toText(entries.size()) +
           ".");
  }
  Affine matrix;
  auto entry = entries.begin();
  for (int row = 0; row < dimensions; ++row) {
    for (int column = 0; column < dimensions; ++column) matrix.axes[column][row] = *entry++;
    matrix.origin[row] = *entry++;
  }
  const Grid& grid = step.input.grid;
  const Vec3 pivot = step.arguments.is("about", "center") ? grid.centreIndex() : Vec3{-0.5, -0.5, -0.5};
  step.chain.move(Affine::translation(pivot) * matrix * Affine::translation(pivot * -1), grid);
}

}  // namespace

StepType affineStep() {
  return {.name = "affine",
          .title = "Affine",
          .family = "geometry",
          .help = "Any affine map, as the matrix from output cells to source cells",
          .kinds = movableKinds(),
          .parameters = {{.name = "matrix",
                          .type = ParameterType::numbers,
                          .help = "2x3 or 3x4, by rows: source = M (x, y, 1)",
                          .limits = {-1e8, 1e8},
                          .adapt =
                              [](Parameter& matrix, const Description& input) {
                                matrix.initial = input.dimensions() == 3 ? "1,0,0,0,0,1,0,0,0,0,1,0" : "1,0,0,0,1,0";
                              }},
                         choiceOf("about", "Where positions are measured from", {"center", "corner"})},
          .skippable = true,
          .telling =
              [](const Description& input) {
                return Values{{"matrix", input.dimensions() == 3 ? "1,0.4,0,0,0,1,0,0,0,0,1,0" : "1,0.4,0,0,1,0"}};
              },
          .build = build};
}

}  // namespace diptych

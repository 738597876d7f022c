#include "core/data/geometry.h"

namespace diptych {

Affine Affine::rotation(int axis, double degrees) {
  const double reduced = std::remainder(degrees, 360);
  double cosine = std::cos(reduced * radiansPerDegree);
  double sine = std::sin(reduced * radiansPerDegree);
  if (std::fmod(reduced, 90) == 0) {
    cosine = std::round(cosine);
    sine = std::round(sine);
  }
  const int first = (axis + 1) % 3;
  const int second = (axis + 2) % 3;
  Affine turn;
  turn.axes[first][first] = turn.axes[second][second] = cosine;
  turn.axes[first][second] = sine;
  turn.axes[second][first] = -sine;
  return turn;
}

Affine Affine::inverse() const {
  const double volume = determinant();
  Affine result;
  for (int row = 0; row < 3; ++row) {
    const Vec3 normal = cross(axes[(row + 1) % 3], axes[(row + 2) % 3]);
    for (int column = 0; column < 3; ++column) result.axes[column][row] = normal[column] / volume;
  }
  result.origin = Vec3{} - result.direction(origin);
  return result;
}

Affine operator*(const Affine& outer, const Affine& inner) {
  return {{outer.direction(inner.axes[0]), outer.direction(inner.axes[1]), outer.direction(inner.axes[2])},
          outer(inner.origin)};
}

}  // namespace diptych

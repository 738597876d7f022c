#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace diptych {

constexpr double radiansPerDegree = std::numbers::pi / 180;

struct Vec3 {
  double x = 0, y = 0, z = 0;

  double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalised(Vec3 a) { return a * (1 / length(a)); }

/// Maps p to axes[0] p.x + axes[1] p.y + axes[2] p.z + origin.
struct Affine {
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin;

  static Affine translation(Vec3 by) { return {.origin = by}; }
  static Affine scaling(Vec3 by) { return {.axes = {{{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}}}}; }
  /// Right-handed, and exact at quarter turns.
  static Affine rotation(int axis, double degrees);

  Vec3 direction(Vec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  Vec3 operator()(Vec3 point) const { return direction(point) + origin; }
  double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
  Affine inverse() const;
  bool operator==(const Affine&) const = default;
};

/// `inner` first, then `outer`.
Affine operator*(const Affine& outer, const Affine& inner);

}  // namespace diptych

#pragma once

#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

/// A fluid between the detectors and the tissue, in which sound has another speed. Lengths are in any one unit.
struct Couplant {
  enum class Surface { none, plane, sphere };
  Surface surface = Surface::none;
  float slowness = 1;  ///< The tissue's speed over the couplant's.
  Float3 point{};      ///< On the plane, or the sphere's centre.
  Float3 normal{};     ///< Of the plane, into the tissue.
  float radius = 0;

  DIPTYCH_PORTABLE bool exists() const { return surface != Surface::none; }

  /// The length of tissue that sound would cross in its time from a pixel to a detector: that of the straight ray, or
  /// of the ray after one Newton step towards Snell's, whichever is quicker.
  template <bool isSphere>
  DIPTYCH_PORTABLE float path(const Float3& pixel, const Float3& detector) const {
    constexpr float tiny = 1e-6F;
    const Float3 start = plus(detector, -1, point), end = plus(pixel, -1, point), ray = plus(end, -1, start);
    const float distance = root(dot(ray, ray)) + tiny;
    const Float3 along = plus({}, quotient(1, distance), ray);

    // The stretch of the straight ray that lies in the tissue.
    float enters = 0, leaves = 0;
    if constexpr (isSphere) {
      const float nearest = -dot(start, along);
      const float half = root(positivePart(fmaf(nearest, nearest, radius * radius - dot(start, start))));
      enters = clamped(nearest - half, 0.F, distance);
      leaves = clamped(nearest + half, 0.F, distance);
    } else {
      const float from = dot(start, normal), to = dot(end, normal);
      const float crossing = distance * quotient(fabsf(from), fabsf(from) + fabsf(to) + tiny);
      enters = from >= 0 ? 0 : to > 0 ? crossing : distance;
      leaves = from >= 0 && to < 0 ? crossing : distance;
    }
    const float straight = fmaf(1 - slowness, leaves - enters, slowness * distance);

    const Float3 entry = plus(start, enters, along);
    const Float3 inward = isSphere ? plus({}, -quotient(1, radius), entry) : normal;
    const float cosine = dot(along, inward);
    const float focusing = quotient(slowness, enters + tiny) + quotient(1, distance - enters + tiny);
    const float bending = isSphere ? (slowness - 1) * quotient(cosine, radius) : 0;
    const float step = quotient(1 - slowness, larger(fmaf(cosine * cosine, focusing, bending), tiny));
    Float3 moved = plus(entry, step, plus(along, -cosine, inward));
    if constexpr (isSphere) moved = plus({}, radius * inverseRoot(dot(moved, moved) + tiny), moved);
    const Float3 outside = plus(moved, -1, start), inside = plus(end, -1, moved);
    const float refracted = fmaf(slowness, root(dot(outside, outside)), root(dot(inside, inside)));
    const float crossed = smaller(smaller(enters, leaves - enters), leaves < distance ? 0 : distance);
    return crossed > 0 ? smaller(straight, refracted) : straight;
  }

  static DIPTYCH_PORTABLE float dot(const Float3& a, const Float3& b) {
    return fmaf(a[0], b[0], fmaf(a[1], b[1], a[2] * b[2]));
  }
  static DIPTYCH_PORTABLE Float3 plus(const Float3& a, float factor, const Float3& b) {
    return {fmaf(factor, b[0], a[0]), fmaf(factor, b[1], a[1]), fmaf(factor, b[2], a[2])};
  }
};

/// The path through a couplant whose surface is known when compiling.
template <Couplant::Surface surface>
DIPTYCH_PORTABLE float pathOf(const Couplant& couplant, const Float3& pixel, const Float3& detector) {
  if constexpr (surface == Couplant::Surface::none) {
    const float dx = pixel[0] - detector[0], dy = pixel[1] - detector[1], dz = pixel[2] - detector[2];
    return root(fmaf(dx, dx, fmaf(dy, dy, dz * dz)));
  } else {
    return couplant.path<surface == Couplant::Surface::sphere>(pixel, detector);
  }
}

/// Calls `function` with the couplant's surface as a constant.
template <class Function>
auto withSurface(const Couplant& couplant, const Function& function) {
  using Surface = Couplant::Surface;
  if (couplant.surface == Surface::plane) return function(std::integral_constant<Surface, Surface::plane>{});
  if (couplant.surface == Surface::sphere) return function(std::integral_constant<Surface, Surface::sphere>{});
  return function(std::integral_constant<Surface, Surface::none>{});
}

inline float pathThrough(const Couplant& couplant, const Float3& pixel, const Float3& detector) {
  return withSurface(couplant,
                     [&](auto surface) { return pathOf<decltype(surface)::value>(couplant, pixel, detector); });
}

}  // namespace diptych::kernels::detail

#pragma once

#include "kernels/terrain/neighbourhood.h"

namespace diptych::kernels {

void terrainNeighbourhoodOnGpu(Stream& stream, const View& heights, const View& output, const TerrainParameters& given);

/// a b c / d e f / g h i, with the previous row on top.
template <class Real>
struct Window {
  Real a, b, c, d, e, f, g, h, i;
};

struct Gradient {
  float p, q;
  DIPTYCH_PORTABLE float squared() const { return fmaf(p, p, q * q); }
};

// Differences come before sums: heights are large and their differences small.
template <class Real>
DIPTYCH_PORTABLE Gradient gradientOf(const Window<Real>& w, const GroundMetric& m, const TerrainParameters& given) {
  const float corner = given.cornerWeight, scale = given.heightScale * (corner == 0 ? 0.5F : 0.25F);
  const float u = fmaf(corner, static_cast<float>((w.c - w.a) + (w.i - w.g)), static_cast<float>(w.f - w.d));
  const float v = fmaf(corner, static_cast<float>((w.g - w.a) + (w.i - w.c)), static_cast<float>(w.h - w.b));
  return {fmaf(u, scale * m.pFromU, v * (scale * m.pFromV)), fmaf(u, scale * m.qFromU, v * (scale * m.qFromV))};
}

/// In eighths of a turn the angle unfolds from its octant by signs alone, and is exact along the axes.
DIPTYCH_PORTABLE float aspectOf(Gradient g, const TerrainParameters& given) {
  const float across = fabsf(g.p), along = fabsf(g.q), steeper = largerNumber(across, along);
  const float fromAxis = arctanOfFraction(quotient(smallerNumber(across, along), steeper));
  const float fromEastWest = 1 + copysignf(fmaf(fromAxis, -4 / pi, 1), along - across);
  const float fromSouth = 2 - copysignf(fromEastWest, g.q);
  const float eighth = pi / 4 * given.outputScale, angle = fmaf(copysignf(fromSouth, g.p), eighth, 4 * eighth);
  return steeper < 1e-36F ? given.flatAspect : angle < 8 * eighth ? angle : 0;
}

/// The cosine between the ground's normal and a light towards which the ground rises by `rise`.
DIPTYCH_PORTABLE float lightOf(Gradient g, float rise, const TerrainParameters& given) {
  return fmaf(-given.cosAltitude, rise, given.sinAltitude) * inverseRoot(fmaf(g.p, g.p, fmaf(g.q, g.q, 1)));
}

/// Lights from 225, 270, 315 and 360 degrees, each weighted by half the squared cosine of its angle to the aspect.
DIPTYCH_PORTABLE float multidirectionalLightOf(Gradient g, const TerrainParameters& given) {
  constexpr float diagonal = 0.70710678F;
  const auto weighted = [&](float rise) { return rise * rise * larger(lightOf(g, rise, given), 0.F); };
  const float sum =
      weighted(-diagonal * (g.p + g.q)) + weighted(-g.p) + weighted(diagonal * (g.q - g.p)) + weighted(g.q);
  return g.squared() < 1e-30F ? given.sinAltitude : quotient(0.5F * sum, g.squared());
}

template <TerrainFormula formula>
DIPTYCH_PORTABLE float shadeOf(Gradient g, const TerrainParameters& given) {
  const float rise = fmaf(g.p, given.sinAzimuth, g.q * given.cosAzimuth);
  float light = lightOf(g, rise, given);
  if constexpr (formula == TerrainFormula::combinedShade) {
    const float incidence = unsignedAngle(sqrtf(larger(fmaf(-light, light, 1), 0.F)), light);
    light = fmaf(incidence * arctanOfRoot(g.squared()), -1 / (halfPi * halfPi), 1);
  } else if constexpr (formula == TerrainFormula::multidirectionalShade) {
    light = multidirectionalLightOf(g, given);
  } else if constexpr (formula == TerrainFormula::igorShade) {
    const float fromShadow = unsignedAngle(fmaf(g.p, given.cosAzimuth, -g.q * given.sinAzimuth), rise);
    const float darkness = arctanOfRoot(g.squared()) * (1 / halfPi) * fmaf(fromShadow, -1 / pi, 1);
    light = fmaf(darkness, -255.F / 254, 1);  // Igor's runs from 0, not 1.
  }
  // Rounds by adding 2^23, which is quicker on a GPU than its rounding unit.
  return (fmaf(254, positivePart(light), 1) + 0x1p23F) - 0x1p23F;
}

template <class Real>
DIPTYCH_PORTABLE float curvatureOf(const Window<Real>& w, Gradient g, const GroundMetric& m,
                                   const TerrainParameters& given) {
  const auto uu = static_cast<float>((w.d - w.e) + (w.f - w.e)), vv = static_cast<float>((w.b - w.e) + (w.h - w.e));
  const float uv = 0.25F * static_cast<float>((w.a - w.c) + (w.i - w.g));
  const auto second = [&](float au, float av, float bu, float bv) {
    return given.heightScale * (au * bu * uu + (au * bv + av * bu) * uv + av * bv * vv);
  };
  const float r = second(m.pFromU, m.pFromV, m.pFromU, m.pFromV), t = second(m.qFromU, m.qFromV, m.qFromU, m.qFromV);
  const float twist = 2 * second(m.pFromU, m.pFromV, m.qFromU, m.qFromV) * g.p * g.q;
  const float directed = given.curvature == Curvature::profile ? r * g.p * g.p + twist + t * g.q * g.q
                                                               : r * g.q * g.q - twist + t * g.p * g.p;
  const float sloping = g.squared() < 1e-30F ? 0 : quotient(directed, g.squared());
  return 0 - (given.curvature == Curvature::mean ? 0.5F * (r + t) : sloping);
}

/// Combines the eight neighbours' heights above the centre.
template <class Real, class Combine>
DIPTYCH_PORTABLE float foldRises(const Window<Real>& w, Combine combine) {
  const auto with = [&](float sum, Real height) { return combine(sum, static_cast<float>(height - w.e)); };
  return with(with(with(with(with(with(with(with(0, w.a), w.b), w.c), w.d), w.f), w.g), w.h), w.i);
}

template <TerrainFormula formula, class Real>
DIPTYCH_PORTABLE float formulaOf(const Window<Real>& w, Gradient g, const GroundMetric& metric,
                                 const TerrainParameters& given) {
  using enum TerrainFormula;
  const float scale = fabsf(given.heightScale);
  if constexpr (formula == slope) {
    return arctanOfRoot(g.squared()) * given.outputScale;
  } else if constexpr (formula == steepness) {
    return sqrtf(g.squared()) * given.outputScale;
  } else if constexpr (formula == aspect) {
    return aspectOf(g, given);
  } else if constexpr (formula == rileyRuggedness) {
    return scale * sqrtf(foldRises(w, [](float sum, float rise) { return fmaf(rise, rise, sum); }));
  } else if constexpr (formula == wilsonRuggedness) {
    return scale / 8 * foldRises(w, [](float sum, float rise) { return sum + fabsf(rise); });
  } else if constexpr (formula == position) {
    return given.heightScale / 8 * foldRises(w, [](float sum, float rise) { return sum - rise; });
  } else if constexpr (formula == roughness) {
    return scale * (foldRises(w, [](float top, float rise) { return larger(top, rise); }) -
                    foldRises(w, [](float bottom, float rise) { return smaller(bottom, rise); }));
  } else if constexpr (formula == curvature) {
    return curvatureOf(w, g, metric, given);
  } else {
    return shadeOf<formula>(g, given);
  }
}

/// What `quickValue` gives for a valid cell with a missing neighbour, which `carefulValue` must redo.
constexpr float needsCare = infinity;

/// For a window with nothing missing.
template <TerrainFormula formula, class Real>
DIPTYCH_PORTABLE float wholeValue(const Window<Real>& w, const GroundMetric& metric, const TerrainParameters& given) {
  // Swapping east and north turns a compass bearing into a trigonometric angle.
  const bool swapped = formula == TerrainFormula::aspect && given.trigonometric;
  const GroundMetric axes = swapped ? GroundMetric{metric.qFromU, metric.qFromV, metric.pFromU, metric.pFromV} : metric;
  return formulaOf<formula>(w, gradientOf(w, axes, given), metric, given);
}

/// Branch-free. A missing neighbour makes the gradient NaN, even under a weight of 0.
template <TerrainFormula formula, class Real>
DIPTYCH_PORTABLE float quickValue(const Window<Real>& w, const GroundMetric& metric, const TerrainParameters& given) {
  const float value = wholeValue<formula>(w, metric, given);
  return isMissing(w.e) ? notANumber : isMissing(gradientOf(w, metric, given).p) ? needsCare : value;
}

namespace detail {

/// Puts what is missing of nine heights above their centre on the plane of the others.
DIPTYCH_PORTABLE void continuePlane(std::array<float, 9>& rises) {
  const auto either = [](float first, float second) { return isMissing(first) ? second : first; };
  // The first difference along an axis that has both its cells, starting in the middle line.
  const auto risePer = [&](int step, int across) {
    const auto along = [&](int middle) {
      return either(rises[middle + step] - rises[middle], rises[middle] - rises[middle - step]);
    };
    return either(along(4), either(along(4 - across), either(along(4 + across), 0.F)));
  };
  const float right = risePer(1, 3), down = risePer(3, 1);
  const float d = either(rises[3], -right), b = either(rises[1], -down), h = either(rises[7], down);
  const float f = either(rises[5], right);
  rises = {either(rises[0], b + d), b, either(rises[2], b + f), d, rises[4], f,
           either(rises[6], h + d), h, either(rises[8], h + f)};
}

}  // namespace detail

/// The heights above the centre, with the edge rule applied; the centre is NaN if the cell has no value.
DIPTYCH_PORTABLE_RARE Window<float> mendedWindow(const View& heights, int x, int y, int z,
                                                 const TerrainParameters& given) {
  const double centre = heights.loadUnscaled(heights.offset(x, y, z));
  std::array<float, 9> rises{};
  for (int k = 0; k < 9; ++k) {
    const int column = clamped(x + k % 3 - 1, 0, given.width - 1), row = clamped(y + k / 3 - 1, 0, given.height - 1);
    rises[k] = static_cast<float>(heights.loadUnscaled(heights.offset(column, row, z)) - centre);
  }
  // Beyond the raster lies 2 x edge - inner. On an axis of one cell all three are the same already.
  const auto extend = [&](int middle, int step, int index, int size) {
    if (index == 0) rises[middle - step] = 2 * rises[middle] - rises[middle + step];
    if (index == size - 1) rises[middle + step] = 2 * rises[middle] - rises[middle - step];
  };
  for (int k = 0; k < 3; ++k) extend(3 + k, 3, y, given.height);
  for (int k = 0; k < 3; ++k) extend(3 * k + 1, 1, x, given.width);

  if (given.oneSided) detail::continuePlane(rises);

  bool complete = x > 0 && y > 0 && x < given.width - 1 && y < given.height - 1;
  const bool hasCentre = !isMissing(rises[4]);
  for (float& rise : rises) {
    complete = complete && !isMissing(rise);
    rise = isMissing(rise) ? 0 : rise;
  }
  const float middle = hasCentre && (complete || given.computeEdges) ? 0 : notANumber;
  return {rises[0], rises[1], rises[2], rises[3], middle, rises[5], rises[6], rises[7], rises[8]};
}

DIPTYCH_PORTABLE GroundMetric metricOfRow(const View& output, int y, const TerrainParameters& given) {
  return given.rowMetrics ? given.rowMetrics[y - output.box.begin[1]] : given.metric;
}

template <TerrainFormula formula>
DIPTYCH_PORTABLE float carefulValue(const View& heights, int x, int y, int z, const GroundMetric& metric,
                                    const TerrainParameters& given) {
  const Window<float> w = mendedWindow(heights, x, y, z, given);
  return isMissing(w.e) ? notANumber : wholeValue<formula>(w, metric, given);
}

/// Calls `function` with the formula as a compile-time constant.
template <int index = 0, class Function>
void withFormula(TerrainFormula formula, const Function& function) {
  constexpr auto candidate = static_cast<TerrainFormula>(index);
  if (formula == candidate) return function(std::integral_constant<TerrainFormula, candidate>{});
  if constexpr (candidate != TerrainFormula::curvature) withFormula<index + 1>(formula, function);
}

}  // namespace diptych::kernels

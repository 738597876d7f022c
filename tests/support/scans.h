#pragma once

#include <algorithm>
#include <functional>
#include <random>

#include "core/data/acquisition.h"
#include "core/data/dataset.h"

// Photoacoustic scans of uniform spheres, in closed form. Lengths are millimetres.
namespace diptych::test {

struct Sphere {
  Vec3 centre;
  double radius = 0, pressure = 1;
};

/// Centred on +y.
inline std::vector<Vec3> arcOf(int count, double degrees, double radius = 40) {
  std::vector<Vec3> positions(count);
  for (int d = 0; d < count; ++d)
    positions[d] = Affine::rotation(zAxis, degrees * ((d + 0.5) / count - 0.5))({0, radius, 0});
  return positions;
}

/// Along x.
inline std::vector<Vec3> rowOf(int count, double pitch, double y = 0) {
  std::vector<Vec3> positions(count);
  for (int d = 0; d < count; ++d) positions[d] = {(d - (count - 1) / 2.) * pitch, y, 0};
  return positions;
}

struct Scan {
  std::vector<Vec3> detectors;
  std::vector<Sphere> spheres;
  int samples = 1600;
  double hertz = 40e6, metresPerSecond = 1500, delayMicroseconds = 0;
  double noise = 0;  ///< White, as a share of the peak.
  /// The way that sound would go at that speed in its time from a point to a detector.
  std::function<double(Vec3, Vec3)> path = [](Vec3 from, Vec3 to) { return length(to - from); };

  /// Each sphere adds P (R - ct) / 2R where |R - ct| is below its radius, averaged over a sample.
  std::vector<float> traces() const {
    const double step = 1e3 * metresPerSecond / hertz;
    std::vector<float> values(detectors.size() * samples);
    for (std::size_t d = 0; d < detectors.size(); ++d) {
      for (const auto& [centre, radius, pressure] : spheres) {
        const double way = path(centre, detectors[d]) - 1e-3 * metresPerSecond * delayMicroseconds;
        const auto integral = [&](double sample) {
          return -std::pow(std::clamp(way - sample * step, -radius, radius), 2) / 2;
        };
        for (int n = std::max<int>((way - radius) / step - 1, 0); n < samples && n < (way + radius) / step + 1; ++n)
          values[d * samples + n] +=
              pressure * (integral(n + 0.5) - integral(n - 0.5)) / step / (2 * length(centre - detectors[d]));
      }
    }
    std::mt19937 generator(1);  // NOLINT(bugprone-random-generator-seed): the same noise every time
    std::normal_distribution<float> normal;
    const double deviation = noise > 0 ? noise * *std::ranges::max_element(values) : 0;
    for (std::size_t i = 0; i < values.size() && noise > 0; ++i) values[i] += deviation * normal(generator);
    return values;
  }

  /// It does not say its speed, or its delay.
  Description description() const {
    return {.kind = Kind::signals,
            .grid = {{samples, std::ssize(detectors), 1}, Affine::scaling({1e6 / hertz, 1, 1}), Space::sinogram},
            .acquisition = std::make_shared<Acquisition>(Acquisition{hertz, detectors})};
  }

  Dataset dataset() const { return datasetInMemory(description(), traces()); }

  /// The initial pressure, summed through the thickness of the plane.
  std::vector<float> truthOn(const Grid& grid) const {
    std::vector<float> values(grid.size[0] * grid.size[1] * grid.size[2]);
    for (std::int64_t i = 0; i < std::ssize(values); ++i) {
      const Vec3 at = placeOf(grid, i);
      for (const auto& [centre, radius, pressure] : spheres)
        values[i] += 2 * pressure * std::sqrt(std::max(radius * radius - dot(at - centre, at - centre), 0.));
    }
    return values;
  }

  static Vec3 placeOf(const Grid& grid, std::int64_t cell) {
    const std::int64_t row = cell / grid.size[0], slice = row / grid.size[1];
    return grid.indexToWorld({1. * (cell % grid.size[0]), 1. * (row % grid.size[1]), 1. * slice});
  }
};

/// Pearson's.
template <class A, class B>
double correlationOf(const std::vector<A>& first, const std::vector<B>& second) {
  const double n = first.size();
  double a = 0, b = 0, aa = 0, bb = 0, ab = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const double x = first[i], y = second.at(i);
    a += x;
    b += y;
    aa += x * x;
    bb += y * y;
    ab += x * y;
  }
  return (n * ab - a * b) / std::sqrt((n * aa - a * a) * (n * bb - b * b));
}

inline double relativeError(const std::vector<float>& values, const std::vector<float>& truth) {
  double error = 0, energy = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    error += std::pow(values.at(i) - truth[i], 2);
    energy += std::pow(truth[i], 2);
  }
  return std::sqrt(error / energy);
}

}  // namespace diptych::test

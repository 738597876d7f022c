#include <array>

#include "core/io/samples/generators.h"
#include "core/io/samples/noise.h"
#include "kernels/runtime/parallel.h"

// A head made of ellipsoids, with the contrast of a T1-weighted scan. Only its left side has a lesion and a marker.
namespace diptych {
namespace {

constexpr std::array<std::int64_t, 3> size{192, 232, 104};
constexpr Vec3 spacing{1, 1, 2};
constexpr Vec3 origin{-95.5, -121.5, -117};

enum Tissue : std::uint8_t { air, softTissue, bone, fluid, greyMatter, whiteMatter, ventricle, eye, lesion, marker };
constexpr std::array<float, 10> brightness{0, 640, 110, 190, 480, 760, 170, 220, 980, 1100};

/// About the distance in millimetres to an ellipsoid's surface, and negative inside.
double outside(Vec3 point, Vec3 centre, Vec3 radii) {
  const Vec3 v = point - centre;
  const double relative = length({v.x / radii.x, v.y / radii.y, v.z / radii.z});
  return (relative - 1) * std::min({radii.x, radii.y, radii.z});
}

/// Zero along the folds of the cortex: a gyroid, bent so that it does not repeat.
float folds(Vec3 point) {
  const float x = point.x / 4.6F + 1.6F * smoothNoise(point.y / 21, point.z / 21, 1);
  const float y = point.y / 4.6F + 1.6F * smoothNoise(point.z / 21, point.x / 21, 2);
  const float z = point.z / 4.6F + 1.6F * smoothNoise(point.x / 21, point.y / 21, 3);
  return std::abs(std::sin(x) * std::cos(y) + std::sin(y) * std::cos(z) + std::sin(z) * std::cos(x));
}

Tissue brainAt(Vec3 point, Vec3 mirrored, double depth) {
  if (outside(point, {32, -22, 10}, {13, 15, 13}) < 0) return lesion;
  const Vec3 curved{mirrored.x - point.y * point.y / 150, point.y, point.z + point.y * point.y / 130};
  if (outside(curved, {8, 4, 10}, {6, 36, 11}) < 0) return ventricle;
  if (outside(mirrored, {20, 4, -8}, {10, 17, 11}) < 0) return greyMatter;
  if (std::abs(point.y) > 30 || point.z > 26) {
    if (mirrored.x < 1) return fluid;
    depth = std::min(depth, mirrored.x + 1);
  }
  if (depth > 24) return whiteMatter;
  const double fromFold = folds(point) + depth * depth / 900;
  return fromFold < 0.16 ? fluid : fromFold < 0.62 || depth < 3 ? greyMatter : whiteMatter;
}

/// x is towards the patient's left, y towards the back, z up.
Tissue tissueAt(Vec3 point) {
  const Vec3 mirrored{std::abs(point.x), point.y, point.z};
  const double vault = outside(point, {0, 4, 4}, {76, 95, 78});
  const double base = -26 - 26 * smoothStep(-50, 30, point.y) - point.z;
  const double depth = -std::max(vault + 13, base);
  if (depth > 0) return brainAt(point, mirrored, depth);
  if (outside(point, {0, 20 - point.z / 8, -90}, {9, 10, 60}) < 0) return whiteMatter;
  if (depth > -2.5) return fluid;
  if (depth > -8) return bone;
  if (outside(mirrored, {30, -66, -44}, {12, 12, 12}) < 0) return eye;
  if (outside(point, {82, -22, 0}, {6, 6, 6}) < 0) return marker;
  if (outside(mirrored, {8, -56, -66}, {5, 24, 13}) < 0) return air;

  const double face = outside(point, {0, -26, -54}, {59, 58, 58});
  const double neck = outside(point, {0, 16, -100}, {50, 54, 110});
  const double nose = outside(point, {0, -82 + (point.z + 60) / 3, -60}, {11, 17, 22});
  const double ear = outside(mirrored, {69, 8, -36}, {8, 15, 26});
  return std::min({vault, face, neck, nose, ear}) < 0 ? softTissue : air;
}

template <class T, class Value>
std::vector<T> fillVolume(Value valueAt) {
  std::vector<T> values(size[0] * size[1] * size[2]);
  parallelFor(size[1] * size[2], 64, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last; ++row) {
      const std::int64_t z = row / size[1];
      for (std::int64_t x = 0; x < size[0]; ++x) values[row * size[0] + x] = valueAt(x, row % size[1], z);
    }
  });
  return values;
}

std::vector<std::uint8_t> generateLabels() {
  return fillVolume<std::uint8_t>([](double x, double y, double z) {
    return tissueAt(origin + Vec3{x * spacing.x, y * spacing.y, z * spacing.z});
  });
}

std::vector<std::int16_t> generateScan(const std::byte* labels) {
  return fillVolume<std::int16_t>([&](std::int64_t x, std::int64_t y, std::int64_t z) {
    const auto at = [&](std::int64_t i, std::int64_t j) {
      const std::int64_t row = z * size[1] + std::clamp<std::int64_t>(j, 0, size[1] - 1);
      return brightness[static_cast<int>(labels[row * size[0] + std::clamp<std::int64_t>(i, 0, size[0] - 1)])];
    };
    const float blurred = (2 * at(x, y) + at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)) / 6;
    return static_cast<std::int16_t>(blurred * (0.96F + 0.08F * hashed(x, y, z)));
  });
}

}  // namespace

Inputs headSample() {
  const Grid grid{size, Affine::translation(origin) * Affine::scaling(spacing), Space::patient};
  const Dataset labels =
      generatedDataset({.kind = Kind::labels, .grid = grid, .encoding = {.type = ValueType::uint8}}, generateLabels);
  const auto scan = [source = labels.source] { return generateScan(source->resident({})); };
  return {generatedDataset({.kind = Kind::volume, .grid = grid, .encoding = {.type = ValueType::int16}}, scan), labels};
}

}  // namespace diptych

#include "core/io/volumes/nifti_place.h"

#include <cmath>

#include "core/data/text.h"

namespace diptych::detail::nifti {
namespace {

/// In the metadata of a volume whose coordinates are not the scanner's, such as 4 for MNI's.
constexpr const char* spaceCodeKey = "nifti space code";
/// For a qform that names another space than the sform: its code, and the 12 numbers of the map to it from the sform's.
constexpr const char* otherSpaceKey = "nifti qform";

/// Between NIfTI's RAS axes and ours, either way.
Affine flipped(const Affine& place) { return Affine::scaling({-1, -1, 1}) * place; }

/// The largest cosine between two axes.
double skewOf(const Affine& place) {
  double skew = 0;
  for (int i = 0; i < 3; ++i) {
    const Vec3 a = place.axes[i];
    const Vec3 b = place.axes[(i + 1) % 3];
    skew = std::max(skew, std::abs(dot(a, b)) / (length(a) * length(b)));
  }
  return skew;
}

Affine sformOf(const Fields& fields) {
  Affine place;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) place.axes[column][row] = fields.get(srow, 4 * row + column);
    place.origin[row] = fields.get(srow, 4 * row + 3);
  }
  return place;
}

Affine qformOf(const Fields& fields, Vec3 spacing) {
  Vec3 v{fields.get(quatern, 0), fields.get(quatern, 1), fields.get(quatern, 2)};
  const bool halfTurn = 1 - dot(v, v) < 1e-7;
  const double a = halfTurn ? 0 : std::sqrt(1 - dot(v, v));
  if (halfTurn) v = v * (1 / length(v));
  if (fields.get(pixdim, 0) < 0) spacing.z = -spacing.z;
  Affine place = Affine::scaling(spacing);
  for (Vec3& axis : place.axes) axis = axis + cross(v, cross(v, axis) + axis * a) * 2;
  place.origin = {fields.get(quatern, 3), fields.get(quatern, 4), fields.get(quatern, 5)};
  return place;
}

std::string spacingText(Vec3 v) { return toText(v.x, 5) + " x " + toText(v.y, 5) + " x " + toText(v.z, 5); }

Affine placeOf(const Fields& fields, const Grid& grid, Warnings& warnings) {
  Vec3 declared;
  for (int axis = 0; axis < 3; ++axis) {
    declared[axis] = std::abs(fields.get(pixdim, axis + 1));
    if (grid.size[axis] == 1 && !std::isnormal(declared[axis])) declared[axis] = 1;
  }
  if (fields.get(sformCode) <= 0)
    return fields.get(qformCode) > 0 ? flipped(qformOf(fields, declared)) : Affine::scaling(declared);

  Affine place = sformOf(fields);
  if (grid.size[2] == 1 && place.axes[2] == Vec3{}) place.axes[2] = {0, 0, 1};
  const Vec3 actual = Grid{.indexToWorld = place}.spacing();
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.size[axis] == 1 || std::abs(actual[axis] - declared[axis]) <= 1e-3 * actual[axis]) continue;
    warnings.push_back("has a spacing of " + spacingText(actual) + " in its sform and " + spacingText(declared) +
                       " in pixdim; the sform is used.");
    break;
  }
  if (skewOf(place) > 1e-4) {
    warnings.push_back("has an sform that is off orthogonal by " + toText(skewOf(place), 2) + "; it is used as it is.");
  }
  return flipped(place);
}

/// The b, c and d of a rotation's quaternion, whose a is not negative.
Vec3 quaternionOf(const std::array<Vec3, 3>& columns) {
  const auto m = [&](int row, int column) { return columns[column][row]; };
  // Each row is the quaternion times four times one of its parts; the one with the largest diagonal is accurate.
  const std::array<std::array<double, 4>, 4> rows{{
      {1 + m(0, 0) + m(1, 1) + m(2, 2), m(2, 1) - m(1, 2), m(0, 2) - m(2, 0), m(1, 0) - m(0, 1)},
      {m(2, 1) - m(1, 2), 1 + m(0, 0) - m(1, 1) - m(2, 2), m(0, 1) + m(1, 0), m(0, 2) + m(2, 0)},
      {m(0, 2) - m(2, 0), m(0, 1) + m(1, 0), 1 - m(0, 0) + m(1, 1) - m(2, 2), m(1, 2) + m(2, 1)},
      {m(1, 0) - m(0, 1), m(0, 2) + m(2, 0), m(1, 2) + m(2, 1), 1 - m(0, 0) - m(1, 1) + m(2, 2)},
  }};
  int best = 0;
  for (int i = 1; i < 4; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  const auto& row = rows[best];
  return Vec3{row[1], row[2], row[3]} * ((row[0] < 0 ? -0.5 : 0.5) / std::sqrt(row[best]));
}

Vec3& partOf(Affine& map, int number) { return number < 9 ? map.axes[number / 3] : map.origin; }

void noteOtherSpace(const Fields& fields, const Affine& inMillimetres, Description& description) {
  const Vec3 spacing{std::abs(fields.get(pixdim, 1)), std::abs(fields.get(pixdim, 2)), std::abs(fields.get(pixdim, 3))};
  Affine map = inMillimetres * flipped(qformOf(fields, spacing)) * description.grid.indexToWorld.inverse();
  double change = length(map.origin) / 100;  // Floats hold a position less finely than a direction.
  for (int axis = 0; axis < 3; ++axis) change += length(map.axes[axis] - Affine{}.axes[axis]);
  if (!std::isnormal(map.determinant()) || (change < 1e-4 && fields.get(qformCode) == fields.get(sformCode))) return;
  std::string& text = description.metadata[otherSpaceKey] = toText(fields.get(qformCode));
  for (int i = 0; i < 12; ++i) text += " " + toText(partOf(map, i)[i % 3] + 0.0, 10);
}

/// As SPM, FSL and nibabel take it: the first column on the right, and the origin at SPM's cell or in the middle.
Affine analyzePlace(const Fields& fields, const Grid& grid, Warnings& warnings) {
  Vec3 spacing, origin;
  bool originFits = true;
  for (int axis = 0; axis < 3; ++axis) {
    spacing[axis] = std::abs(fields.get(pixdim, axis + 1));
    if (grid.size[axis] == 1 && !std::isnormal(spacing[axis])) spacing[axis] = 1;
    origin[axis] = fields.get(analyzeOrigin, axis);
    originFits &= origin[axis] > -grid.size[axis] && origin[axis] < 2 * grid.size[axis];
  }
  origin = originFits && origin != Vec3{} ? origin - Vec3{1, 1, 1} : grid.centreIndex();
  std::string doubt = "is in Analyze's format, which does not say reliably which side is left";
  if (fields.get(analyzeOrient) != 0) doubt += " or how the slices lie";
  warnings.push_back(doubt + ". It is taken as axial, with its first column on the patient's right.");
  return Affine::scaling({spacing.x, -spacing.y, spacing.z}) * Affine::translation(origin * -1);
}

std::string noted(const Description& description, const char* key) {
  return description.metadata.contains(key) ? description.metadata.at(key) : "";
}

void writeQform(Fields& fields, const Affine& place, double spaceCode) {
  const double handedness = place.determinant() < 0 ? -1 : 1;
  const Vec3 turn =
      quaternionOf({normalised(place.axes[0]), normalised(place.axes[1]), normalised(place.axes[2]) * handedness});
  fields.set(pixdim, handedness);
  for (int row = 0; row < 3; ++row) {
    fields.set(pixdim, length(place.axes[row]), row + 1);
    fields.set(quatern, turn[row], row);
    fields.set(quatern, place.origin[row], row + 3);
  }
  fields.set(qformCode, skewOf(place) < 1e-4 ? spaceCode : 0);  // A quaternion cannot shear.
}

}  // namespace

void readPlace(const Fields& fields, Description& description, Warnings& warnings) {
  Grid& grid = description.grid;
  if (fields.analyze) {
    grid.indexToWorld = analyzePlace(fields, grid, warnings);
    return;
  }
  const int unit = static_cast<int>(fields.get(xyztUnits)) & 7;
  const Affine inMillimetres = Affine::scaling(Vec3{1, 1, 1} * (unit == 1 ? 1000 : unit == 3 ? 1e-3 : 1));
  grid.indexToWorld = inMillimetres * placeOf(fields, grid, warnings);
  const double spaceCode = fields.get(fields.get(sformCode) > 0 ? sformCode : qformCode);
  if (spaceCode > 1 && spaceCode <= 5) description.metadata[spaceCodeKey] = toText(spaceCode);
  if (fields.get(sformCode) > 0 && fields.get(qformCode) > 0) noteOtherSpace(fields, inMillimetres, description);
}

void writePlace(Fields& fields, const Description& description) {
  const Affine place = flipped(description.grid.indexToWorld);
  const double spaceCode = toNumber(noted(description, spaceCodeKey)).value_or(1);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) fields.set(srow, place.axes[column][row], 4 * row + column);
    fields.set(srow, place.origin[row], 4 * row + 3);
  }
  fields.set(sformCode, spaceCode);
  writeQform(fields, place, spaceCode);

  const std::vector<std::string> words = split(noted(description, otherSpaceKey), " ");
  if (words.size() != 13) return;
  Affine map;
  for (int i = 0; i < 12; ++i) partOf(map, i)[i % 3] = toNumber(words[i + 1]).value_or(0);
  const Affine other = flipped(map * description.grid.indexToWorld);
  if (skewOf(other) < 1e-4) writeQform(fields, other, toNumber(words[0]).value_or(1));
}

}  // namespace diptych::detail::nifti

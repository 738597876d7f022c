#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/data/geometry.h"

namespace diptych {

/// What world coordinates mean.
enum class Space {
  pixels,    ///< x right, y down.
  patient,   ///< Millimetres on ITK's LPS axes.
  ground,    ///< The CRS's units; x east, y north.
  scanner,   ///< Millimetres on a photoacoustic array's own axes.
  sinogram,  ///< x is time in microseconds, y the detector's number.
};

/// A coordinate reference system, with what is needed to measure the ground in it.
struct Crs {
  std::string wkt;   ///< Empty when unknown; a unit is then taken as a metre.
  std::string name;  ///< For people, such as "NAD27 / UTM zone 10N (EPSG:26710)".
  bool geographic = false;
  double unit = 1;  ///< Metres per unit, or degrees per unit when geographic.
  double semiMajorMetres = 6378137;
  double flattening = 1 / 298.257223563;
  bool operator==(const Crs&) const = default;
};

/// Where cells lie in the world.
struct Grid {
  std::array<std::int64_t, 3> size{1, 1, 1};
  Affine indexToWorld;  ///< Whole indices are the centres of cells.
  Space space = Space::pixels;
  Crs crs;

  /// The distance between neighbouring cells on each axis, in world units.
  Vec3 spacing() const;
  /// The index (n - 1) / 2.
  Vec3 centreIndex() const;
  /// The length of one world unit along each world axis at a cell, in the unit that steps measure in. On the ground
  /// that is metres, which vary with latitude in a geographic CRS; elsewhere it is 1.
  Vec3 unitLengthAt(Vec3 index) const;
  /// Maps an offset in cells, at a cell, to lengths along the world's axes in the unit that steps measure in.
  Affine metricAt(Vec3 index) const;
  /// That unit: "px", "mm" or "m".
  std::string lengthUnit() const;
  /// The grid over the same ground whose cells are `factors` of this one's; its last cells may overhang.
  Grid coarsened(const std::array<std::int64_t, 3>& factors) const;
  bool operator==(const Grid&) const = default;
};

/// True if the sizes are equal and no cell of one is more than a thousandth of a cell from the other's.
bool coincide(const Grid& a, const Grid& b);

/// Size, spacing and origin in one line, for messages.
std::string toText(const Grid& grid);

}  // namespace diptych

#pragma once

#include <optional>
#include <vector>

#include "core/data/description.h"

namespace diptych {

struct Viewport;

/// A place on the screen, in pixels from the top left corner of a view.
struct Point {
  double x = 0, y = 0;
};

/// The way a slice faces, named by the world axis that it is square to.
enum class Plane { sagittal, coronal, axial };

/// Looks straight at a plane of the world.
struct Camera {
  Vec3 centre;
  Vec3 right{1, 0, 0}, down{0, 1, 0};  ///< The world's length of one pixel.
  double width = 1, height = 1;

  Point toScreen(Vec3 world) const;
  Vec3 toWorld(Point screen) const;
  /// Of length 1, into the screen.
  Vec3 normal() const;
  /// Magnified about a point, which stays where it is.
  Camera zoomed(double factor, Point about) const;
  /// The same view in finer pixels.
  Camera refined(double pixelsPerPixel) const;
  Viewport viewport() const;
  bool operator==(const Camera&) const = default;
};

/// True if the data is more than one cell thick on every axis.
bool isVolume(const Grid& grid);
/// The last axis on which the data is one cell thick; z for a volume.
int flatAxis(const Grid& grid);
/// The plane that flat data lies in; axial for a volume.
Plane mainPlane(const Grid& grid);
/// The grid's axis that is most nearly square to a plane with this normal.
int axisAlong(const Grid& grid, Vec3 normal);
Vec3 worldCentre(const Grid& grid);
Vec3 worldOf(const Grid& grid, const Index& cell);
/// The outer corners of the outermost cells; bit n of a corner's number is set at the far end of axis n.
std::vector<Vec3> worldCorners(const Grid& grid);
/// The cell that holds a position, if any does.
std::optional<Index> cellAt(const Grid& grid, Vec3 world);

/// The cells of flat data that a camera sees, in every frame and wavelength. It may be empty.
Region visibleRegion(const Description& data, const Camera& camera);

/// Shows all of `data`, and of `other` if given, as its readers expect it: north up, a patient as in radiology, depth
/// running down from a line array. Lengths are true, except in a sinogram, which is stretched to fill the view.
Camera fittedCamera(const Description& data, Plane plane, double width, double height, const Grid* other = nullptr);

}  // namespace diptych

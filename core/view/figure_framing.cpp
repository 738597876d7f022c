#include "core/view/figure_framing.h"

#include <algorithm>
#include <cmath>

#include "core/io/crs.h"
#include "core/steps/terrain/carried_contours.h"
#include "core/view/contours_in_view.h"
#include "core/view/final_patches.h"

namespace diptych::detail {
namespace {

struct Bounds {
  Point low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};

  void add(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
};

std::optional<Camera> croppedTo(Camera camera, const Bounds& bounds) {
  const Point low{std::max(bounds.low.x, 0.0), std::max(bounds.low.y, 0.0)};
  const Point high{std::min(bounds.high.x, camera.width), std::min(bounds.high.y, camera.height)};
  if (!(high.x > low.x && high.y > low.y)) return std::nullopt;
  camera.centre = camera.toWorld({(low.x + high.x) / 2, (low.y + high.y) / 2});
  camera.width = high.x - low.x;
  camera.height = high.y - low.y;
  return camera;
}

void addOpaquePart(const Picture& picture, const Camera& camera, Bounds& bounds) {
  const auto isOpaque = [](std::uint32_t pixel) { return pixel >> 24 != 0; };
  for (std::int64_t y = 0; y < picture.height; ++y) {
    const std::uint32_t *row = &picture.pixels[y * picture.width], *end = row + picture.width;
    const std::uint32_t* first = std::find_if(row, end, isOpaque);
    if (first == end) continue;
    while (!isOpaque(end[-1])) --end;
    for (const double x : {first - row, end - row}) {
      for (const double edge : {y, y + 1}) {
        bounds.add(camera.toScreen(picture.corner + picture.row * (x / picture.width) +
                                   picture.column * (edge / picture.height)));
      }
    }
  }
}

}  // namespace

std::optional<Camera> croppedTo(const Camera& camera, const std::vector<Grid>& grids) {
  Bounds bounds;
  for (const Grid& grid : grids) {
    for (const Vec3 corner : worldCorners(grid)) bounds.add(camera.toScreen(corner));
  }
  return croppedTo(camera, bounds);
}

std::optional<Camera> croppedToPictures(const Frame& frame, std::size_t slice) {
  constexpr double nearlyAll = 0.95;
  const Camera& camera = frame.request.slices[slice].camera;
  Bounds bounds;
  for (const Side side : bothSides) {
    const Panel& panel = frame.slices[slice][side];
    // The background of labels is transparent, and yet it is data.
    if (panel.picture && !panel.labels && frame.legends[side].colouring.method == Colouring::Method::labels)
      return std::nullopt;
    for (const auto& picture : {panel.picture, panel.labels}) {
      if (picture) addOpaquePart(*picture, camera, bounds);
    }
  }
  const std::optional<Camera> cropped = croppedTo(camera, bounds);
  if (cropped && cropped->width > nearlyAll * camera.width && cropped->height > nearlyAll * camera.height)
    return std::nullopt;
  return cropped;
}

void traceForPrint(Engine& engine, const Inputs& inputs, Frame& frame, std::size_t slice, double widthMillimetres,
                   const Job& job) {
  // Lines are thinned where they would be five of these pixels apart, on average.
  constexpr double pixelsPerMillimetre = 10;
  const FrameRequest& request = frame.request;
  const auto& [pixels, wanted] = request.slices[slice];
  const Camera camera = pixels.refined(widthMillimetres * pixelsPerMillimetre / pixels.width);
  for (const Side side : bothSides) {
    auto& contours = frame.legends[side].description.contours;
    if (!contours || !wanted[side]) continue;
    const ViewRequest heights{side,
                              Layer::values,
                              camera.refined(0.5).viewport(),
                              request.frame,
                              request.wavelength,
                              0,
                              contourHeightsOf(request.layers[side])};
    contours =
        contoursInView(*frame.slices[slice][side].patch->full.contours,
                       finalPatches(engine, inputs, request.recipe, {heights}, job).front(), camera, nullptr, job.stop);
  }
}

double degreesToNorth(const Grid& map, Vec3 world) { return degreesToNorth(GlobeLocator(map.crs), map, world); }

double degreesToNorth(const GlobeLocator& globe, const Grid& map, Vec3 world) {
  if (map.crs.wkt.empty() || map.crs.geographic) return 0;
  const double step = 10 / map.crs.unit;
  const auto here = globe.locate(world), east = globe.locate(world + Vec3{step, 0, 0}),
             north = globe.locate(world + Vec3{0, step, 0});
  if (!here || !east || !north) return 0;
  // Along a meridian the longitude stays, and the latitude rises.
  const double acrossX = std::remainder(east->longitude - here->longitude, 360),
               acrossY = std::remainder(north->longitude - here->longitude, 360);
  const double rise = -acrossY * (east->latitude - here->latitude) + acrossX * (north->latitude - here->latitude);
  const double way = std::copysign(1, rise);
  return std::atan2(-acrossY * way, acrossX * way) / radiansPerDegree;
}

}  // namespace diptych::detail

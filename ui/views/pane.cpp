#include "ui/views/pane.h"

#include <algorithm>
#include <cmath>

#include "ui/model/document.h"

namespace diptych {

std::optional<Pane> paneFor(const Document& document, Slot slot) {
  if (!document.isOpen()) return std::nullopt;
  const bool comparable = document.sidesAreComparable();
  if (slot == Slot::input) {
    if (comparable || document.compare() == Compare::result) return std::nullopt;
    return Pane{"input", mainPlane(document.shown(Side::before).grid), {true, false}};
  }

  Pane pane{.sides = {comparable, true}};
  const Grid& grid = shownData(document, pane).grid;
  pane.ofVolume = isVolume(grid);
  if (slot != Slot::main && !pane.ofVolume) return std::nullopt;
  pane.plane = slot == Slot::main ? mainPlane(grid) : slot == Slot::coronal ? Plane::coronal : Plane::sagittal;
  pane.name = pane.plane == Plane::axial ? "axial" : pane.plane == Plane::coronal ? "coronal" : "sagittal";
  return pane;
}

const Grid& slicedGrid(const Document& document, const Pane& pane) {
  const Grid &own = shownData(document, pane).grid, &result = document.shown(Side::after).grid;
  if (!pane.ofVolume || !pane.sides.after || !isVolume(result)) return own;
  const Vec3 crosshair = document.view().crosshair.value_or(worldCentre(own));
  const auto coarsest = [](const Grid& grid) {
    return std::max({grid.spacing().x, grid.spacing().y, grid.spacing().z});
  };
  const bool isFiner = coarsest(result) < 0.999 * coarsest(own);
  return cellAt(result, crosshair) && (isFiner || !cellAt(own, crosshair)) ? result : own;
}

Vec3 crosshairOf(const Document& document, const Pane& pane) {
  const Grid& grid = slicedGrid(document, pane);
  const std::optional<Vec3> chosen = pane.ofVolume ? document.view().crosshair : std::nullopt;
  const Grid& own = shownData(document, pane).grid;
  Vec3 index =
      !chosen && &grid == &own ? grid.centreIndex() : grid.indexToWorld.inverse()(chosen.value_or(worldCentre(own)));
  for (int axis = 0; axis < 3; ++axis)
    index[axis] = std::clamp(std::floor(index[axis] + 0.5), 0.0, grid.size[axis] - 1.0);
  return grid.indexToWorld(index);
}

const Description& shownData(const Document& document, const Pane& pane) {
  return document.shown(pane.sides.before && document.compare() != Compare::result ? Side::before : Side::after);
}

}  // namespace diptych

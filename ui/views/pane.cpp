#include "ui/views/pane.h"

#include "ui/model/document.h"

namespace diptych {

bool sidesAreComparable(const Document& document) {
  return document.input().grid.space == document.output().grid.space;
}

std::optional<Pane> paneFor(const Document& document, Slot slot) {
  if (!document.isOpen()) return std::nullopt;
  const bool comparable = sidesAreComparable(document);
  if (slot == Slot::input) {
    if (comparable) return std::nullopt;
    return Pane{"input", mainPlane(document.input().grid), {true, false}};
  }

  Pane pane{.sides = {comparable, true}};
  const Grid& grid = subjectOf(document, pane).grid;
  pane.ofVolume = isVolume(grid);
  if (slot != Slot::main && !pane.ofVolume) return std::nullopt;
  pane.plane = slot == Slot::main ? mainPlane(grid) : slot == Slot::coronal ? Plane::coronal : Plane::sagittal;
  pane.name = pane.plane == Plane::axial ? "axial" : pane.plane == Plane::coronal ? "coronal" : "sagittal";
  return pane;
}

const Description& subjectOf(const Document& document, const Pane& pane) {
  return pane.sides.before ? document.input() : document.output();
}

}  // namespace diptych

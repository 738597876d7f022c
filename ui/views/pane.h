#pragma once

#include <optional>
#include <string>

#include "core/view/frame.h"

namespace diptych {

class Document;

/// The slice views that there can be. A frame has one slice for each, in this order.
enum class Slot { main, coronal, sagittal, input };
constexpr int slotCount = 4;

/// What a slice view is for.
struct Pane {
  std::string name;  ///< As in `ViewSettings::framings`.
  Plane plane = Plane::axial;
  BySide<bool> sides{true, true};
  bool ofVolume = false;
};

/// Nothing if the document has no use for the slot.
std::optional<Pane> paneFor(const Document& document, Slot slot);

/// The centre of the cell at which a pane's slices meet.
Vec3 crosshairOf(const Document& document, const Pane& pane);

/// The data that a pane's camera is made for.
const Description& shownData(const Document& document, const Pane& pane);

/// Whose slices are stepped through at the crosshair: the result's where they are finer, or where there are no others.
const Grid& slicedGrid(const Document& document, const Pane& pane);

}  // namespace diptych

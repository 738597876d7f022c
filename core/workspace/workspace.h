#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/io/open.h"
#include "core/recipe/recipe.h"
#include "core/view/frame.h"
#include "core/view/solid_look.h"

namespace diptych {

/// Something drawn on a slice to be measured, in the result's world coordinates.
struct Mark {
  enum class Shape {
    line,       ///< From the first point to the second.
    rectangle,  ///< Four points, in order around it.
    ellipse,    ///< The one that touches the sides of such a rectangle.
    polygon,
    angle,  ///< Three points, with the corner second.
  };
  std::string name;
  Shape shape = Shape::rectangle;
  std::vector<Vec3> points;
  bool operator==(const Mark&) const = default;
};

/// All that undo takes back.
struct Edits {
  Recipe recipe;
  Looks looks;
  std::vector<Mark> marks;
  bool operator==(const Edits&) const = default;
};

/// Where the user has moved a slice view to.
struct Framing {
  Vec3 centre;
  double pixelLength = 1;  ///< In world units, across the screen.
  bool operator==(const Framing&) const = default;
};

/// Where the eye of the 3D view is.
struct Orbit {
  double azimuthDegrees = 25, altitudeDegrees = 26;
  double zoom = 1;
  Vec3 pan;  ///< From the middle of the data to what the eye looks at, in radii of the data.
  bool operator==(const Orbit&) const = default;
};

/// How the work is looked at. None of it changes a result.
struct ViewSettings {
  Compare compare = Compare::wipe;
  double wipe = 0.5;  ///< The share of the width that shows before.
  /// By pane: "axial", "coronal", "sagittal", and "input" for an input in another space. Others fit their data.
  std::map<std::string, Framing> framings;
  std::string soloPane;           ///< One of those or "3d", if it fills the window.
  std::optional<Vec3> crosshair;  ///< Where the slices of a volume meet; by default at its centre.
  std::int64_t frame = 0, wavelength = 0;
  int channel = allColours;
  std::optional<std::size_t> lastStep;  ///< Shows the result of this step instead of the whole recipe's.
  double labelOpacity = 0.25;
  bool deformedGrid = false;
  bool overlays = true;
  Orbit orbit;
  double exaggeration = 1.5;
  BySide<std::string> layers;  ///< Shown in place of the input and of the result, unless empty.
  bool linked = true;          ///< Those layers share their look with the other side if they show the same quantity.
  bool smooth = true;          ///< Interpolates between enlarged cells.
  LabelLook labelLook;
  SolidLook solidLook;
  bool operator==(const ViewSettings&) const = default;
};

/// How to open what a recipe works on.
struct InputNames {
  std::string image;
  std::string labels;  ///< May be empty.
  OpenOptions options;
  LayerFiles layers;
};

/// A piece of work, as a `.diptych` file keeps it.
struct Workspace {
  InputNames inputs;
  Edits edits;
  ViewSettings view;
};

}  // namespace diptych

#include "ui/figure/figure_setup.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/view/figure_framing.h"
#include "core/view/keys.h"
#include "core/workspace/places.h"
#include "ui/figure/figure_layout.h"
#include "ui/model/workbench.h"
#include "ui/views/pane.h"

namespace diptych {
namespace {

constexpr std::array sliceSlots{Slot::main, Slot::coronal, Slot::sagittal};

Camera fittedTo(const Document& document, const Pane& pane, double width) {
  const Grid* other = pane.sides.before && pane.sides.after ? &document.shown(Side::after).grid : nullptr;
  Camera camera = fittedCamera(shownData(document, pane), pane.plane, width, 0.75 * width, other);
  camera.centre = camera.centre + camera.normal() * dot(crosshairOf(document, pane) - camera.centre, camera.normal());
  return camera;
}

BySide<bool> shownSides(FigureSides sides) { return {sides != FigureSides::after, sides != FigureSides::before}; }

FigureView viewOf(const Workbench& workbench, Slot slot, const FigureOptions& options) {
  const Document& document = workbench.document;
  const Pane pane = *paneFor(document, slot);
  const BySide<bool> wanted = shownSides(*options.sides);
  FigureView view{.name = pane.name,
                  .grid = shownData(document, pane).grid,
                  .sides = {pane.sides.before && wanted.before, pane.sides.after && wanted.after}};
  const SliceRequest onScreen = workbench.previewer.currentRequest().slices.at(static_cast<std::size_t>(slot));
  const bool isZoomed =
      !options.allData && document.view().framings.contains(pane.name) && onScreen.wanted != BySide<bool>{};
  std::vector<Grid> grids;
  for (const Side side : bothSides) {
    if (view.sides[side]) grids.push_back(document.shown(side).grid);
  }
  const auto camera = detail::croppedTo(isZoomed ? onScreen.camera : fittedTo(document, pane, 1000), grids);
  if (!camera) throw usageError("none of the data is in view.");
  view.camera = *camera;
  return view;
}

/// The slices of one world get one scale, and any other view the height of the tallest.
void matchScales(std::vector<FigureView>& views) {
  const auto isApart = [](const FigureView& view) { return view.isSolid() || view.name == "input"; };
  const auto first = std::ranges::find_if_not(views, isApart);
  if (first == views.end()) return;
  const double pixelLength = length(first->camera.down);
  double tallest = 0;
  for (FigureView& view : views) {
    if (isApart(view)) continue;
    view.camera = view.camera.refined(length(view.camera.down) / pixelLength);
    tallest = std::max(tallest, view.camera.height);
  }
  for (FigureView& view : views) {
    if (isApart(view)) view.camera = view.camera.refined(tallest / view.camera.height);
  }
}

/// Of a view's pictures, in the figure's units.
double widthOf(const FigureLayout& layout, std::size_t view) {
  return std::ranges::find(layout.panels, view, &FigurePanel::view)->area.width();
}

FrameRequest requestFor(const Figure& figure) {
  const FigureLayout layout = layOut(figure);
  FrameRequest request = figure.request;
  request.slices.clear();
  for (std::size_t i = 0; i < figure.views.size() && !figure.views[i].isSolid(); ++i) {
    const FigureView& view = figure.views[i];
    const double pixels = widthOf(layout, i) * figure.options.dpi / figureUnitsPerInch;
    request.slices.push_back({view.camera.refined(pixels / view.camera.width), view.sides});
  }
  if (request.gridSpacing > 0 && !request.slices.empty())
    request.gridSpacing = request.slices.front().camera.height / gridLinesDown;
  // A side that is left out still has a say in how the other is coloured, and the 3D view's legend is a slice's.
  const bool onlySolid = request.slices.empty();
  for (SliceRequest slice : figure.request.slices) {
    for (const Side side : bothSides)
      slice.wanted[side] &= onlySolid || std::ranges::none_of(request.slices, [&](auto& s) { return s.wanted[side]; });
    request.slices.push_back(slice);
  }
  return request;
}

}  // namespace

std::vector<SliceRequest> fittedSlices(const Document& document) {
  std::vector<SliceRequest> slices(slotCount, {.wanted = {false, false}});
  for (int slot = 0; slot < slotCount; ++slot) {
    if (const auto pane = paneFor(document, static_cast<Slot>(slot)))
      slices[slot] = {fittedTo(document, *pane, 800), pane->sides};
  }
  return slices;
}

std::vector<std::string> sliceViewsOf(const Document& document) {
  std::vector<std::string> names;
  for (const Slot slot : sliceSlots) {
    if (const auto pane = paneFor(document, slot)) names.push_back(pane->name);
  }
  return names;
}

bool isZoomedIn(const Workbench& workbench) {
  // A table that appears under a fitted view hides up to a third of it.
  constexpr double clearlyCloser = 0.65;
  const Document& document = workbench.document;
  const std::vector<SliceRequest> onScreen = workbench.previewer.currentRequest().slices;
  return std::ranges::any_of(sliceSlots, [&](Slot slot) {
    const std::optional<Pane> pane = paneFor(document, slot);
    if (!pane || !document.view().framings.contains(pane->name)) return false;
    const Camera& camera = onScreen.at(static_cast<std::size_t>(slot)).camera;
    const Camera fitted = fittedCamera(shownData(document, *pane), pane->plane, camera.width, camera.height);
    return length(camera.right) < clearlyCloser * length(fitted.right);
  });
}

FigureParts possibleParts(const Document& document) {
  const Space space = document.shown(Side::after).grid.space;
  return {.legend = true, .scaleBar = space != Space::sinogram, .northArrow = space == Space::ground, .ticks = true};
}

bool canShow(const Document& document, FigureSides sides) {
  const Compare compare = document.compare();
  return sides != FigureSides::compared || (compare != Compare::sideBySide && compare != Compare::result);
}

FigureOptions completed(FigureOptions options, const Document& document) {
  const Compare compare = document.compare();
  if (!options.sides) {
    const bool isOwnPicture = compare == Compare::difference || compare == Compare::checkerboard;
    options.sides = isOwnPicture                                                      ? FigureSides::compared
                    : compare == Compare::sideBySide && document.sidesAreComparable() ? FigureSides::both
                                                                                      : FigureSides::after;
  }
  if (!canShow(document, *options.sides))
    throw usageError("the sides are not compared in one picture: by a wipe, a difference or a checkerboard.");

  const Space space = document.shown(Side::after).grid.space;
  const FigureParts possible = possibleParts(document);
  if (!options.parts) {
    options.parts = {true, possible.scaleBar && space != Space::pixels, possible.northArrow,
                     space != Space::pixels && space != Space::patient};
  }
  if (options.parts->northArrow && !possible.northArrow) throw usageError("only a map has a north arrow.");
  if (options.parts->scaleBar && !possible.scaleBar) throw usageError("a sinogram has ticks, and no scale bar.");

  const std::vector<std::string> names = sliceViewsOf(document);
  const std::string& solo = document.view().soloPane;
  if (options.views.empty()) options.views = std::ranges::count(names, solo) > 0 ? std::vector{solo} : names;
  for (const std::string& name : options.views) {
    if (name != "3d" && std::ranges::count(names, name) == 0)
      throw usageError("this data has no view '" + name + "', only " + join(names, ", ") + ".");
  }
  detail::checkFigureSize(options);
  return options;
}

Figure setUpFigure(const Workbench& workbench, const FigureOptions& options) {
  const Document& document = workbench.document;
  Figure figure{.options = completed(options, document),
                .inputs = document.inputs(),
                .request = workbench.previewer.currentRequest(),
                .settings = document.view(),
                .marks = document.edits().marks,
                .comparable = document.sidesAreComparable()};
  if (!figure.isCompared()) figure.request.compare = Compare::sideBySide;
  figure.request.slices.clear();
  for (const Slot slot : {Slot::main, Slot::input}) {
    if (const auto pane = paneFor(document, slot))
      figure.request.slices.push_back({fittedTo(document, *pane, 256), pane->sides});
  }
  const std::size_t last = document.view().lastStep.value_or(document.recipe().steps.size());
  for (const auto& place :
       detail::placesOf(document.recipe(), document.outline(), last, document.shown(Side::after).grid)) {
    if (place.world) figure.pins.push_back(*place.world);
  }

  const BySide<bool> sides = shownSides(*figure.options.sides);
  const auto isChosen = [&](const std::string& name) { return std::ranges::count(figure.options.views, name) > 0; };
  if (!figure.comparable && sides.before) figure.views.push_back(viewOf(workbench, Slot::input, figure.options));
  for (const Slot slot : sliceSlots) {
    const auto pane = paneFor(document, slot);
    if (pane && isChosen(pane->name) && (figure.comparable || sides.after))
      figure.views.push_back(viewOf(workbench, slot, figure.options));
  }
  if (isChosen("3d") && (figure.comparable || sides.after)) {
    const Grid& grid = document.shown(Side::after).grid;
    const Camera shape{.width = figure.views.empty() || !isVolume(grid) ? 1.4 : 1, .height = 1};
    figure.views.push_back({"3d", shape, grid, {sides.before && figure.comparable, sides.after}});
  }
  matchScales(figure.views);
  return figure;
}

void computeFigure(Engine& engine, Figure& figure, const Job& job) {
  std::shared_ptr<const Frame> frame = finalFrame(engine, figure.inputs, requestFor(figure), job);
  const auto slices = static_cast<std::size_t>(std::ranges::count(figure.views, false, &FigureView::isSolid));
  bool cropped = false;
  for (std::size_t i = 0; i < slices; ++i) {
    const std::optional<Camera> camera = detail::croppedToPictures(*frame, i);
    if (camera) figure.views[i].camera = *camera;
    cropped |= camera.has_value();
  }
  if (cropped) {
    matchScales(figure.views);
    frame = finalFrame(engine, figure.inputs, requestFor(figure), job);
  }

  for (const Side side : bothSides) {
    if (!figure.options.parts->legend || !shownSides(*figure.options.sides)[side]) continue;
    figure.keys[side] = detail::keysOf(engine, figure.inputs, *frame, side, figure.settings.labelOpacity,
                                       figure.solidLabels[side], job);
    // Surfaces have the colours of their labels alone.
    if (slices == 0 && figure.settings.solidLook.style == SolidLook::Style::labelSurfaces &&
        !figure.solidLabels[side].empty())
      std::erase_if(figure.keys[side], [](const detail::ColourKey& key) { return key.swatches.empty(); });
  }
  figure.frame = frame;
  const auto printed = std::make_shared<Frame>(*frame);
  const FigureLayout layout = layOut(figure);
  for (std::size_t i = 0; i < slices; ++i) {
    const FigureView& view = figure.views[i];
    if (view.grid.space != Space::ground) continue;
    for (const Side side : bothSides) {
      if (view.sides[side]) figure.northDegrees[side] = detail::degreesToNorth(view.grid, view.camera.centre);
    }
    const double millimetres = widthOf(layout, i) / figureUnitsPerInch * detail::millimetresPerInch;
    detail::traceForPrint(engine, figure.inputs, *printed, i, millimetres, job);
  }
  figure.frame = printed;
}

}  // namespace diptych

#include "core/view/solid.h"

#include <algorithm>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/data/height_unit.h"
#include "core/data/thin_lines.h"
#include "core/run/resampled.h"
#include "core/steps/terrain/carried_contours.h"
#include "core/view/contours_in_view.h"
#include "core/view/difference.h"
#include "core/view/final_patches.h"
#include "core/view/label_pixels.h"
#include "core/view/label_source.h"
#include "core/view/sides.h"
#include "core/view/solid_export.h"
#include "core/view/solid_voxels.h"
#include "core/view/surface_contours.h"

namespace diptych {
namespace {

/// How far beyond its drape, as a share of it, the ground is still drawn: the last cells of a shrunken copy overhang.
constexpr double drapeOverhang = 0.01;

/// `toScene` takes the world's x and y with a height as z.
Surface toSurface(const Patch& heights, Picture drape, const Affine& toScene) {
  if (heights.values.empty() || drape.width == 0) return {};
  const Grid& grid = heights.description.grid;
  const std::int64_t width = grid.size[0], height = grid.size[1];
  const auto heightAt = [&](std::int64_t x, std::int64_t y) { return heights.values[y * width + x]; };
  const auto worldAt = [&](std::int64_t x, std::int64_t y, float fallback) {
    x = std::clamp<std::int64_t>(x, 0, width - 1);
    y = std::clamp<std::int64_t>(y, 0, height - 1);
    Vec3 world = worldOf(grid, {x, y});
    world.z = std::isfinite(heightAt(x, y)) ? heightAt(x, y) : fallback;
    return world;
  };
  const auto append = [](std::vector<float>& list, Vec3 v) {
    list.insert(list.end(), {float(v.x), float(v.y), float(v.z)});
  };
  const Affine toDrape = Affine{{drape.row, drape.column, {0, 0, 1}}, drape.corner}.inverse();

  Surface surface{.drape = std::move(drape)};
  for (std::int64_t y = 0; y < height; ++y) {
    for (std::int64_t x = 0; x < width; ++x) {
      const Vec3 world = worldAt(x, y, 0), onDrape = toDrape(world);
      const Vec3 normal = cross(toScene.direction(worldAt(x + 1, y, world.z) - worldAt(x - 1, y, world.z)),
                                toScene.direction(worldAt(x, y + 1, world.z) - worldAt(x, y - 1, world.z)));
      append(surface.points, toScene(world));
      append(surface.normals, normal * (1 / std::copysign(length(normal), normal.z)));
      surface.drapeAt.insert(surface.drapeAt.end(), {float(onDrape.x), float(onDrape.y)});
      if (x == 0 || y == 0) continue;
      // A layer may cover only a part of the ground.
      if (std::max(std::abs(onDrape.x - 0.5), std::abs(onDrape.y - 0.5)) > 0.5 + drapeOverhang) continue;
      if (!std::isfinite(heightAt(x, y) + heightAt(x - 1, y) + heightAt(x, y - 1) + heightAt(x - 1, y - 1))) continue;
      // Anticlockwise from above, so that the lit face is the upper one.
      const auto here = static_cast<std::int32_t>(y * width + x),
                 opposite = static_cast<std::int32_t>(here - width - 1);
      const auto [first, second] = normal.z > 0 ? std::pair(here - 1, opposite + 1) : std::pair(opposite + 1, here - 1);
      surface.triangles.insert(surface.triangles.end(), {here, first, opposite, here, opposite, second});
    }
  }
  return surface;
}

/// Before on after's cells.
Patch movedOnto(const Patch& before, const Patch& after) {
  Patch moved{before.description, resampled(before, after.description.grid), before.full};
  moved.description.grid = after.description.grid;
  return moved;
}

/// The picture of some labels, over an image.
Picture laidOver(Picture picture, const Patch& labels, const Patch& image, double opacity) {
  const Interval range = automaticRange(image.full, histogramOf({&image}, shownChannel(image.full, allColours)));
  Picture below = toPicture(movedOnto(image, labels), colouringOf(image.full, {}, range, allColours), {0, 0, 1});
  opacity = detail::opacityOverImage(labels.full, opacity);
  for (std::int64_t i = 0; i < std::int64_t{below.width} * below.height; ++i) {
    if (picture.pixels[i] != 0) below.pixels[i] = blend(below.pixels[i], picture.pixels[i], opacity);
  }
  return below;
}

/// Gives every other block of after's colours those of before, which lie on the same cells.
void chequer(const std::uint32_t* before, std::uint32_t* after, const std::array<std::int64_t, 3>& size) {
  const std::int64_t side = divideUp(std::ranges::max(size), size[2] > 1 ? 4 : 10);
  for (std::int64_t cell = 0; cell < size[0] * size[1] * size[2]; ++cell) {
    const std::int64_t x = cell % size[0], y = cell / size[0] % size[1], z = cell / size[0] / size[1];
    if ((x / side + y / side + z / side) % 2 == 0) after[cell] = before[cell];
  }
}

/// The heights that a side is draped on: a recipe's result, or the input of this name.
struct Ground {
  Recipe recipe;
  std::string layer;
};

/// Follows a layer, or the result if the name is empty, back along its branch to the last that is still heights.
Ground groundOf(const Inputs& inputs, const Recipe& recipe, std::string name) {
  const Outline whole = outline(inputs, recipe);
  for (std::size_t count = recipe.steps.size();; name = recipe.steps[--count].from) {
    if (const LayerOutline* layer = detail::findLayer(whole, name)) {
      const bool isElevation = layer->description.kind == Kind::elevation;
      if (!layer->step) return {.layer = isElevation && layer->description.holdsHeights() ? name : ""};
      count = *layer->step + 1;
    }
    if (count == 0) return {};
    const Recipe part = detail::upTo(recipe, count - 1);
    if (subjectOf(outline(inputs, part).output) == subjectOf(inputs.image.description)) return {part};
  }
}

double meanHeight(const Patch& heights) { return histogramOf({&heights}, 0).mean; }

/// Heights in another CRS than what is draped on them follow it there.
Ground groundUnder(const Inputs& inputs, Ground ground, const Grid& drape) {
  const Grid grid = detail::describeSides(inputs, outline(inputs, ground.recipe), {"", ground.layer}).after.grid;
  if (detail::shareWorld(grid, drape)) return ground;
  ground.recipe.steps.push_back({.op = "reproject", .values = {{"crs", drape.crs.wkt}}, .from = ground.layer});
  return {ground.recipe};
}

class SolidMaker {
 public:
  SolidMaker(Engine& engine, const Inputs& inputs, const FrameRequest& request, const detail::SolidOptions& options,
             bool coarseWillDo, const Job& job)
      : engine_(engine),
        inputs_(inputs),
        request_(request),
        options_(options),
        coarseWillDo_(coarseWillDo),
        job_(job),
        isGround_(inputs.image.description.kind == Kind::elevation) {}

  Solids make() && {
    takeValues();
    if (!values_.before && !values_.after) return std::move(solids_);
    const Grid& grid = (values_.before ? values_.before : values_.after)->full.grid;
    middle_ = worldCentre(grid);
    metres_ = grid.unitLengthAt(grid.centreIndex());
    solids_.radius = length(Affine::scaling(metres_)(worldCorners(grid).front() - middle_));
    for (const Side side : bothSides) {
      if (values_[side]) isGround_ ? makeGround(side) : makeVolume(side);
    }
    if (compare_ == Compare::checkerboard) makeCheckerboard();
    return std::move(solids_);
  }

 private:
  ViewRequest whole(Side side, const std::string& name, Layer layer, std::int64_t limit) const {
    return {side, layer, {}, request_.frame, request_.wavelength, limit, name};
  }

  /// Of the first request.
  std::shared_ptr<const Patch> patchOf(const Recipe& recipe, const std::vector<ViewRequest>& wanted) {
    auto patch = finalPatches(engine_, inputs_, recipe, wanted, job_, coarseWillDo_).front();
    solids_.exact &= patch->exact;
    return patch;
  }

  void takeValues() {
    const BySide<Description> data = detail::describeSides(inputs_, outline(inputs_, request_.recipe), request_.layers);
    const bool showsBefore =
        request_.compare != Compare::result && detail::shareWorld(data.before.grid, data.after.grid);
    for (const Side side : bothSides) {
      solids_.legends[side].description = data[side];
      if ((!isGround_ && !isVolume(data[side].grid)) || (side == Side::before && !showsBefore)) continue;
      const std::int64_t limit = isGround_ ? options_.limits.drape : options_.limits.voxels;
      values_[side] = patchOf(request_.recipe, {whole(side, request_.layers[side], Layer::values, limit)});
    }
    if (values_.before && values_.after) compare_ = request_.compare;
    if (compare_ == Compare::difference) {
      const int channel = shownChannel(data.after, request_.channel);
      values_.after = std::make_shared<Patch>(differenceOf(*values_.before, *values_.after, channel));
    }
    for (const Side side : bothSides) {
      if (!values_[side]) continue;
      const int channel = shownChannel(values_[side]->full, request_.channel);
      solids_.legends[side] = {.description = values_[side]->full,
                               .histogram = histogramOf({values_[side].get()}, channel)};
    }
    chooseColourings(solids_.legends, request_);
  }

  Picture drapeOf(const Patch& patch, Side side) const {
    const Colouring& colouring = solids_.legends[side].colouring;
    Picture drape = toPicture(patch, colouring, {0, 0, 1});
    if (colouring.method == Colouring::Method::labels)
      std::ranges::copy(detail::labelPixels(patch, colouring.channel, request_.labelLook), drape.pixels.get());
    return drape;
  }

  Picture labelledDrape(Picture labels) {
    const auto under = detail::underlayOfLabels(outline(inputs_, request_.recipe), request_.recipe);
    if (!under || labels.width == 0) return labels;
    const auto image = patchOf(under->recipe, {whole(Side::after, under->layer, Layer::values, options_.limits.drape)});
    return laidOver(std::move(labels), *values_.after, *image, options_.labelOpacity);
  }

  /// With the drape's size among the requests, they come from the drape's coarse copy and not from one of their own.
  std::shared_ptr<const Patch> heightsOf(const Recipe& recipe, Side side, const std::string& name) {
    return patchOf(recipe, {whole(side, name, Layer::values, options_.limits.mesh),
                            whole(Side::before, "", Layer::values, options_.limits.drape)});
  }

  void makeGround(Side side) {
    const std::string& layer = request_.layers[side];
    const Description& data = values_[side]->full;
    const bool isInput = side == Side::before && layer.empty();
    const Ground ground =
        isInput ? Ground{} : groundUnder(inputs_, groundOf(inputs_, request_.recipe, layer), data.grid);
    const auto heights =
        heightsOf(ground.recipe, ground.recipe.steps.empty() ? Side::before : Side::after, ground.layer);
    metres_.z = detail::metresPerHeight(heights->full);
    if (!levelMetres_) levelMetres_ = meanHeight(*heights) * metres_.z;
    middle_.z = *levelMetres_ / metres_.z;
    Picture drape = drapeOf(*values_[side], side);
    if (side == Side::after && layer.empty() && request_.labels && compare_ != Compare::difference)
      drape = labelledDrape(std::move(drape));
    Surface& surface = solids_.sides[side].surface;
    surface = toSurface(*heights, std::move(drape), Affine::scaling(metres_) * Affine::translation(middle_ * -1));

    if (!data.contours || isInput) return;
    constexpr double usualViewPixels = 900;
    const auto contours =
        detail::contoursInView(*data.contours, heightsOf(request_.recipe, side, detail::contourHeightsOf(layer)),
                               fittedCamera(data, Plane::axial, usualViewPixels, usualViewPixels), nullptr, job_.stop);
    if (contours) detail::layOnSurface(contours->lines, *heights, surface);
  }

  void makeVolume(Side side) {
    const Patch& values = *values_[side];
    for (const Vec3 corner : worldCorners(values.full.grid)) {
      for (int axis = 0; axis < 3; ++axis) {
        const double at = (corner - middle_)[axis];
        solids_.box[axis] = {std::min(solids_.box[axis].low, at), std::max(solids_.box[axis].high, at)};
      }
    }
    solids_.shrink = std::max(solids_.shrink, std::ranges::max(values.shrink));

    Solid& solid = solids_.sides[side];
    const bool isDifference = side == Side::after && compare_ == Compare::difference;
    const auto layer = isDifference ? std::nullopt : detail::labelsOfSide(inputs_, values.full, request_.layers[side]);
    if (layer == Layer::labels)
      tints_[side] = patchOf(request_.recipe, {whole(side, "", *layer, options_.limits.voxels)});
    if (layer) {
      const Patch& labels = tints_[side] ? *tints_[side] : values;
      const int channel = std::max(shownChannel(labels.full, request_.channel), 0);
      const bool asSurfaces = options_.asSurfaces && compare_ != Compare::checkerboard;
      if (asSurfaces || layer == Layer::values || options_.labelOpacity > 0)
        solid.labels = detail::labelsIn(labels, channel);
      if (asSurfaces) {
        solid.labelSurfaces = detail::labelSurfacesOf(labels, channel, request_.labelLook, middle_, job_);
        return;
      }
    }
    solid.voxels = voxelsOf(values, tints_[side].get(), side);
  }

  Voxels voxelsOf(const Patch& values, const Patch* tints, Side side) const {
    return detail::toVoxels(values, tints, solids_.legends[side], request_.labelLook, options_.labelOpacity, middle_);
  }

  void makeCheckerboard() {
    const Patch before = movedOnto(*values_.before, *values_.after);
    Solid& after = solids_.sides.after;
    if (!isGround_) {
      const Patch tints = tints_.before ? movedOnto(*tints_.before, *values_.after) : Patch{};
      const Voxels voxels = voxelsOf(before, &tints, Side::before);
      chequer(voxels.colours.data(), after.voxels.colours.data(), voxels.size);
    } else if (after.surface.drape.pixels) {
      chequer(drapeOf(before, Side::before).pixels.get(), after.surface.drape.pixels.get(),
              before.description.grid.size);
    }
  }

  Engine& engine_;
  const Inputs& inputs_;
  const FrameRequest& request_;
  const detail::SolidOptions& options_;
  bool coarseWillDo_;
  const Job& job_;
  bool isGround_;
  Compare compare_ = Compare::wipe;
  BySide<std::shared_ptr<const Patch>> values_, tints_;
  Vec3 middle_, metres_;
  std::optional<double> levelMetres_;  ///< The height at the middle of the scene, which both sides share.
  Solids solids_;
};

}  // namespace

bool hasSolids(const Description& input, const Description& output) {
  return isVolume(input.grid) || isVolume(output.grid) || input.kind == Kind::elevation;
}

bool detail::sidesHaveSolids(const Description& input, const BySide<Description>& sides) {
  const bool comparable = shareWorld(sides.before.grid, sides.after.grid);
  if (input.kind == Kind::elevation) return input.grid.space == sides.after.grid.space;
  return isVolume(sides.after.grid) || (comparable && isVolume(sides.before.grid));
}

std::shared_ptr<const Solids> makeSolids(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                         double labelOpacity, bool coarseWillDo, const Job& job) {
  return detail::makeSolidsWith(engine, inputs, request, {labelOpacity}, coarseWillDo, job);
}

std::shared_ptr<const Solids> detail::makeSolidsWith(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                                     const SolidOptions& options, bool coarseWillDo, const Job& job) {
  return std::make_shared<Solids>(SolidMaker(engine, inputs, request, options, coarseWillDo, job).make());
}

}  // namespace diptych

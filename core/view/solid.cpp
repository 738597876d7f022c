#include "core/view/solid.h"

#include <algorithm>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/data/height_unit.h"
#include "core/data/thin_lines.h"
#include "core/run/resampled.h"
#include "core/view/difference.h"
#include "core/view/final_patches.h"
#include "core/view/label_source.h"
#include "core/view/sides.h"

namespace diptych {
namespace {

// The most cells on an axis.
constexpr std::int64_t voxelLimit = 160, meshLimit = 400, drapeLimit = 2048;
/// How far beyond its drape, as a share of it, the ground is still drawn: the last cells of a shrunken copy overhang.
constexpr double drapeOverhang = 0.01;

Voxels toVoxels(const Patch& values, const Patch* labels, const Legend& legend, double labelOpacity, Vec3 middle) {
  const Grid& grid = values.description.grid;
  const auto [low, high] = legend.colouring.range;
  const int channels = values.description.channels, channel = std::max(legend.colouring.channel, 0);
  Voxels voxels{grid.size, Affine::translation(middle * -1) * grid.indexToWorld};
  voxels.colours.resize(values.values.size() / channels);
  colourCells(values, legend.colouring, voxels.colours.data());
  // Where zero means nothing there, as with pressure, either sign is something.
  const bool isSigned = low < 0 && (legend.description.display.centredOnZero || grid.space == Space::scanner);
  const bool tinted = labels != nullptr && labels->values.size() == voxels.colours.size();
  std::vector<std::uint32_t> tints(voxels.colours.size());
  if (tinted) colourCells(*labels, {.method = Colouring::Method::labels}, tints.data());

  for (std::size_t i = 0; i < voxels.colours.size(); ++i) {
    std::uint32_t& colour = voxels.colours[i];
    if (colour == 0) continue;
    const double value = values.values[i * channels + channel];
    double density =
        std::clamp(isSigned ? std::abs(value) / std::max(-low, high) : (value - low) / (high - low), 0.0, 1.0);
    if (legend.colouring.method == Colouring::Method::labels) density = 1;
    if (tinted) density = std::lerp(density, tints[i] != 0 ? 1 : 0, labelOpacity);
    if (tints[i] != 0) colour = blend(colour, tints[i], std::sqrt(labelOpacity));
    colour = (colour & 0xffffffU) | std::lround(255 * density) << 24;
  }
  return voxels;
}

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

}  // namespace

bool hasSolids(const Description& input, const Description& output) {
  return isVolume(input.grid) || isVolume(output.grid) || input.kind == Kind::elevation;
}

bool detail::sidesHaveSolids(const Description& input, const BySide<Description>& sides) {
  const bool comparable = shareWorld(sides.before.grid, sides.after.grid);
  if (input.kind == Kind::elevation) return comparable && shareWorld(input.grid, sides.after.grid);
  return isVolume(sides.after.grid) || (comparable && isVolume(sides.before.grid));
}

std::shared_ptr<const Solids> makeSolids(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                         double labelOpacity, bool coarseWillDo, const Job& job) {
  const BySide<Description> data = detail::describeSides(inputs, outline(inputs, request.recipe), request.layers);
  const bool comparable = detail::shareWorld(data.before.grid, data.after.grid);
  const bool isGround = inputs.image.description.kind == Kind::elevation;
  const auto solids = std::make_shared<Solids>();
  const auto whole = [&](const Recipe& recipe, Side side, const std::string& name, Layer layer, std::int64_t limit) {
    std::vector<ViewRequest> wanted{{side, layer, {}, request.frame, request.wavelength, limit, name}};
    // With the drape's size among them, the mesh is made from the drape's coarse copy and not from one of its own.
    if (limit == meshLimit) wanted.push_back({Side::before, layer, {}, request.frame, request.wavelength, drapeLimit});
    auto patch = finalPatches(engine, inputs, recipe, wanted, job, coarseWillDo).front();
    solids->exact &= patch->exact;
    return patch;
  };

  BySide<std::shared_ptr<const Patch>> values;
  for (const Side side : bothSides) {
    if ((!isGround && !isVolume(data[side].grid)) || (side == Side::before && !comparable)) continue;
    values[side] = whole(request.recipe, side, request.layers[side], Layer::values, isGround ? drapeLimit : voxelLimit);
  }
  if (!values.before && !values.after) return solids;
  const Compare compare = values.before && values.after ? request.compare : Compare::wipe;
  if (compare == Compare::difference) {
    values.after =
        std::make_shared<Patch>(differenceOf(*values.before, *values.after, shownChannel(data.after, request.channel)));
  }
  for (const Side side : bothSides) {
    if (!values[side]) continue;
    const int channel = shownChannel(values[side]->full, request.channel);
    solids->legends[side] = {.description = values[side]->full,
                             .histogram = histogramOf({values[side].get()}, channel)};
  }
  chooseColourings(solids->legends, request);

  const Grid& grid = (values.before ? values.before : values.after)->full.grid;
  Vec3 middle = worldCentre(grid), metres = grid.unitLengthAt(grid.centreIndex());
  solids->radius = length(Affine::scaling(metres)(worldCorners(grid).front() - middle));
  std::optional<double> levelMetres;  // The height at the middle of the scene, which both sides share.
  const auto drapeOf = [&](const Patch& patch, Side side) {
    return toPicture(patch, solids->legends[side].colouring, {0, 0, 1});
  };
  const auto labelledDrape = [&](Picture labels) {
    const auto under = detail::underlayOfLabels(outline(inputs, request.recipe), request.recipe);
    if (!under || labels.width == 0) return labels;
    return laidOver(std::move(labels), *values.after,
                    *whole(under->recipe, Side::after, under->layer, Layer::values, drapeLimit), labelOpacity);
  };
  BySide<std::shared_ptr<const Patch>> labels;
  for (const Side side : bothSides) {
    if (!values[side]) continue;
    if (isGround) {
      const bool isInput = side == Side::before && request.layers.before.empty();
      const Ground ground = isInput ? Ground{} : groundOf(inputs, request.recipe, request.layers[side]);
      const auto heights = whole(ground.recipe, ground.recipe.steps.empty() ? Side::before : Side::after, ground.layer,
                                 Layer::values, meshLimit);
      metres.z = detail::metresPerHeight(heights->full);
      if (!levelMetres) levelMetres = meanHeight(*heights) * metres.z;
      middle.z = *levelMetres / metres.z;
      Picture drape = drapeOf(*values[side], side);
      if (side == Side::after && request.layers.after.empty() && request.labels && compare != Compare::difference)
        drape = labelledDrape(std::move(drape));
      solids->sides[side].surface =
          toSurface(*heights, std::move(drape), Affine::scaling(metres) * Affine::translation(middle * -1));
      continue;
    }
    const bool isDifference = side == Side::after && compare == Compare::difference;
    if (inputs.labels && !isDifference && request.layers[side].empty()) {
      labels[side] = whole(request.recipe, side, "", Layer::labels, voxelLimit);
    }
    solids->sides[side].voxels =
        toVoxels(*values[side], labels[side].get(), solids->legends[side], labelOpacity, middle);
  }
  if (compare != Compare::checkerboard) return solids;

  const Patch before = movedOnto(*values.before, *values.after);
  Solid& after = solids->sides.after;
  if (!isGround) {
    const Patch tints = labels.before ? movedOnto(*labels.before, *values.after) : Patch{};
    const Voxels voxels = toVoxels(before, &tints, solids->legends.before, labelOpacity, middle);
    chequer(voxels.colours.data(), after.voxels.colours.data(), voxels.size);
  } else if (after.surface.drape.pixels) {
    chequer(drapeOf(before, Side::before).pixels.get(), after.surface.drape.pixels.get(), before.description.grid.size);
  }
  return solids;
}

}  // namespace diptych

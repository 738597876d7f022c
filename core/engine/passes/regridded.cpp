#include "core/engine/passes/regridded.h"

#include <algorithm>

#include "core/engine/passes/cropped_resize.h"
#include "core/engine/passes/filter_pass.h"
#include "core/engine/passes/fused_pass.h"
#include "core/engine/passes/opacity.h"
#include "kernels/filter/triangle.h"
#include "kernels/runtime/error.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych::detail {
namespace {

/// A span this near 1 is rounding in a file's header, and no shrinking.
constexpr double leastShrinking = 1 + 1e-5;

kernels::detail::Placement placementOf(const Affine& toSource, const Grid& source) {
  kernels::detail::Placement placement{};
  for (int row = 0; row < 3; ++row) {
    placement.rows[row] = {toSource.axes[0][row], toSource.axes[1][row], toSource.axes[2][row], toSource.origin[row]};
    placement.size[row] = static_cast<int>(source.size[row]);
  }
  return placement;
}

/// The cells of a grid around some bounds. Never none, since every pass gets a tile of each input.
Region cellsAround(const Bounds& bounds, const Region& within, Region region) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto held = [&](double index) { return std::clamp<double>(index, within.begin[axis], within.end[axis] - 1); };
    region = region.with(axis, held(std::floor(bounds.low[axis])), held(std::ceil(bounds.high[axis])) + 1);
  }
  return region;
}

/// At least 1.
Vec3 shrinkingOf(const Affine& toSource, const Region& source) {
  Vec3 span = spanInSource(toSource);
  for (int axis = 0; axis < 3; ++axis) {
    if (source.size(axis) == 1 || span[axis] < leastShrinking) span[axis] = 1;
  }
  return span;
}

std::vector<float> fillsOf(const Regridding& regridding, const Description& output) {
  return regridding.fills.empty() ? std::vector<float>(output.channels, kernels::notANumber) : regridding.fills;
}

Pass trianglePass(const Description& source, const Region& whole, const Description& output,
                  const Regridding& regridding, Vec3 radius) {
  Pass pass{.description = output};
  pass.needs = [toSource = regridding.toSource, radius, whole](std::size_t, const Region& region) {
    return cellsAround(Bounds::of(region).mapped(toSource).grown(radius), whole, region);
  };
  const kernels::detail::TriangleMean common{
      .placement = placementOf(regridding.toSource, source.grid),
      .radius = {static_cast<float>(radius.x), static_cast<float>(radius.y), static_cast<float>(radius.z)},
      .hasAlpha = source.hasAlpha};
  pass.run =
      eachImage([common, fills = regridding.fills](Stream& stream, const kernels::View& from, const kernels::View& to) {
        kernels::detail::TriangleMean cell = common;
        cell.fills = stream.send(fills);
        cell.source = from;
        cell.output = to;
        kernels::detail::meanUnderTriangles(stream, cell);
      });
  constexpr double effortPerTap = 4;
  pass.effortPerCell = effortPerTap * output.channels * (1 << source.dimensions()) * radius.x * radius.y * radius.z;
  return pass;
}

Pass fillOutsidePass(const Grid& source, const Description& output, const Regridding& regridding) {
  Bounds covered = Bounds::of(output.whole());
  if (regridding.toSource.determinant() != 0) {
    covered = Bounds::of(Description{.grid = source}.whole()).grown({1, 1, 1}).mapped(regridding.toSource.inverse());
  }
  Pass pass{.description = output};
  pass.needs = [covered](std::size_t, const Region& region) { return cellsAround(covered, region, region); };
  pass.run = eachImage([placement = placementOf(regridding.toSource, source), fills = fillsOf(regridding, output)](
                           Stream& stream, const kernels::View& from, const kernels::View& to) {
    kernels::forEachCell(stream, to.box, kernels::detail::FillOutside{from, to, placement, stream.send(fills)});
  });
  return pass;
}

}  // namespace

Vec3 spanInSource(const Affine& toSource) {
  const auto& [x, y, z] = toSource.axes;
  return {length({x.x, y.x, z.x}), length({x.y, y.y, z.y}), length({x.z, y.z, z.z})};
}

bool leavesSource(const Affine& toSource, const Grid& source, const Grid& output) {
  const Bounds bounds = Bounds::of(Description{.grid = output}.whole()).mapped(toSource);
  constexpr double safelyWithinCell = 0.49999;
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.low[axis] < -safelyWithinCell || bounds.high[axis] > source.size[axis] - 1 + safelyWithinCell)
      return true;
  }
  return false;
}

std::optional<Region> cellsCutOut(const CellMap& map, const Description& source, const Grid& output) {
  if (!map.bends().empty() || !map.landsOnCells() || map.first().axes != Affine{}.axes) return std::nullopt;
  Region window = source.whole();
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t first = std::llround(map.first().origin[axis]);
    window = window.with(axis, first, first + output.size[axis]);
  }
  return source.whole().contains(window) ? std::optional(window) : std::nullopt;
}

PassPtr triangleWithin(Key key, const PassPtr& source, const Region& window, const Affine& toWindow,
                       const Description& output) {
  const Regridding regridding{.toSource = Affine::translation(Bounds::of(window).low) * toWindow};
  return withInput(source, key,
                   trianglePass(source->description, window, output, regridding, shrinkingOf(toWindow, window)));
}

PassPtr regridded(Key key, const PassPtr& source, const Description& output, const Regridding& regridding) {
  const Description& input = source->description;
  const Vec3 span =
      regridding.smoothing == Smoothing::none ? Vec3{1, 1, 1} : shrinkingOf(regridding.toSource, input.whole());
  const bool shrinks = span != Vec3{1, 1, 1};
  const bool leaves = leavesSource(regridding.toSource, input.grid, output.grid);
  const bool extendsSource = leaves && regridding.border != Border::constant;

  // The narrowest triangle is linear interpolation, and keeps the colour of what is transparent out of its neighbours.
  const bool mixesOpacity = input.hasAlpha && regridding.interpolation == Interpolation::linear && !extendsSource;
  if (shrinks ? regridding.smoothing == Smoothing::triangle : mixesOpacity) {
    if (extendsSource) {
      throw usageError("filter=triangle fills what lies outside the input, and takes no other border.",
                       {"Choose another filter, or the constant border."});
    }
    return withInput(source, key, trianglePass(input, input.whole(), output, regridding, span));
  }

  Fusion fusion{.sampler = {.interpolation = regridding.interpolation,
                            .border = extendsSource ? regridding.border : Border::nearest}};
  fusion.map.prepend(regridding.toSource);
  const auto sample = [&](Key sampledKey, const PassPtr& values) {
    return fusedPass(sampledKey, shrinks ? antialiased(values, (span - Vec3{1, 1, 1}) * 0.5) : values, output, fusion);
  };
  const bool fills = leaves && !extendsSource, mixes = shrinks || regridding.interpolation != Interpolation::nearest;
  const Key sampledKey = fills ? key.with("sampled") : key;
  const PassPtr sampled = mixes ? byOpacity(sampledKey, source, sample) : sample(sampledKey, source);
  return fills ? withInput(sampled, key, fillOutsidePass(input.grid, output, regridding)) : sampled;
}

}  // namespace diptych::detail

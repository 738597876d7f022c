#include <algorithm>

#include "core/steps/terrain/horizon.h"
#include "core/steps/terrain/north.h"
#include "kernels/terrain/shadow.h"

namespace diptych {
namespace {

using kernels::detail::Crossing;

/// Where a ray crosses the lines that join the centres of cells. Whatever the radius, it meets one.
std::vector<Crossing> crossingsOf(Vec3 direction, int radiusCells) {
  constexpr double roundingCells = 1e-6;
  const auto snapped = [](double cells) {
    return std::abs(cells - std::round(cells)) < roundingCells ? std::round(cells) : cells;
  };
  const int longer = std::abs(direction.x) >= std::abs(direction.y) ? xAxis : yAxis;
  std::vector<Crossing> crossings;
  for (const int axis : {xAxis, yAxis}) {
    const int lines =
        std::max(static_cast<int>(snapped(radiusCells * std::abs(direction[axis]))), axis == longer ? 1 : 0);
    for (int line = 1; line <= lines; ++line) {
      const Vec3 at = direction * (line / std::abs(direction[axis]));
      const double x = snapped(at.x), y = snapped(at.y);
      const auto share = static_cast<float>((x - std::floor(x)) + (y - std::floor(y)));
      if (share == 0 && axis != longer) continue;  // A centre lies on both kinds of line.
      crossings.push_back({static_cast<int>(std::floor(x)), static_cast<int>(std::floor(y)), axis == xAxis, share});
    }
  }
  return crossings;
}

/// In cells: as long as the highest ground's shadow on the lowest, within the raster.
double longestShadow(const StepContext& step, const Ground& ground, Vec3 direction, double sunTangent) {
  const Statistics heights = step.chain.statistics().front();
  const double relief = (heights.maximum - heights.minimum) * std::abs(ground.heightScale());
  if (!(relief > 0)) return 0;
  const auto& size = step.input.grid.size;
  const double cell =
      std::min(length(ground.metricOfRow(0)(direction)), length(ground.metricOfRow(size[1] - 1.)(direction)));
  double cells = relief / (sunTangent * cell);
  for (const int axis : {xAxis, yAxis}) {
    if (std::abs(direction[axis]) > 1e-9) cells = std::min(cells, (size[axis] - 1.) / std::abs(direction[axis]));
  }
  return std::round(cells);
}

/// A radius that is given as a number spares the reading of all heights.
int radiusOf(StepContext& step, const Ground& ground, Vec3 direction, double sunTangent) {
  const bool automatic = step.arguments.is("radius", "auto");
  const double most = automatic ? radiusParameter("", 1).limits.high : step.arguments.number("radius");
  if (!automatic && step.arguments.isGiven("radius")) return static_cast<int>(most);
  const double longest = longestShadow(step, ground, direction, sunTangent);
  if (longest > most && step.measures()) {
    step.warn("shadows may be " + toText(longest) + " cells long, and end after " + toText(most) +
              (automatic ? "; resample to larger cells first." : "; radius=auto follows them."));
  }
  return static_cast<int>(automatic ? std::clamp(longest + 1, 1., most) : most);
}

void build(StepContext& step) {
  const Ground ground(step);
  detail::warnOfNorth(step);
  const Vec3 towardsSun = Affine::rotation(zAxis, -step.arguments.number("azimuth"))({0, 1, 0});
  const Vec3 direction = normalised(ground.metricOfRow(step.input.grid.centreIndex().y).inverse()(towardsSun));
  const double sunTangent = std::tan(step.arguments.number("altitude") * radiansPerDegree);
  const int radius = radiusOf(step, ground, direction, sunTangent);
  const std::vector<Crossing> crossings = crossingsOf(direction, radius);

  const auto run = [=](Stream& stream, const kernels::View& heights, const kernels::View& result) {
    kernels::detail::SunRay ray{.crossings = crossings, .upward = ground.heightScale() < 0 ? -1.F : 1.F};
    for (int row = 0; row < (ground.variesByRow() ? result.box.size(1) : 1); ++row) {
      const Affine metric = ground.metricOfRow(result.box.begin[1] + row);
      for (const auto& [x, y, nextInColumn, share] : crossings) {
        const Vec3 offset{x + (nextInColumn ? 0. : share), y + (nextInColumn ? share : 0.), 0};
        ray.rises.push_back(static_cast<float>(sunTangent * length(metric(offset)) / std::abs(ground.heightScale())));
      }
    }
    kernels::detail::findSunlit(stream, heights, result, ray);
  };
  const Description output = terrainProduct(step.input, "sunlight", "", {"gray", Interval{0, 1}});
  step.chain.continueFrom(detail::rayPass(step.chain.key(), step.chain.image(), output, radius, crossings.size(), run));
}

}  // namespace

StepType castShadowStep() {
  Parameter radius = radiusParameter("The longest shadow; auto takes it from the range of the heights", 100);
  radius.choices = {"auto"};
  return {.name = "cast-shadow",
          .title = "Cast shadow",
          .family = "terrain",
          .help = "1 where the sun is visible, and 0 where the ground hides it",
          .kinds = {Kind::elevation},
          .parameters = {azimuthParameter(), altitudeParameter(), radius, zFactorParameter(), scaleParameter(),
                         detail::northParameter()},
          .telling = always({{"altitude", "15"}}),
          .objection = needsOneBand,
          .build = build};
}

}  // namespace diptych

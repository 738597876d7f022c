#include "core/steps/terrain/horizon.h"

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

using kernels::RaySample;

/// Each ray is sampled every third of a cell from its start to the radius, at the nearest cell. It ends once it has
/// left the raster from every cell.
std::vector<RaySample> raysOf(const HorizonSearch& search, const Affine& cellsToGround, Vec3 size) {
  std::vector<RaySample> samples;
  for (const double azimuth : search.azimuthsDegrees) {
    const Vec3 towards = cellsToGround.inverse()(Affine::rotation(zAxis, -azimuth)({0, 1, 0}));
    const int start = 3 * search.nearestCells;
    for (int thirds = start; thirds <= 3 * search.radiusCells; ++thirds) {
      const Vec3 offset = towards * (thirds / 3. / length(towards));
      const RaySample sample{static_cast<int>(std::rint(offset.x)), static_cast<int>(std::rint(offset.y)), false};
      if (thirds == start || sample.x != samples.back().x || sample.y != samples.back().y) samples.push_back(sample);
      if (std::abs(sample.x) >= size.x || std::abs(sample.y) >= size.y) break;
    }
    samples.back().endsRay = true;
  }
  return samples;
}

/// The heights with a margin of NaN, so that the kernel needs no test for the border.
PassPtr padded(const PassPtr& heights, int margin) {
  const Vec3 start{-1. * margin, -1. * margin, 0};
  Description output = heights->description;
  output.grid = windowOf(output.grid, start, sizeOf(output.grid) - start * 2);
  Fusion fusion{.sampler = {.interpolation = Interpolation::nearest, .fill = kernels::notANumber}};
  fusion.map.prepend(Affine::translation(start));
  return fusedPass(heights->key.with("padded", margin), heights, output, std::move(fusion));
}

}  // namespace

Parameter directionsParameter() {
  return {.name = "directions",
          .type = ParameterType::integer,
          .help = "How many rays, evenly round",
          .initial = "16",
          .slider = {4, 64},
          .limits = {1, 360}};
}

HorizonSearch allRound(const StepContext& step, kernels::HorizonProduct product) {
  HorizonSearch search{.product = product, .radiusCells = static_cast<int>(step.arguments.number("radius"))};
  const int directions = step.arguments.number("directions");
  for (int k = 0; k < directions; ++k) search.azimuthsDegrees.push_back(360. * k / directions);
  return search;
}

PassPtr detail::rayPass(Key key, const PassPtr& heights, const Description& output, int margin, std::size_t samples,
                        ImageKernel kernel) {
  Pass pass{.key = key, .description = output, .inputs = {padded(heights, margin)}};
  pass.effortPerCell = 0.3 * samples;
  pass.needs = [margin](std::size_t, Region region) {
    region.end[xAxis] += 2L * margin;
    region.end[yAxis] += 2L * margin;
    return region;
  };
  pass.run = eachImage(
      [kernel = std::move(kernel), margin](Stream& stream, kernels::View around, const kernels::View& result) {
        for (int axis = 0; axis < 2; ++axis) {
          around.box.begin[axis] -= margin;
          around.box.end[axis] -= margin;
        }
        kernel(stream, around, result);
      });
  return std::make_shared<Pass>(std::move(pass));
}

PassPtr horizonPass(Key key, const PassPtr& heights, const Description& output, const Ground& ground,
                    const HorizonSearch& search) {
  const Vec3 size = sizeOf(output.grid);
  const int margin =
      std::min(search.radiusCells, std::max(static_cast<int>(std::max(size.x, size.y)), search.nearestCells));
  const kernels::Horizon common{
      .product = search.product,
      .samples = raysOf(search, ground.metricOfRow(output.grid.centreIndex().y), size),
      .sunTangent = static_cast<float>(std::tan(search.sunAltitudeDegrees * radiansPerDegree))};
  const auto run = [common, ground, scale = ground.heightScale() * (search.inverted ? -1 : 1)](
                       Stream& stream, const kernels::View& around, const kernels::View& result) {
    kernels::Horizon horizon = common;
    for (int row = 0; row < (ground.variesByRow() ? result.box.size(1) : 1); ++row) {
      const Affine metric = ground.metricOfRow(result.box.begin[1] + row);
      for (const RaySample& sample : horizon.samples) {
        horizon.inverseDistances.push_back(scale / length(metric({1. * sample.x, 1. * sample.y, 0})));
      }
    }
    kernels::findHorizons(stream, around, result, horizon);
  };
  return detail::rayPass(key, heights, output, margin, common.samples.size(), run);
}

}  // namespace diptych

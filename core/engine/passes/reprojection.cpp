#include "core/engine/passes/reprojection.h"

#include <algorithm>

#include "core/data/description_key.h"
#include "core/data/height_unit.h"
#include "core/data/text.h"
#include "core/engine/passes/sources.h"
#include "core/io/crs.h"
#include "core/io/maps/grid_mapping.h"
#include "core/io/maps/polygons.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

/// How far each node of a mapping's lattice is from where the tangent puts it, in the output's cells. That is small, so
/// floats hold it; and the engine pages and caches it as it does a file.
class Lattice final : public Source {
 public:
  explicit Lattice(std::shared_ptr<const GridMapping> mapping) : mapping_(std::move(mapping)) {}

  Access access() const override { return Access::random; }
  Index block() const override { return {128, 128, 1, 1, 1}; }

  void read(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    const Affine back = mapping_->tangent().inverse();
    const std::vector<Vec3> positions = mapping_->atNodes(region);
    auto* next = reinterpret_cast<std::array<float, 4>*>(values);
    auto position = positions.begin();
    for (std::int64_t y = region.begin[yAxis]; y < region.end[yAxis]; ++y) {
      for (std::int64_t x = region.begin[xAxis]; x < region.end[xAxis]; ++x) {
        const Vec3 moved = back(*position++) - Vec3{1. * x, 1. * y, 0} * mapping_->step();
        *next++ = {static_cast<float>(moved.x), static_cast<float>(moved.y), 0, 0};
      }
    }
  }

 private:
  std::shared_ptr<const GridMapping> mapping_;
};

BendStage bendOf(const std::shared_ptr<const GridMapping>& mapping, const Grid& output, const Grid& source) {
  const std::int64_t step = mapping->step();
  const Description nodes{.kind = Kind::volume,
                          .grid = {{divideUp(output.size[0] - 1, step) + 1, divideUp(output.size[1] - 1, step) + 1, 1}},
                          .channels = 4};
  const Key key = keyOf(output).with("lattice", keyOf(source));
  BendStage stage{.bend = {.kind = kernels::Bend::Kind::linearField},
                  .toLocal = Affine::scaling({1. / step, 1. / step, 0}),
                  .field = std::make_shared<Pass>(Pass{key, nodes, {}, std::make_shared<Lattice>(mapping)}),
                  .reach = [mapping, back = mapping->tangent().inverse()](const Bounds& bounds) {
                    const Extent reach = mapping->reach({bounds.low, bounds.high}, back);
                    return Bounds{reach.low, reach.high};
                  }};
  stage.bend.fieldToCells = toIndexMap({}).narrow;
  return stage;
}

const PolygonSource* polygonsOf(const Pass& pass) {
  return dynamic_cast<const PolygonSource*>(withoutName(pass.source.get()));
}

std::string placeText(const Grid& grid) {
  const Extent extent = extentIn(grid, grid.crs);
  return "x " + toText(extent.low.x, 9) + " to " + toText(extent.high.x, 9) + ", y " + toText(extent.low.y, 9) +
         " to " + toText(extent.high.y, 9) + (grid.crs.wkt.empty() ? "" : " in " + grid.crs.name);
}

/// Heights that went by the unit of the old CRS keep it.
void keepHeightUnit(const Description& input, Description& output) {
  if (input.kind != Kind::elevation || !input.holdsHeights()) return;
  output.metresPerValue = metresPerHeight(input);
  if (output.unit.empty()) output.unit = heightUnitName(*output.metresPerValue);
}

}  // namespace

void reproject(Chain& chain, const Grid& output) {
  const PassPtr source = chain.image();
  if (!source->source) chain.continueFrom(source);
  const Description input = chain.description();
  const Sampling& sampling = chain.sampling();
  const std::shared_ptr<const GridMapping> mapping = mappingBetween(output, input.grid);

  const Vec3 span = mapping->leastSpan();
  const Vec3 sigma{std::max(span.x - 1, 0.) / 2, std::max(span.y - 1, 0.) / 2, 0};
  chain.dependOn(keyOf(output));
  chain.prepareResize(sampling.interpolation == Interpolation::nearest ? Vec3{} : sigma);
  chain.move(mapping->tangent(), output);
  chain.bend(bendOf(mapping, output, input.grid));
  // As in GDAL, what lies outside does not darken the cells at the edge.
  chain.fillWith(NAN);

  Pass result = isPolygons(*source) ? *rasterisedOn(*source, output) : *chain.image();
  const Encoding& encoding = result.description.encoding;
  const bool fills = sampling.fill || !sampling.fills.empty();
  if (isInteger(encoding.type) && !encoding.hasNodata && !fills) result = *rounded(std::make_shared<Pass>(result));
  result.makesNan = true;
  keepHeightUnit(input, result.description);
  chain.continueFrom(std::make_shared<Pass>(std::move(result)));
}

bool isPolygons(const Pass& pass) { return polygonsOf(pass) != nullptr; }

PassPtr rasterisedOn(const Pass& polygons, const Grid& grid) {
  Description labels = polygons.description;
  labels.grid = grid;
  return std::make_shared<Pass>(
      Pass{polygons.key.with("rasterised", keyOf(grid)), labels, polygons.encoding,
           rasterised(polygonsOf(polygons)->polygons, polygons.description.grid.crs, labels)});
}

bool needsProjecting(const Pass& layer, const Grid& target) {
  const Grid& own = layer.description.grid;
  const bool areMaps = own.space == Space::ground && target.space == Space::ground;
  return areMaps && own.size[2] == 1 && target.size[2] == 1 &&
         (isPolygons(layer) || needsReprojecting(own.crs, target.crs));
}

void requireMeeting(const std::string& name, const Pass& layer, const Grid& target) {
  const Grid& own = layer.description.grid;
  const PolygonSource* source = polygonsOf(layer);
  if (source ? reachesGrid(*source->polygons, own.crs, target) : mappingBetween(target, own)->meetsSource()) return;
  throw usageError("the layer '" + name + "' does not overlap the data that it meets.\n  layer: " + placeText(own) +
                   "\n  data:  " + placeText(target));
}

PassPtr projectedOnto(const std::string& name, const PassPtr& layer, const Grid& target, Interpolation interpolation,
                      Warnings& warnings) {
  requireMeeting(name, *layer, target);
  const Description& own = layer->description;
  const std::string start = "the layer '" + name + "' is in " + own.grid.crs.name + ", and ";
  if (isPolygons(*layer)) {
    if (target.crs.wkt.empty())
      warnings.add({.cause = start + "the data that it meets, which has no CRS, is taken to be in that too."});
    return rasterisedOn(*layer, target);
  }
  warnings.add({.cause = start + "is reprojected to " + target.crs.name + "."});
  // Labels are picked as values are, since those can be nodata.
  Pass values = *layer;
  if (own.kind == Kind::labels) values.description.kind = Kind::volume;
  Sampling sampling{own.kind == Kind::labels ? Interpolation::nearest : interpolation};
  sampling.fill = NAN;
  Chain chain(std::make_shared<Pass>(std::move(values)), nullptr, sampling, nullptr, {});
  reproject(chain, target);
  Pass result = *chain.image();
  result.description.kind = own.kind;
  result.description.encoding = own.encoding;
  return std::make_shared<Pass>(std::move(result));
}

}  // namespace diptych::detail

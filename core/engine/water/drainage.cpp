#include "core/engine/water/drainage.h"

#include <algorithm>
#include <cmath>

#include "core/data/description_key.h"
#include "core/data/height_unit.h"
#include "core/engine/passes/combining_pass.h"
#include "core/engine/passes/label_passes.h"
#include "core/engine/water/parcel_work.h"
#include "kernels/water/cells.h"

namespace diptych::detail {
namespace {

using namespace kernels::detail;
using kernels::View;
using Views = std::span<const View>;

constexpr Encoding codeEncoding{ValueType::uint8, true, missingFlow};

bool isWide(const PassPtr& heights) { return kernels::Codec(heights->encoding).isWide(); }

/// A turned grid takes the quarter that is nearest.
Compass compassOf(const Affine& metric) {
  const Vec3 column = normalised(metric.axes[0]), row = normalised(metric.axes[1]);
  const auto signOf = [](double value) { return value < 0 ? -1 : 1; };
  if (std::abs(column.x * row.y) >= std::abs(row.x * column.y)) return {{signOf(column.x), 0}, {0, signOf(-row.y)}};
  return {{0, signOf(row.x)}, {signOf(-column.y), 0}};
}

std::vector<WayLengths> lengthsOf(const std::vector<Affine>& metrics, const Compass& compass) {
  const auto lengthOf = [&](const Affine& metric, int way) {
    return length(metric.direction({1. * compass.cellsAlong(0, way), 1. * compass.cellsAlong(1, way), 0}));
  };
  double longest = 0;
  for (const Affine& metric : metrics) longest = std::max({longest, lengthOf(metric, 1), lengthOf(metric, 3)});
  // On square cells that makes the sides 70 steps, which is right to one part in 20,000.
  constexpr double longestSteps = 99;
  std::vector<WayLengths> rows(metrics.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int way = 0; way < wayCount / 2; ++way) {
      const double share = lengthOf(metrics[row], way) / longest;
      rows[row].nearness[way] = static_cast<float>(1 / share);
      rows[row].steps[way] = std::max<std::uint32_t>(std::lround(longestSteps * share), 1);
    }
  }
  return rows;
}

double areaOf(const Affine& metric) { return length(cross(metric.axes[0], metric.axes[1])); }

/// A pass that writes the output's own encoding.
PassPtr combined(Key key, std::vector<PassPtr> inputs, const Description& output, CombiningKernel kernel,
                 int margin = 0) {
  Pass pass = combiningPass(std::move(inputs), output, std::move(kernel), {margin, margin, 0});
  pass.key = key;
  pass.encoding = output.encoding;
  return std::make_shared<Pass>(std::move(pass));
}

}  // namespace

Drainage::Drainage(const Chain& chain, MetricOfRow metric)
    : chain_(chain),
      heights_(chain.image()),
      metric_(std::move(metric)),
      countsDownward_(metresPerHeight(chain.description()) < 0),
      compass_(compassOf(metric_(chain.description().grid.centreIndex().y))) {
  key_ = heights_->key.with("drainage", keyOf(chain.description()), keyOf(metric_(0)));
}

Description Drainage::described(const Encoding& encoding) const {
  Description description = chain_.description();
  description.encoding = encoding;
  return description;
}

std::vector<Affine> Drainage::rowMetrics() const {
  const Grid& grid = chain_.description().grid;
  std::vector<Affine> metrics(grid.crs.geographic ? grid.size[1] : 1);
  for (std::size_t row = 0; row < metrics.size(); ++row) metrics[row] = metric_(static_cast<double>(row));
  return metrics;
}

PassPtr Drainage::filled() const {
  const Description output = described({isWide(heights_) ? ValueType::float64 : ValueType::float32});
  return slabWorkPass(chain_.engine(), key_.with("filled"), output, {heights_}, {isWide(heights_) ? 24. : 16., 40},
                      [downward = countsDownward_](SlabWork& work) { fillInParcels(work, downward); });
}

PassPtr Drainage::directions() const {
  const auto work = [downward = countsDownward_, compass = compass_, rows = lengthsOf(rowMetrics(), compass_)](
                        SlabWork& slabs) { directInParcels(slabs, downward, compass, rows); };
  return slabWorkPass(chain_.engine(), key_.with("directions"), described(codeEncoding), {filled()},
                      {isWide(heights_) ? 16. : 12., 25}, work);
}

PassPtr Drainage::accumulated(Key key, const Encoding& encoding, std::vector<Flow> rowWeights, double unit) const {
  return slabWorkPass(chain_.engine(), key, described(encoding), {directions()}, {12, 25},
                      [compass = compass_, weights = std::move(rowWeights), unit](SlabWork& work) {
                        accumulateInParcels(work, compass, weights, unit);
                      });
}

PassPtr Drainage::cellsDrained() const {
  const auto& size = chain_.description().grid.size;
  const Encoding encoding{size[0] * size[1] <= UINT32_MAX ? ValueType::uint32 : ValueType::float64, true, 0};
  return accumulated(key_.with("cells"), encoding, {1}, 1);
}

// Areas add up as whole numbers, so their order does not matter.
PassPtr Drainage::areasDrained() const {
  const std::vector<Affine> metrics = rowMetrics();
  const auto& size = chain_.description().grid.size;
  const double largestWeight = metrics.size() == 1 ? 1 : std::min(0x1p30, std::floor(0x1p54 / size[0] / size[1]));
  const double unit = areaOf(std::ranges::max(metrics, {}, areaOf)) / largestWeight;
  std::vector<Flow> weights(metrics.size());
  for (std::size_t row = 0; row < weights.size(); ++row)
    weights[row] = std::max<Flow>(std::llround(areaOf(metrics[row]) / unit), 1);
  return accumulated(key_.with("areas"), {.hasNodata = true, .nodata = -9999}, std::move(weights), unit);
}

PassPtr Drainage::streamOrders(double leastArea) const {
  const Key key = key_.with("streams", leastArea);
  const PassPtr streams =
      combined(key, {directions(), areasDrained()}, described(codeEncoding),
               [leastArea](Stream& stream, Views from, const View& to) {
                 forEachStrip(stream, to.box, KeepStreams{from[0], from[1], to, static_cast<float>(leastArea)});
               });
  return slabWorkPass(chain_.engine(), key.with("orders"), described(codeEncoding), {streams}, {6, 14},
                      [compass = compass_](SlabWork& work) { orderInParcels(work, compass); });
}

PassPtr Drainage::carried(const PassPtr& marks, const Encoding& encoding) const {
  return slabWorkPass(chain_.engine(), marks->key.with("carried"), described(encoding), {directions(), marks}, {6, 10},
                      [compass = compass_, encoding](SlabWork& work) { carryInParcels(work, compass, encoding); });
}

PassPtr Drainage::onGround(const PassPtr& labels) const {
  const ValueType type = labels->encoding.type;
  return combined(labels->key.with("on the ground"), {labels, directions()},
                  described({type, true, rangeOf(type).high}), [type](Stream& stream, Views from, const View& to) {
                    if (type == ValueType::uint8)
                      return forEachStrip(stream, to.box, LabelGround<std::uint8_t>{from[0], from[1], to});
                    forEachStrip(stream, to.box, LabelGround<std::uint32_t>{from[0], from[1], to});
                  });
}

PassPtr Drainage::catchmentOf(const std::array<std::int64_t, 2>& outlet, Key key) const {
  constexpr Encoding markEncoding{ValueType::uint8, true, 0};
  const PassPtr marks = combined(
      key_.with("outlet", key), {directions()}, described(markEncoding),
      [x = static_cast<int>(outlet[0]), y = static_cast<int>(outlet[1])](Stream& stream, Views, const View& to) {
        stream.fill(to.data, 0, to.box.cells());
        if (to.box.contains(x, y, 0)) stream.fill(to.data + to.offset(x, y, 0), 1, 1);
      });
  return onGround(carried(marks, markEncoding));
}

PassPtr Drainage::basins() const {
  const Key key = key_.with("outlets");
  const auto mark = [compass = compass_](Stream& stream, Views from, const View& to) {
    forEachStrip(stream, to.box, MarkOutlets{from[0], to, compass});
  };
  const PassPtr outlets = combined(key, {directions()}, described({ValueType::uint8}), mark, 1);
  const PassPtr numbers = blobPass(chain_, key.with("numbered"), outlets, described({ValueType::uint32}), {});
  return onGround(carried(numbers, {ValueType::uint32, true, 0}));
}

PassPtr Drainage::heightAbove(const PassPtr& lower) const {
  return combined(key_.with("above", lower->key), {filled(), lower}, described({}),
                  [sign = countsDownward_ ? -1.F : 1.F](Stream& stream, Views from, const View& to) {
                    if (from[0].codec.isWide())
                      return forEachStrip(stream, to.box, HeightAbove<double>{from[0], from[1], to, sign});
                    forEachStrip(stream, to.box, HeightAbove<float>{from[0], from[1], to, sign});
                  });
}

PassPtr Drainage::depths() const { return heightAbove(heights_); }

PassPtr Drainage::heightsAboveStreams(double leastArea) const {
  const PassPtr surface = filled();
  const PassPtr marks =
      combined(key_.with("stream heights", leastArea), {surface, areasDrained()}, surface->description,
               [least = static_cast<float>(leastArea)](Stream& stream, Views from, const View& to) {
                 if (to.codec.isWide())
                   return forEachStrip(stream, to.box, MarkStreams<double>{from[0], from[1], to, least});
                 forEachStrip(stream, to.box, MarkStreams<float>{from[0], from[1], to, least});
               });
  return heightAbove(carried(marks, surface->encoding));
}

}  // namespace diptych::detail

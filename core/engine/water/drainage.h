#pragma once

#include <functional>

#include "core/engine/passes/chain.h"
#include "kernels/water/padded.h"

namespace diptych::detail {

/// What water does on some heights, as passes. Their keys depend on the heights alone, so all steps share the work.
class Drainage {
 public:
  /// From an offset in cells, in a row, to metres east and north.
  using MetricOfRow = std::function<Affine(double row)>;

  /// Of the chain's values, which are one band in 2D.
  Drainage(const Chain& chain, MetricOfRow metric);

  const PassPtr& heights() const { return heights_; }
  /// Floats, or doubles for heights that a float does not hold.
  PassPtr filled() const;
  /// ESRI's codes, as bytes with nodata 255.
  PassPtr directions() const;
  PassPtr cellsDrained() const;
  /// In square metres.
  PassPtr areasDrained() const;
  /// Strahler's order where at least some area drains. These three are labels with the highest of their type as nodata.
  PassPtr streamOrders(double leastArea) const;
  /// The key must stand for the cell.
  PassPtr catchmentOf(const std::array<std::int64_t, 2>& outlet, Key key) const;
  /// Numbered in the order of their outlets.
  PassPtr basins() const;
  /// Both are plain floats.
  PassPtr depths() const;
  PassPtr heightsAboveStreams(double leastArea) const;

 private:
  /// With another encoding, and nothing said about the values.
  Description described(const Encoding& encoding) const;
  PassPtr accumulated(Key key, const Encoding& encoding, std::vector<unsigned long long> rowWeights, double unit) const;
  PassPtr carried(const PassPtr& marks, const Encoding& encoding) const;
  PassPtr heightAbove(const PassPtr& lower) const;
  PassPtr onGround(const PassPtr& labels) const;
  /// One, or that of each row if they differ.
  std::vector<Affine> rowMetrics() const;

  Chain chain_;
  PassPtr heights_;
  MetricOfRow metric_;
  Key key_;
  bool countsDownward_;
  kernels::detail::Compass compass_;
};

}  // namespace diptych::detail

#include "core/engine/passes/chain.h"

#include <algorithm>
#include <set>

#include "core/data/intent.h"
#include "core/engine/paging/reductions.h"
#include "core/engine/passes/cropped_resize.h"
#include "core/engine/passes/filter_pass.h"
#include "core/engine/passes/mix_pass.h"
#include "core/engine/passes/opacity.h"
#include "kernels/runtime/error.h"

namespace diptych {

using kernels::WarpOutput;

double spareNodata(ValueType type) {
  const Interval range = rangeOf(type);
  return range.low == 0 ? range.high : bytesOf(type) <= 2 ? range.low : -9999;
}

Encoding retyped(Encoding encoding, ValueType type) {
  const Interval range = rangeOf(type);
  const bool fits = encoding.nodata >= range.low && encoding.nodata <= range.high &&
                    (!isInteger(type) || encoding.nodata == std::round(encoding.nodata));
  if (encoding.hasNodata && !fits) encoding.nodata = spareNodata(type);
  encoding.type = type;
  return encoding;
}

Encoding withoutScale(const Encoding& encoding) {
  if (!encoding.isScaled()) return encoding;
  return {.hasNodata = encoding.hasNodata, .nodata = encoding.hasNodata ? spareNodata(ValueType::float32) : 0};
}

namespace {

bool turns(const Affine& worldToWorld) {
  double change = 0;
  for (int axis = 0; axis < 3; ++axis) change += length(worldToWorld.axes[axis] - Affine{}.axes[axis]);
  return change > 1e-9;
}

}  // namespace

Chain::Chain(PassPtr image, PassPtr labels, const Sampling& sampling, Engine* engine, Job job)
    : sampling_(sampling),
      engine_(engine),
      job_(std::move(job)),
      key_(image->key.with(sampling.interpolation, sampling.border, sampling.fill.has_value(),
                           sampling.fill.value_or(0), sampling.labelInterpolation, sampling.labelFill, sampling.fills)),
      description_(image->description),
      image_(std::move(image)),
      labels_(std::move(labels)),
      inputGrid_(description_.grid) {
  description_.encoding = withoutScale(description_.encoding);
}

Chain Chain::withoutEngine() const {
  Chain copy = *this;
  copy.engine_ = nullptr;
  return copy;
}

Chain Chain::startedFrom(PassPtr image) const {
  Chain other(std::move(image), nullptr, sampling_, engine_, job_);
  other.setOutputType(outputType_);
  return other;
}

void Chain::setOutputType(std::optional<ValueType> type) {
  outputType_ = type;
  if (type) key_ = key_.with(*type);
}

void Chain::settle() {
  const PassPtr settledImage = image();
  labels_ = labels();
  image_ = settledImage;
  held_ = {};
}

void Chain::beginMoving() {
  if (!held_.ops.empty()) settle();
  held_.moves = true;
  held_.key = key_;
  held_.mapKey = held_.mapKey.with(stepKey_);
  Encoding& encoding = description_.encoding;
  const bool fillsWithNodata = !sampling_.fills.empty()
                                   ? std::ranges::any_of(sampling_.fills, [](double fill) { return std::isnan(fill); })
                               : sampling_.fill ? std::isnan(*sampling_.fill)
                                                : description_.kind == Kind::elevation;
  if (fillsWithNodata && sampling_.border == Border::constant && !encoding.hasNodata) {
    encoding.hasNodata = true;
    encoding.nodata = spareNodata(encoding.type);
  }
}

void Chain::move(const Affine& outputToInput, const Grid& output) {
  beginMoving();
  if (description_.channels > 1 &&
      turns(description_.grid.indexToWorld * outputToInput * output.indexToWorld.inverse())) {
    description_.metadata.erase(detail::intentKey);
  }
  held_.map.prepend(outputToInput);
  wholeMap_.prepend(outputToInput);
  description_.grid = output;
}

void Chain::bend(BendStage stage) {
  beginMoving();
  if (description_.channels > 1) description_.metadata.erase(detail::intentKey);
  held_.map.prepend(stage);
  wholeMap_.prepend(std::move(stage));
}

void Chain::prepareResize(Vec3 sigmaCells) {
  beginMoving();
  held_.resizes = true;
  const Affine toSource = held_.map.withoutBends();
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 spread = toSource.axes[axis] * sigmaCells[axis];
    held_.blurVariance = held_.blurVariance + Vec3{spread.x * spread.x, spread.y * spread.y, spread.z * spread.z};
  }
}

void Chain::regrid(const Affine& outputToInput, const Grid& output, detail::Smoothing smoothing) {
  const PassPtr uncropped = image_;
  const bool onlyMoves = held_.moves && held_.ops.empty() && !held_.resizes;
  const auto window = onlyMoves ? detail::cellsCutOut(held_.map, image_->description, description_.grid) : std::nullopt;
  settle();
  key_ = key_.with("regridded");
  move(outputToInput, output);
  held_.resizes = true;
  const Vec3 span = detail::spanInSource(outputToInput);
  const bool smooths = smoothing != detail::Smoothing::none && std::max({span.x, span.y, span.z}) > 1;
  const bool picks = held_.map.landsOnCells() || sampling_.interpolation == Interpolation::nearest;
  if (description_.kind == Kind::labels || description_.display.cyclic || (picks && !smooths)) return settle();

  detail::Regridding regridding{outputToInput, sampling_.interpolation, smoothing, sampling_.border};
  const bool leaves = detail::leavesSource(outputToInput, image_->description.grid, output);
  if (leaves) regridding.fills = fillsFor(image_);
  if (window && !leaves && smoothing == detail::Smoothing::triangle &&
      sampling_.interpolation == Interpolation::linear) {
    image_ = detail::triangleWithin(key_, uncropped, *window, outputToInput, description_);
  } else {
    image_ = detail::regridded(key_, smooths ? withNanDeclared(image_) : image_, description_, regridding);
  }
  labels_ = labels();
  held_ = {};
}

void Chain::adjust(PointOpFor op, const Description& output) {
  held_.ops.push_back(std::move(op));
  held_.key = key_;
  description_ = output;
}

void Chain::append(Pass pass) { continueFrom(withInput(image(), key_.with("appended"), std::move(pass))); }

void Chain::continueFrom(PassPtr pass) {
  labels_ = labels();
  if (pass->description.grid != description_.grid) {
    if (labels_) throw usageError("labels cannot follow this step onto its new grid; leave them out.");
    inputGrid_ = pass->description.grid;
    wholeMap_ = {};
    leftItsGrid_ = true;
  }
  held_ = {};
  description_ = pass->description;
  key_ = key_.with(pass->key);
  image_ = std::move(pass);
}

void Chain::continueFrom(PassPtr pass, PassPtr labels) {
  labels_ = nullptr;
  continueFrom(std::move(pass));
  labels_ = std::move(labels);
}

void Chain::changeLabels(const std::function<PassPtr(const PassPtr&)>& change) {
  if (labels_) labels_ = change(labels_);
}

PassPtr Chain::withNanDeclared(const PassPtr& values) const {
  const Description& data = values->description;
  if (engine_ == nullptr || data.encoding.hasNodata || data.grid.space == Space::ground) return values;
  std::set<const Pass*> seen;
  const std::function<bool(const PassPtr&)> mayHoldNan = [&](const PassPtr& pass) {
    if (!seen.insert(pass.get()).second) return false;
    if (!pass->source) return pass->makesNan || std::ranges::any_of(pass->inputs, mayHoldNan);
    if (isInteger(pass->encoding.type)) return false;
    return pooled(statisticsOf(*engine_, pass, false, job_)).count < pass->whole().cells() * pass->description.channels;
  };
  if (!mayHoldNan(values)) return values;
  Pass declared = *values;
  declared.description.encoding.hasNodata = true;
  declared.description.encoding.nodata = NAN;
  return std::make_shared<Pass>(std::move(declared));
}

Vec3 Chain::blurSigma() const {
  const Vec3 variance = held_.blurVariance;
  const Vec3 sigma{std::sqrt(variance.x), std::sqrt(variance.y), std::sqrt(variance.z)};
  constexpr double smallestWithRadius = 0.125;
  return std::max({sigma.x, sigma.y, sigma.z}) < smallestWithRadius || image_->description.display.cyclic ? Vec3{}
                                                                                                          : sigma;
}

std::vector<float> Chain::fillsFor(const PassPtr& source) const {
  const Description& data = source->description;
  if (!sampling_.fills.empty()) {
    if (std::ssize(sampling_.fills) == data.channels) return {sampling_.fills.begin(), sampling_.fills.end()};
    throw usageError("the fill has " + std::to_string(sampling_.fills.size()) + " values for " +
                         std::to_string(data.channels) + (data.channels == 1 ? " channel." : " channels."),
                     {"Give one, or one for each channel."});
  }
  const std::optional<double> given = sampling_.fill ? sampling_.fill : held_.fill;
  std::vector<float> fills(data.channels, given.value_or(data.kind == Kind::elevation ? kernels::notANumber : 0));
  if (!given && data.kind == Kind::volume && engine_ != nullptr) {
    std::ranges::transform(statisticsOf(*engine_, source, false, job_), fills.begin(), &Statistics::minimum);
  }
  return fills;
}

PassPtr Chain::sampled(Key key, const PassPtr& source, Fusion fusion, const std::vector<float>& fills) const {
  const auto differs = [&](float fill) {
    return fill != fills.front() && !(std::isnan(fill) && std::isnan(fills.front()));
  };
  if (std::ranges::any_of(fills, differs)) fusion.fills = fills;
  fusion.sampler.fill = fills.front();
  // Types that a float cannot hold are copied as they are, where nothing is computed from them.
  const Encoding& stored = source->encoding;
  if (detail::holdsWideValues(*source) && fusion.sampler.interpolation == Interpolation::nearest &&
      fusion.ops.empty()) {
    const auto copied = [&](Key copyKey, const PassPtr& values, double fill) {
      Fusion exact{fusion.map, WarpOutput::nearestLabels, fusion.sampler};
      const Interval range = rangeOf(stored.type);
      if (std::isnan(fill) && description_.encoding.hasNodata) fill = description_.encoding.nodata;
      exact.sampler.labelFill =
          isInteger(stored.type) ? std::clamp(std::rint(std::isnan(fill) ? 0 : fill), range.low, range.high) : fill;
      Description output = description_;
      output.channels = values->description.channels;
      return fusedPass(copyKey, values, output, std::move(exact));
    };
    // The fills have been through floats, so the one that they were rounded from is looked for again.
    const auto exactFill = [&](int channel) -> double {
      std::optional<double> asked = sampling_.fill ? sampling_.fill : held_.fill;
      if (!sampling_.fills.empty()) asked = sampling_.fills[channel];
      if (!asked && fills[channel] != 0 && engine_ != nullptr)
        asked = statisticsOf(*engine_, source, false, job_)[channel].minimum;
      return asked && static_cast<float>(*asked) == fills[channel] ? *asked : fills[channel];
    };
    bool alike = true;
    for (int c = 1; c < std::ssize(fills); ++c) alike &= !(std::abs(exactFill(c) - exactFill(0)) > 0);
    if (fusion.fills.empty() && alike) return copied(key, source, exactFill(0));
    std::vector<PassPtr> channels(fills.size());
    for (int c = 0; c < std::ssize(fills); ++c)
      channels[c] = copied(key.with("channel", c), detail::channelOf(source, c), exactFill(c));
    return detail::joinedChannels(key, channels, description_);
  }
  return fusedPass(key, source, description_, std::move(fusion));
}

PassPtr Chain::movedLabels(const PassPtr& labels, Key key) const {
  Description output = labels->description;
  output.grid = description_.grid;
  const Interval range = rangeOf(output.encoding.type);
  if (sampling_.labelFill < range.low || sampling_.labelFill > range.high) {
    output.encoding.type = std::abs(sampling_.labelFill) < 32768 && bytesOf(output.encoding.type) == 1
                               ? ValueType::int16
                               : ValueType::int32;
  }
  const bool votes = sampling_.labelInterpolation == LabelInterpolation::vote && !held_.map.landsOnCells();
  return fusedPass(key, labels, output,
                   {held_.map,
                    votes ? WarpOutput::votedLabels : WarpOutput::nearestLabels,
                    {.border = sampling_.border, .labelFill = 1. * sampling_.labelFill, .holdsEdge = held_.resizes}});
}

PassPtr Chain::image() const {
  if (!held_.moves && held_.ops.empty()) return image_;
  if (description_.kind == Kind::labels) return movedLabels(image_, held_.key);

  Fusion fusion{.map = held_.map, .ops = held_.ops};
  kernels::Sampler& sampler = fusion.sampler;
  // Halfway between 359 and 1 degrees is not 180.
  const bool picks = held_.map.landsOnCells() || image_->description.display.cyclic;
  sampler.interpolation = picks ? Interpolation::nearest : sampling_.interpolation;
  sampler.border = sampling_.border;
  sampler.holdsEdge = held_.resizes;
  const bool fills = reachesOutside(fusion, image_->description.grid, description_.whole());
  const std::vector<float> fill = fills ? fillsFor(image_) : std::vector<float>(image_->description.channels);
  const Vec3 sigma = blurSigma();
  const PassPtr source = sigma == Vec3{} ? image_ : withNanDeclared(image_);
  const auto sample = [&](Key key, const PassPtr& values, const std::vector<float>& outside) {
    return sampled(key, sigma == Vec3{} ? values : detail::antialiased(values, sigma), fusion, outside);
  };
  const bool weighs =
      image_->description.hasAlpha && (sampler.interpolation != Interpolation::nearest || sigma != Vec3{});
  const bool fillsAlike = std::ranges::count(fill, fill.front()) == std::ssize(fill) || std::isnan(fill.front());
  if (!weighs && (fillsAlike || held_.ops.empty())) return sample(held_.key, source, fill);

  // Pointwise steps take colours that are together, and not weighted.
  Fusion pointwise{.sampler = {.interpolation = Interpolation::nearest}, .ops = std::exchange(fusion.ops, {})};
  const Key movedKey = pointwise.ops.empty() ? held_.key : held_.key.with("before its operations");
  const auto weighted = [&](Key key, const PassPtr& values) {
    return sample(key, values, detail::premultiplied(fill, image_->description));
  };
  const PassPtr moved = weighs ? detail::byOpacity(movedKey, source, weighted) : sample(movedKey, source, fill);
  return pointwise.ops.empty() ? moved : fusedPass(held_.key, moved, description_, std::move(pointwise));
}

PassPtr Chain::labels() const {
  return labels_ && held_.moves
             ? movedLabels(labels_, labels_->key.with(held_.mapKey, sampling_.border, sampling_.labelInterpolation,
                                                      sampling_.labelFill))
             : labels_;
}

PassPtr Chain::displacement() const {
  return displacementPass(key_.with("displacement"), inputGrid_, description_.grid, wholeMap_);
}

std::vector<Statistics> Chain::statistics(bool skipsZeros) const {
  if (engine_) return statisticsOf(*engine_, image(), skipsZeros, job_);
  return std::vector<Statistics>(description_.channels, {1, 0, 1, 0.5, 1});
}

double Chain::percentile(double percent) const {
  return engine_ ? percentileOf(*engine_, image(), percent, job_) : percent;
}

}  // namespace diptych

#include <algorithm>
#include <cmath>

#include "kernels/filter/triangle.h"
#include "kernels/runtime/for_each_cell.h"
#include "kernels/runtime/rows.h"

namespace diptych::kernels::detail {
namespace {

constexpr const char* waitingTriangles = "triangles";

/// The taps of each output cell along one axis. A cell outside the source has none.
struct AxisTaps {
  AxisTaps(const TriangleMean& mean, int axis) : most(2 * static_cast<int>(std::ceil(mean.radius[axis])) + 1) {
    const Box &source = mean.source.box, &output = mean.output.box;
    weights.resize(std::size_t{1} * most * output.size(axis));
    for (int cell = output.begin[axis]; cell < output.end[axis]; ++cell) {
      int nearest = 0;
      float offset = 0;
      const auto& row = mean.placement.rows[axis];
      const bool inside = mean.placement.locateAlong(axis, row[axis] * cell + row[3], nearest, offset);
      const auto [low, high] = mean.tapsAlong(axis, nearest, offset);
      float* own = &weights[first.size() * most];
      first.push_back(std::clamp(low, source.begin[axis], source.end[axis] - 1));
      count.push_back(inside ? high - low : 0);
      float total = 0;
      for (int k = 0; k < count.back(); ++k)
        total += own[k] = 1 - std::abs(static_cast<float>(low + k - nearest) - offset) / mean.radius[axis];
      for (int k = 0; k < count.back(); ++k) own[k] /= total;
    }
  }

  int most;
  std::vector<int> first, count;
  std::vector<float> weights;
};

template <int channels>
DIPTYCH_PORTABLE void sumAlongRow(const float* columns, const float* weights, int taps, int pitch, float* sums) {
  std::array<float, channels> sum{};
  for (int k = 0; k < taps; ++k, columns += pitch) {
    for (int c = 0; c < channels; ++c) sum[c] = fmaf(weights[k], columns[c], sum[c]);
  }
  std::ranges::copy(sum, sums);
}

/// First down the columns, which vectorises, and then along the row.
DIPTYCH_VECTORISED void resizeRow(const TriangleMean& mean, const AxisTaps& across, const AxisTaps& down, int y,
                                  int z) {
  const View &source = mean.source, &output = mean.output;
  const int channels = source.channels, left = source.box.begin[0], row = y - output.box.begin[1];
  const std::int64_t width = std::int64_t{source.box.size(0)} * channels;
  std::vector<float> room(2 * width + std::int64_t{output.box.size(0)} * channels);
  float* __restrict__ decoded = room.data();
  float* __restrict__ columns = decoded + width;
  float* sums = columns + width;
  for (int k = 0; k < down.count[row]; ++k) {
    decodeRun(source, source.offset(left, down.first[row] + k, source.box.begin[2]), width, decoded);
    const float weight = down.weights[std::size_t{1} * row * down.most + k];
    for (std::int64_t i = 0; i < width; ++i) columns[i] = fmaf(weight, decoded[i], columns[i]);
  }
  for (std::int64_t x = 0; x < output.box.size(0); ++x) {
    const float *first = columns + std::int64_t{across.first[x] - left} * channels,
                *weights = &across.weights[x * across.most];
    float* cell = sums + x * channels;
    if (across.count[x] == 0 || down.count[row] == 0) {
      for (int c = 0; c < channels; ++c) cell[c] = mean.fillOf(c);
    } else if (channels == 3) {
      sumAlongRow<3>(first, weights, across.count[x], channels, cell);
    } else {
      for (int c = 0; c < channels; ++c) sumAlongRow<1>(first + c, weights, across.count[x], channels, cell + c);
    }
  }
  encodeRun(sums, std::int64_t{output.box.size(0)} * channels, output, output.offset(output.box.begin[0], y, z));
}

}  // namespace

bool isPlainResize(const TriangleMean& mean) {
  const auto& [x, y, z] = mean.placement.rows;
  const Codec& codec = mean.source.codec;
  const bool axesStayApart = x[1] == 0 && y[0] == 0 && x[2] == 0 && y[2] == 0 && z == std::array<double, 4>{0, 0, 1, 0};
  return axesStayApart && mean.placement.size[2] == 1 && mean.output.box.end[2] == 1 && !mean.hasAlpha &&
         codec.type <= ValueType::int16 && !codec.isScaled && isMissing(codec.narrowNodata);
}

void meanUnderTriangles(Stream& stream, const TriangleMean& mean) {
  if (stream.isGpu()) {
    auto* waiting = static_cast<std::vector<TriangleMean>*>(stream.attachment(waitingTriangles).get());
    return waiting ? waiting->push_back(mean) : meanUnderTrianglesOnGpu(stream, {&mean, 1});
  }
  if (!isPlainResize(mean)) {
    const Box& box = mean.output.box;
    return forEachRow(box, 64, [&](int y, int z) { forEachCellOfRow(mean, box.begin[0], box.end[0], y, z); });
  }
  const AxisTaps across(mean, 0), down(mean, 1);
  forEachRow(mean.output.box, across.most + down.most, [&](int y, int z) { resizeRow(mean, across, down, y, z); });
}

JointTriangles::JointTriangles(Stream& stream)
    : stream_(stream), waiting_(std::make_shared<std::vector<TriangleMean>>()) {
  stream_.attachment(waitingTriangles) = waiting_;
}

JointTriangles::~JointTriangles() { stream_.attachment(waitingTriangles).reset(); }

void JointTriangles::launch() {
  if (!waiting_->empty()) meanUnderTrianglesOnGpu(stream_, *waiting_);
  waiting_->clear();
}

}  // namespace diptych::kernels::detail

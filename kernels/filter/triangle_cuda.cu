#include "kernels/filter/triangle.h"
#include "kernels/runtime/for_each_listed_cell.cuh"

namespace diptych::kernels::detail {
namespace {

/// A plain resize of RGB bytes, whose channels share their taps and weights.
struct PhotographMean {
  TriangleMean mean;

  __device__ void operator()(int x, int y, int z) const {
    const View &source = mean.source, &output = mean.output;
    const auto& rows = mean.placement.rows;
    int column = 0, row = 0;
    float right = 0, down = 0;
    const std::int64_t at = output.offset(x, y, z);
    if (!mean.placement.locateAlong(0, rows[0][0] * x + rows[0][3], column, right) ||
        !mean.placement.locateAlong(1, rows[1][1] * y + rows[1][3], row, down)) {
      for (int c = 0; c < 3; ++c) output.store(at + c, mean.fillOf(c));
      return;
    }
    const auto [left, afterRight] = mean.tapsAlong(0, column, right);
    const auto [top, afterBottom] = mean.tapsAlong(1, row, down);
    const float slopeX = __frcp_rn(mean.radius[0]), slopeY = __frcp_rn(mean.radius[1]);
    const float firstX = static_cast<float>(left - column) - right;
    const std::int64_t pitch = source.rowPitch;
    const std::uint8_t* line = source.as<std::uint8_t>() + source.offset(left, top, 0);
    Float3 sum{};
    float total = 0, apartY = static_cast<float>(top - row) - down;
    for (int j = top; j < afterBottom; ++j, line += pitch, ++apartY) {
      const float rowWeight = fmaf(-fabsf(apartY), slopeY, 1);
      float apartX = firstX;
      for (int i = 0; i < afterRight - left; ++i, ++apartX) {
        const float weight = rowWeight * fmaf(-fabsf(apartX), slopeX, 1);
        // The conversion unit is slow, so the bytes go into the low bits of 2^23 instead.
        for (int c = 0; c < 3; ++c)
          sum[c] = fmaf(weight, __uint_as_float(0x4B000000 | __ldg(line + (3 * i + c))) - 0x1p23F, sum[c]);
        total += weight;
      }
    }
    const float scale = __frcp_rn(total);
    withType(output.codec.type, [&](auto zero) {
      using T = decltype(zero);
      for (int c = 0; c < 3; ++c) output.as<T>()[at + c] = output.codec.encode<T>(sum[c] * scale);
    });
  }
};

}  // namespace

void meanUnderTrianglesOnGpu(Stream& stream, std::span<const TriangleMean> means) {
  std::vector<PhotographMean> photographs;
  std::vector<TriangleMean> others;
  for (const TriangleMean& mean : means) {
    const bool isPhotograph =
        isPlainResize(mean) && mean.source.channels == 3 && mean.source.codec.type == ValueType::uint8;
    isPhotograph ? photographs.push_back({mean}) : others.push_back(mean);
  }
  forEachListedCell<PhotographMean>(stream, photographs,
                                    [](const PhotographMean& cell) { return cell.mean.output.box; });
  forEachListedCell<TriangleMean>(stream, others, [](const TriangleMean& cell) { return cell.output.box; });
}

}  // namespace diptych::kernels::detail

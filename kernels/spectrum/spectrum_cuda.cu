#include "kernels/runtime/for_each_cell.cuh"
#include "kernels/spectrum/cufft_plan.h"
#include "kernels/spectrum/spectrum_math.h"

namespace diptych::kernels {
namespace {

/// The lines from `firstLine` that are being transformed; x runs along a line and y over the lines.
struct Batch {
  Lines lines;
  float2* values;
  std::int64_t firstLine;

  __device__ float2& at(int n, int slot) const { return values[std::int64_t{slot} * lines.length() + n]; }
};

struct Read : Batch {
  __device__ void operator()(int n, int slot, int /*z*/) const {
    at(n, slot) = {0, 0};
    if (firstLine + slot >= lines.count()) return;
    const std::int64_t start = lines.start(lines.input, firstLine + slot);
    at(n, slot).x = lines.input.load(start + n * lines.pitch(lines.input)) - lines.input.load(start);
  }
};

struct Multiply : Batch {
  const float2* response;

  __device__ void operator()(int n, int slot, int /*z*/) const {
    const float2 value = at(n, slot), by = response[n];
    at(n, slot) = {fmaf(value.x, by.x, -value.y * by.y), fmaf(value.x, by.y, value.y * by.x)};
  }
};

struct Write : Batch {
  __device__ void operator()(int n, int slot, int /*z*/) const {
    const float first = lines.input.load(lines.start(lines.input, firstLine + slot));
    lines.output.store(lines.start(lines.output, firstLine + slot) + n * lines.pitch(lines.output),
                       lines.result(at(n, slot).x, at(n, slot).y, first));
  }
};

}  // namespace

void filterSpectrumOnGpu(Stream& stream, const Lines& lines, const SpectralFilter& filter) {
  const int length = lines.length();
  std::shared_ptr<void>& kept = stream.attachment("cufft " + std::to_string(length));
  if (!kept) kept = std::make_shared<CufftPlan>(stream, length);
  const auto* plan = static_cast<const CufftPlan*>(kept.get());

  const auto* response = reinterpret_cast<const float2*>(stream.send(filter.response));
  Batch batch{lines, stream.scratch<float2>(std::size_t{CufftPlan::lines} * length), 0};
  const Box all{.end = {length, CufftPlan::lines, 1}};
  for (; batch.firstLine < lines.count(); batch.firstLine += CufftPlan::lines) {
    forEachCellOnGpu(stream, all, Read{batch});
    plan->transform(batch.values, false);
    forEachCellOnGpu(stream, all, Multiply{batch, response});
    plan->transform(batch.values, true);
    const int count = smaller<std::int64_t>(CufftPlan::lines, lines.count() - batch.firstLine);
    const Box& wanted = lines.output.box;
    forEachCellOnGpu(stream, {{wanted.begin[lines.axis], 0, 0}, {wanted.end[lines.axis], count, 1}}, Write{batch});
  }
  stream.wait();  // Frees the batch, which a scan of many frames would otherwise pile up.
}

}  // namespace diptych::kernels

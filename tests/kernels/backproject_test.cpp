#include "kernels/photoacoustic/backproject.h"

#include "tests/kernels/arrays.h"

namespace diptych::kernels {
namespace {

using test::DeviceArray;
using BackprojectKernel = test::OnEachDevice;
ON_EACH_DEVICE(BackprojectKernel);

constexpr int length = 400;

/// Delay and sum with linear lookup, in double precision. Samples beyond a trace are 0.
double reference(const Backprojection& work, const float* traces, Int3 pixel) {
  double sum = 0;
  for (const Detector& detector : work.detectors) {
    const auto along = [&](int axis) {
      return work.parameters.origin[axis] + 1. * pixel[axis] * work.parameters.step[axis];
    };
    const double delay = std::hypot(along(0) - detector.x, along(1) - detector.y, along(2) - detector.z) -
                         work.parameters.firstSampleDelay;
    for (int n = std::floor(delay); n < delay + 1; ++n)
      sum += n >= 0 && n < length ? (1 - std::abs(delay - n)) * traces[n] : 0;
    traces += length;
  }
  return sum;
}

// On a GPU, many layers go in groups, and fine pixels read their samples from shared memory.
TEST_P(BackprojectKernel, ManyLayersFollowTheDefinitionAndEqualSingleOnes) {
  constexpr int layers = 67, detectors = 259;
  const std::vector<float> traces = test::randomValues<float>(std::size_t{layers} * detectors * length, -1, 1);
  Stream stream(device());
  const DeviceArray<float> signals(stream, traces, {.end = {length, detectors, layers}});
  for (const auto& [box, step] : {std::pair{Box{{3, 2, 0}, {24, 19, 1}}, 1.9F},
                                  {Box{.end = {19, 17, 1}}, 23.F},
                                  {Box{{1, 0, 2}, {10, 5, 7}}, 2.5F}}) {
    for (const bool interpolates : {false, true}) {
      Backprojection work{.parameters = {{-30, -25, -3}, {step, step, step}, 120, interpolates}};
      for (int d = 0; d < detectors; ++d)
        work.detectors.push_back({170 * std::cos(d / 50.F), 190 * std::sin(d / 50.F), 4});
      const auto images = DeviceArray<float>::poisoned(stream, {.end = {static_cast<int>(box.cells()), layers + 1, 1}});
      const auto image = [&](int layer) { return View::dense(images.view().as<float>() + layer * box.cells(), box); };
      for (int layer = 0; layer < layers; ++layer) {
        work.signals.push_back(View::dense(signals.view().as<float>() + signals.view().offset(0, 0, layer),
                                           {.end = {length, detectors, 1}}));
        work.images.push_back(image(layer));
      }
      backproject(stream, work);
      backproject(stream, {{work.signals.back()}, {image(layers)}, work.detectors, work.parameters});

      const std::vector<float> values = images.floats();
      const auto valuesOf = [&](int layer) {
        return std::vector(values.begin() + layer * box.cells(), values.begin() + (layer + 1) * box.cells());
      };
      EXPECT_EQ(valuesOf(layers - 1), valuesOf(layers));
      for (const int layer : interpolates ? std::vector{0, 37, layers - 1} : std::vector<int>{}) {
        std::vector<float> expected(box.cells());
        for (int i = 0; i < box.cells(); ++i) {
          expected[i] = reference(work, &traces[signals.view().offset(0, 0, layer)],
                                  {box.begin[0] + i % box.size(0), box.begin[1] + i / box.size(0) % box.size(1),
                                   box.begin[2] + i / box.size(0) / box.size(1)});
        }
        EXPECT_LT(test::largestDifference(valuesOf(layer), expected), 5e-3) << "step " << step << ", layer " << layer;
      }
    }
  }
}

}  // namespace
}  // namespace diptych::kernels

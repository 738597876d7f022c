#include "core/data/acquisition.h"
#include "tests/benchmarks/workloads.h"
#include "tests/support/scans.h"

namespace diptych::bench {
namespace {

using test::Scan;

/// Like a small-animal scanner's: 256 detectors on three quarters of a circle.
Dataset scan(std::int64_t frames, ValueType type) {
  const auto acquisition =
      std::make_shared<Acquisition>(Acquisition{.samplingHertz = 4e7, .speedMetresPerSecond = 1500});
  for (int d = 0; d < 256; ++d) {
    acquisition->detectorsMillimetres.push_back(Affine::rotation(zAxis, 270. * d / 255)({40.5, 0, 0}));
  }
  return hills({.kind = Kind::signals,
                .grid = {.size = {2030, 256, 1}, .space = Space::sinogram},
                .frames = frames,
                .encoding = {type},
                .acquisition = acquisition},
               1000);
}

bool addBackprojection(const std::string& lookup) {
  return addWorkload("gpu/backproject-" + lookup, [lookup] {
    return Workload{{scan(256, ValueType::float32)},
                    {recipeOf("backproject pixels=333,333,1 fov=24.9,24.9,0 center=0,0,0 lookup=" + lookup)}};
  });
}

// The band changes from run to run, so that the filtered traces do not come from the cache.
Workload patato() {
  return {{scan(1, ValueType::uint16)},
          {recipeOf("patato-preprocess low=5000..5001 backproject lookup=floor pixels=333,333,1 fov=24.975,24.975,0")},
          true};
}

/// The speed changes from run to run, as under a slider, so that each finds the norm anew. Planning runs the solver,
/// for the residual.
Workload reconstruction(std::int64_t frames) {
  Scan spheres{.detectors = scan(1, ValueType::float32).description.acquisition->detectorsMillimetres,
               .samples = 2030,
               .noise = 0.05};
  // PATATO's matrix has NaN for a detector that lies on a row or column of pixels.
  for (Vec3& detector : spheres.detectors) detector = Affine::rotation(zAxis, 0.3)(detector);
  for (int i = 0; i < 40; ++i)
    spheres.spheres.push_back({Affine::rotation(zAxis, 137.5 * i)({1.6 * std::sqrt(i), 0, 0}), 0.3 + 0.2 * (i % 5)});
  Description series = spheres.description();
  series.frames = frames;
  std::vector<float> traces;
  for (std::int64_t frame = 0; frame < frames; ++frame) std::ranges::copy(spheres.traces(), std::back_inserter(traces));
  return {.inputs = {datasetInMemory(series, traces)},
          .recipes = {recipeOf("reconstruct speed=1500..1500.01 pixels=333,333,1 fov=24.975,24.975,0 center=0,0,0")},
          .drawsAnew = true};
}

bool addReconstructions(const std::string& device) {
  return addWorkload(device + "/reconstruct", [] { return reconstruction(1); }) &&
         addWorkload(device + "/reconstruct-16", [] { return reconstruction(16); });
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addBackprojection("floor") && addBackprojection("linear") && addWorkload("cpu/patato", patato) &&
                   addReconstructions("gpu") && addReconstructions("cpu");

}  // namespace
}  // namespace diptych::bench

#include "core/data/acquisition.h"
#include "tests/benchmarks/workloads.h"

namespace diptych::bench {
namespace {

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

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addBackprojection("floor") && addBackprojection("linear") && addWorkload("cpu/patato", patato);

}  // namespace
}  // namespace diptych::bench

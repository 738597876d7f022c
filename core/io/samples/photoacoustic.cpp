#include <array>

#include "core/data/acquisition.h"
#include "core/io/samples/generators.h"
#include "core/io/samples/noise.h"
#include "kernels/runtime/parallel.h"

// An artery and a vein that branch towards each other inside a ring of detectors. Each is a chain of soft spheres,
// whose pressure is known in closed form. The vein loses oxygen from frame to frame.
namespace diptych {
namespace {

constexpr int detectorCount = 256;
constexpr int sampleCount = 1600;
constexpr double ringMillimetres = 40;
constexpr double samplingHertz = 40e6;
/// The scan does not say so: finding it is the point.
constexpr double speedMetresPerSecond = 1536;

constexpr double arterySaturation = 0.97;
constexpr std::array veinSaturations{0.7, 0.6, 0.5, 0.4};

/// Molar extinction in 1/(cm M), from Scott Prahl's compilation.
struct Colour {
  double nanometres, oxygenated, deoxygenated;

  double absorption(double saturation) const {
    return (saturation * oxygenated + (1 - saturation) * deoxygenated) / 1000;
  }
};
constexpr std::array<Colour, 5> colours{
    {{700, 290, 1794.28}, {730, 390, 1102.2}, {760, 586, 1548.52}, {800, 816, 761.72}, {850, 1058, 691.32}}};

struct Sphere {
  Vec3 centre;
  double radius = 0;
};

/// `branch` numbers the vessel within its tree, and so picks its bends.
void grow(std::vector<Sphere>& spheres, Sphere tip, double heading, int branch, int tree) {
  const double millimetres = 11 * tip.radius * (0.7 + 0.6 * hashed(branch, 0, tree));
  const int steps = static_cast<int>(millimetres / (0.4 * tip.radius));
  for (int step = 0; step < steps; ++step) {
    const double direction = heading + 0.55 * smoothNoise(step / 9.0F, branch * 3.3F, tree);
    tip.centre = tip.centre + Vec3{std::cos(direction), std::sin(direction), 0} * (0.4 * tip.radius);
    if (length(tip.centre) > 11.5) return;
    spheres.push_back(tip);
  }
  if (tip.radius < 0.2) return;
  for (const int side : {0, 1}) {
    const double turn = (2 * side - 1) * (0.4 + 0.4 * hashed(branch, 1 + side, tree));
    grow(spheres, {tip.centre, tip.radius * 0.74}, heading + turn, 2 * branch + side, tree);
  }
}

std::vector<Vec3> ringOfDetectors() {
  std::vector<Vec3> detectors(detectorCount);
  for (int i = 0; i < detectorCount; ++i)
    detectors[i] = Affine::rotation(2, 360.0 * i / detectorCount)({ringMillimetres, 0, 0});
  return detectors;
}

/// A source p0(r) gives the pressure u p0(|u|) / 2d at distance d, where u = d - ct.
std::vector<float> tracesOfTree(Sphere root, double heading, int tree) {
  std::vector<Sphere> spheres;
  grow(spheres, root, heading, 1, tree);
  const std::vector<Vec3> detectors = ringOfDetectors();
  constexpr double millimetresPerSample = 1000 * speedMetresPerSecond / samplingHertz;
  std::vector<float> traces(std::size_t{detectorCount} * sampleCount);
  parallelFor(detectorCount, 8, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t detector = first; detector < last; ++detector) {
      for (const auto& [centre, radius] : spheres) {
        const double distance = length(centre - detectors[detector]);
        for (int n = static_cast<int>((distance - radius) / millimetresPerSample) + 1;
             n * millimetresPerSample < distance + radius; ++n) {
          const double u = distance - n * millimetresPerSample;
          const double profile = 1 - u * u / (radius * radius);
          traces[detector * sampleCount + n] += static_cast<float>(1000 * u * profile * profile / (2 * distance));
        }
      }
    }
  });
  return traces;
}

std::vector<float> generateTraces() {
  const std::vector<float> artery = tracesOfTree({{-10.5, -4, 0}, 0.5}, 0.05, 1);
  const std::vector<float> vein = tracesOfTree({{10.2, 4.6, 0}, 0.56}, 3.15, 2);
  const std::int64_t pulses = std::ssize(veinSaturations) * std::ssize(colours);
  std::vector<float> values(pulses * artery.size());
  parallelFor(pulses, 1, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t pulse = first; pulse < last; ++pulse) {
      const Colour& colour = colours[pulse % colours.size()];
      const double inArtery = colour.absorption(arterySaturation);
      const double inVein = colour.absorption(veinSaturations[pulse / colours.size()]);
      for (std::size_t i = 0; i < artery.size(); ++i) {
        values[pulse * artery.size() + i] =
            inArtery * artery[i] + inVein * vein[i] + 0.2F * (hashed(i, pulse, 3) - 0.5F);
      }
    }
  });
  return values;
}

}  // namespace

Inputs photoacousticSample() {
  Description description{
      .kind = Kind::signals,
      .grid = {{sampleCount, detectorCount, 1}, Affine::scaling({1e6 / samplingHertz, 1, 1}), Space::sinogram},
      .frames = veinSaturations.size(),
      .wavelengths = colours.size(),
      .quantity = "pressure",
      .frameSeconds = {0, 10, 20, 30}};
  for (const Colour& colour : colours) description.wavelengthsNanometres.push_back(colour.nanometres);
  description.acquisition = std::make_shared<Acquisition>(Acquisition{.samplingHertz = samplingHertz,
                                                                      .detectorsMillimetres = ringOfDetectors(),
                                                                      .fieldOfView = {{{-12, -12, 0}, {12, 12, 0}}}});
  return {generatedDataset(description, generateTraces)};
}

}  // namespace diptych

#include "core/steps/photoacoustic/reconstruction.h"

#include "core/steps/photoacoustic/detector_array.h"

namespace diptych {
namespace {

kernels::Float3 narrow(Vec3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

kernels::Backprojection inSamples(const Reconstruction& reconstruction, double speedMetresPerSecond) {
  const Acquisition& acquisition = *reconstruction.signals->description.acquisition;
  const double perMillimetre = acquisition.samplingHertz / (1e3 * speedMetresPerSecond);
  const Grid& grid = reconstruction.image.grid;
  kernels::Backprojection work{.parameters = reconstruction.parameters};
  kernels::BackprojectParameters& given = work.parameters;
  given.origin = narrow(grid.indexToWorld.origin * perMillimetre);
  given.step = narrow(grid.spacing() * perMillimetre);
  given.firstSampleDelay = 1e-6 * reconstruction.delayMicroseconds * acquisition.samplingHertz;

  const DetectorLine line = given.hasAperture ? lineOf(acquisition).value() : DetectorLine{};
  given.linePoint = narrow(line.point * perMillimetre);
  given.lineDirection = narrow(line.direction);
  for (const Vec3 position : acquisition.detectorsMillimetres) {
    const auto [x, y, z] = narrow(position * perMillimetre);
    work.detectors.push_back({x, y, z, static_cast<float>(dot(position - line.point, line.direction) * perMillimetre)});
  }
  return work;
}

}  // namespace

PassPtr backprojectionPass(const Reconstruction& reconstruction, double speedMetresPerSecond) {
  Pass pass{.key = reconstruction.key.with(speedMetresPerSecond),
            .description = reconstruction.image,
            .inputs = {reconstruction.signals}};
  const Region traces = reconstruction.signals->whole();
  pass.needs = [traces](std::size_t, const Region& region) {
    return traces.with(wavelengthAxis, region.begin[wavelengthAxis], region.end[wavelengthAxis])
        .with(frameAxis, region.begin[frameAxis], region.end[frameAxis]);
  };
  pass.run = [common = inSamples(reconstruction, speedMetresPerSecond)](Stream& stream, const Tiles& inputs,
                                                                        const Tile& output) {
    kernels::Backprojection work = common;
    forEachImage(output.region, [&](std::int64_t wavelength, std::int64_t frame) {
      work.signals.push_back(inputs[0].view(wavelength, frame));
      work.images.push_back(output.view(wavelength, frame));
    });
    kernels::backproject(stream, work);
  };
  pass.scratchBytesPerInputCell = sizeof(float);
  pass.effortPerCell = (reconstruction.parameters.isPlainSum() ? 1. : 4.) * traces.size(yAxis);
  pass.framesTogether = 64;
  return std::make_shared<Pass>(std::move(pass));
}

}  // namespace diptych

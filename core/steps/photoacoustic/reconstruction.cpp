#include "core/steps/photoacoustic/reconstruction.h"

#include "core/data/description_key.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/photoacoustic/detector_array.h"

namespace diptych {
namespace {

using detail::narrow;

/// The first pixel of each frame as its array saw it, in samples. None if the array stood still.
std::vector<kernels::Float3> originsOf(const Reconstruction& reconstruction, double speedMetresPerSecond) {
  const Description& signals = reconstruction.signals->description;
  const double perMillimetre = signals.acquisition->samplingHertz / (1e3 * speedMetresPerSecond);
  std::vector<kernels::Float3> origins;
  for (const Vec3 shift : detail::arrayShiftsOf(signals))
    origins.push_back(narrow((reconstruction.image.grid.indexToWorld.origin - shift) * perMillimetre));
  return origins;
}

}  // namespace

kernels::detail::Couplant detail::Medium::seenBy(const Affine& coordinates, double tissueMetresPerSecond) const {
  const double scale = length(coordinates.axes[0]);
  return {surface, static_cast<float>(tissueMetresPerSecond / speedMetresPerSecond), narrow(coordinates(point)),
          narrow(coordinates.direction(normal) * (1 / scale)), static_cast<float>(radius * scale)};
}

kernels::Backprojection detail::inSamples(const Reconstruction& reconstruction, double speedMetresPerSecond) {
  const Acquisition& acquisition = *reconstruction.signals->description.acquisition;
  const double perMillimetre = acquisition.samplingHertz / (1e3 * speedMetresPerSecond);
  const Grid& grid = reconstruction.image.grid;
  kernels::Backprojection work{.parameters = reconstruction.parameters};
  kernels::BackprojectParameters& given = work.parameters;
  given.origin = narrow(grid.indexToWorld.origin * perMillimetre);
  given.step = narrow(grid.spacing() * perMillimetre);
  given.firstSampleDelay = 1e-6 * reconstruction.delayMicroseconds * acquisition.samplingHertz;
  given.couplant = reconstruction.couplant.seenBy(Affine::scaling(Vec3{1, 1, 1} * perMillimetre), speedMetresPerSecond);

  const DetectorLine line = given.hasAperture ? lineOf(acquisition).value() : DetectorLine{};
  given.linePoint = narrow(line.point * perMillimetre);
  given.lineDirection = narrow(line.direction);
  for (const Vec3 position : acquisition.detectorsMillimetres) {
    const auto [x, y, z] = narrow(position * perMillimetre);
    work.detectors.push_back({x, y, z, static_cast<float>(dot(position - line.point, line.direction) * perMillimetre)});
  }
  return work;
}

Key detail::keyOfGeometry(const Reconstruction& reconstruction) {
  const Description& signals = reconstruction.signals->description;
  const Medium& couplant = reconstruction.couplant;
  Key key = keyOf(reconstruction.image.grid)
                .with(signals.grid.size, signals.acquisition->samplingHertz, reconstruction.delayMicroseconds,
                      couplant.surface, couplant.speedMetresPerSecond, couplant.radius);
  for (const std::vector<Vec3>& points : {signals.acquisition->detectorsMillimetres, arrayShiftsOf(signals),
                                          std::vector{couplant.point, couplant.normal}}) {
    for (const Vec3 point : points) key = key.with(point.x, point.y, point.z);
  }
  return key;
}

PassPtr backprojectionPass(const Reconstruction& reconstruction, double speedMetresPerSecond) {
  Pass pass{.key = reconstruction.key.with(speedMetresPerSecond),
            .description = reconstruction.image,
            .inputs = {reconstruction.signals}};
  const Region traces = reconstruction.signals->whole();
  pass.needs = [traces](std::size_t, const Region& region) {
    return traces.with(wavelengthAxis, region.begin[wavelengthAxis], region.end[wavelengthAxis])
        .with(frameAxis, region.begin[frameAxis], region.end[frameAxis]);
  };
  detail::setArrayShifts(pass.description, {});
  pass.run = [common = detail::inSamples(reconstruction, speedMetresPerSecond),
              origins = originsOf(reconstruction, speedMetresPerSecond)](Stream& stream, const Tiles& inputs,
                                                                         const Tile& output) {
    const std::int64_t together = origins.empty() ? output.region.size(frameAxis) : 1;
    for (std::int64_t first = output.region.begin[frameAxis]; first < output.region.end[frameAxis]; first += together) {
      kernels::Backprojection work = common;
      if (!origins.empty()) work.parameters.origin = origins[first];
      forEachImage(output.region.with(frameAxis, first, first + together),
                   [&](std::int64_t wavelength, std::int64_t frame) {
                     work.signals.push_back(inputs[0].view(wavelength, frame));
                     work.images.push_back(output.view(wavelength, frame));
                   });
      kernels::backproject(stream, work);
    }
  };
  pass.scratchBytesPerInputCell = sizeof(float);
  pass.effortPerCell =
      (reconstruction.parameters.isPlainSum() && !reconstruction.couplant.exists() ? 1. : 4.) * traces.size(yAxis);
  pass.framesTogether = 64;
  return std::make_shared<Pass>(std::move(pass));
}

}  // namespace diptych

#include "core/steps/photoacoustic/acoustic_model.h"

#include <algorithm>
#include <bit>

#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/photoacoustic/signals.h"

namespace diptych::detail {
namespace {

using kernels::Float3;
using kernels::Spectrum;
using kernels::detail::AcousticModel;
using kernels::detail::ModelShape;
using kernels::detail::TraceWindow;

constexpr double pi = std::numbers::pi;

/// The image's two axes, and then the one across it.
std::array<int, 3> axesOf(const Grid& grid) {
  std::array axes{0, 1, 2};
  std::ranges::stable_partition(axes, [&](int axis) { return grid.size[axis] > 1; });
  return axes;
}

Vec3 widen(const Float3& v) { return {v[0], v[1], v[2]}; }

Float3 centreOf(const ModelShape& shape) {
  return {(shape.width - 1) * shape.stepX / 2, (shape.height - 1) * shape.stepY / 2, 0};
}

/// The shortest and the longest path from a pixel. They start on the outline, or nearest to the detector.
Interval pathsTo(const Float3& detector, const ModelShape& shape) {
  const float right = (shape.width - 1) * shape.stepX, top = (shape.height - 1) * shape.stepY;
  const Float3 nearest{std::clamp(detector[0], 0.F, right), std::clamp(detector[1], 0.F, top), 0};
  Interval paths{kernels::detail::pathThrough(shape.couplant, nearest, detector), 0};
  const int pieces = shape.couplant.exists() ? 16 : 1;
  for (int i = 0; i <= pieces; ++i) {
    const float x = right * i / pieces, y = top * i / pieces;
    for (const Float3& pixel : {Float3{x, 0, 0}, Float3{x, top, 0}, Float3{0, y, 0}, Float3{right, y, 0}}) {
      const double path = kernels::detail::pathThrough(shape.couplant, pixel, detector);
      paths = {std::min(paths.low, path), std::max(paths.high, path)};
    }
  }
  return paths;
}

void placeWindows(AcousticModel& model, const std::vector<Float3>& detectors, double firstSampleDelay, int samples) {
  // Sound from pixels this far beyond the trace still rings into it. The guards are for rounding, and for pixels
  // beyond.
  constexpr double ringing = 64;
  constexpr int guard = 4;
  ModelShape& shape = model.shape;
  shape.detectors = static_cast<int>(detectors.size());
  for (const Float3& detector : detectors) {
    const Interval paths = pathsTo(detector, shape);
    const auto sampleAt = [&](double path) {
      return static_cast<int>(std::floor(std::clamp(path - firstSampleDelay, -ringing, samples + ringing)));
    };
    const int begin = sampleAt(paths.low), end = sampleAt(paths.high) + 2, first = begin - guard;
    const double path = kernels::detail::pathThrough(shape.couplant, centreOf(shape), detector);
    const double spreading = path > 1 ? length(widen(centreOf(shape)) - widen(detector)) / path : 1;
    model.windows.push_back({detector, static_cast<float>(first + firstSampleDelay), first, std::max(begin, 0) - first,
                             std::min(end, samples) - first, static_cast<float>(spreading)});
    shape.windowLength = std::max(shape.windowLength, end + guard - first);
  }
  shape.lineLength = static_cast<int>(std::bit_ceil(std::max(2U * shape.windowLength, 256U)));
}

/// Above this many cycles a sample, neighbouring detectors see the field's edge too far apart to add up.
double aliasingFrequencyOf(const AcousticModel& model) {
  const Float3 centre = centreOf(model.shape);
  std::vector<double> angles, gaps;
  for (const TraceWindow& window : model.windows)
    angles.push_back(std::atan2(window.detector[1] - centre[1], window.detector[0] - centre[0]));
  std::ranges::sort(angles);
  for (std::size_t i = 1; i < angles.size(); ++i) gaps.push_back(angles[i] - angles[i - 1]);
  if (gaps.empty()) return INFINITY;
  std::ranges::sort(gaps);
  return 1 / (2 * gaps[gaps.size() / 2] * std::max(centre[0], centre[1]));
}

/// 1 if the file has none.
Spectrum detectorSpectrum(const std::vector<double>& impulse, int length) {
  if (std::ranges::count(impulse, 0) == std::ssize(impulse)) return Spectrum(length, 1);
  Spectrum lags(length);
  for (std::int64_t i = 0; i < std::ssize(impulse); ++i) {
    const std::int64_t lag = i - (std::ssize(impulse) + 1) / 2;
    if (2 * std::abs(lag) < length) lags[(lag + length) % length] = impulse[i];
  }
  return kernels::fourierTransform(lags);
}

/// A pixel of area a gives the pressure a / (4 pi c^2 R) times the derivative of an impulse, which in samples is
/// i f a / 2R. Sharing it between two samples has cost sinc^2(f).
void designFilters(AcousticModel& model, const ModelSettings& settings, double sampleMillimetres, double distance) {
  constexpr double kneeHertz = 5e4, faintestShare = 0.01, taper = 0.2;
  const Acquisition& acquisition = *settings.reconstruction.signals->description.acquisition;
  const int length = model.shape.lineLength;
  const double rate = acquisition.samplingHertz, aliasing = aliasingFrequencyOf(model);
  const double highest = settings.highestHertz() / rate, knee = kneeHertz / rate;
  const Spectrum detector = detectorSpectrum(acquisition.impulseResponse, length);
  const double peak = std::norm(std::ranges::max(detector, {}, [](auto gain) { return std::norm(gain); }));
  const std::complex<double> pixel = std::polar(model.shape.stepX * model.shape.stepY / (2 * sampleMillimetres),
                                                (settings.phaseDegrees + 90) * radiansPerDegree);

  Spectrum weights = trapezoid(binFrequencies(length, rate), settings.bandHertz.low, settings.bandHertz.high, taper);
  Spectrum gains(length / 2);
  double largest = 0;
  for (int k = 0; k < length / 2; ++k) {
    const double f = 1. * k / length, sinc = k == 0 ? 1 : std::sin(pi * f) / (pi * f);
    weights[k] *= std::clamp((1 - f / highest) / taper, 0., 1.);
    if (settings.isFlattened)
      weights[k] /=
          std::sqrt(std::hypot(f, knee) * std::max(1., f / aliasing) * (std::norm(detector[k]) + faintestShare * peak));
    gains[k] = weights[k] * detector[k] * pixel * (f / (sinc * sinc));
    largest = std::max(largest, std::norm(gains[k]));
  }

  // The scale of the weights changes no image, and this one keeps all sums within a float.
  const double scale = (settings.isFlattened && largest > 0 ? distance / std::sqrt(largest) : 1) / length;
  const auto laidOut = [&](const Spectrum& half) {
    std::vector<kernels::detail::Complex<float>> all(length);
    for (int k = 0; k < length / 2; ++k) {
      const std::complex<float> gain(half[k] * scale);
      all[kernels::detail::bitReversed((length - k) % length, length)] = {gain.real(), -gain.imag()};
      all[kernels::detail::bitReversed(k, length)] = {gain.real(), gain.imag()};
    }
    return all;
  };
  model.response = laidOut(gains);
  model.weighting = laidOut(weights);
}

}  // namespace

Key ModelSettings::key() const {
  return keyOfGeometry(reconstruction)
      .with(reconstruction.signals->description.acquisition->impulseResponse, speedMetresPerSecond, bandHertz.low,
            bandHertz.high, phaseDegrees, isFlattened);
}

double ModelSettings::highestHertz() const {
  const Vec3 spacing = reconstruction.image.grid.spacing();
  return 1e3 * speedMetresPerSecond / (2 * std::max({spacing.x, spacing.y, spacing.z}));
}

AcousticModel modelOf(const ModelSettings& settings, std::int64_t frame) {
  const Reconstruction& reconstruction = settings.reconstruction;
  const Description& signals = reconstruction.signals->description;
  const Grid& grid = reconstruction.image.grid;
  const double rate = signals.acquisition->samplingHertz,
               sampleMillimetres = 1e3 * settings.speedMetresPerSecond / rate;
  const std::array<int, 3> axes = axesOf(grid);
  const std::vector<Vec3> shifts = arrayShiftsOf(signals);
  Affine toSamples = Affine::scaling({0, 0, 0});
  for (int to = 0; to < 3; ++to) toSamples.axes[axes[to]][to] = 1 / sampleMillimetres;
  toSamples = toSamples * Affine::translation((shifts.empty() ? Vec3{} : shifts[frame]) - grid.indexToWorld.origin);

  const Float3 step = narrow(toSamples.direction(grid.spacing()));
  AcousticModel model{{static_cast<int>(grid.size[axes[0]]), static_cast<int>(grid.size[axes[1]]), step[0], step[1],
                       reconstruction.couplant.seenBy(toSamples, settings.speedMetresPerSecond)}};
  std::vector<Float3> detectors;
  double nearest = INFINITY;
  for (const Vec3 detector : signals.acquisition->detectorsMillimetres) {
    detectors.push_back(narrow(toSamples(detector)));
    nearest = std::min(nearest, length(toSamples(detector) - widen(centreOf(model.shape))));
  }
  if (settings.isFlattened) model.shape.nearField = nearest / 2;
  placeWindows(model, detectors, 1e-6 * reconstruction.delayMicroseconds * rate, signals.grid.size[xAxis]);
  designFilters(model, settings, sampleMillimetres, std::max(nearest, 1.));
  return model;
}

}  // namespace diptych::detail

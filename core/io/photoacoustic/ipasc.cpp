#include <algorithm>
#include <numeric>

#include "core/data/text.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/io/photoacoustic/hdf5_layouts.h"
#include "core/io/photoacoustic/time_axis.h"
#include "core/io/storage/file.h"

namespace diptych {
namespace {

/// The number at the end of an id, which may or may not be padded.
double numberOf(const std::string& id) {
  return toNumber(id.substr(id.find_last_not_of("0123456789") + 1)).value_or(0);
}

std::vector<Vec3> detectorsOf(const Hdf5File& file) {
  const std::string group = "/meta_data_device/detectors";
  std::vector<std::string> ids = file.namesIn(group);
  if (ids.empty()) throw fileError(file.path(), "has no detectors in " + group + ".");
  std::ranges::stable_sort(ids, {}, numberOf);
  std::vector<Vec3> detectors;
  for (const std::string& id : ids) {
    const std::string name = join({group, id, "detector_position"}, "/");
    const std::vector<double> metres = file.numbers(name);
    if (metres.size() != 3) throw fileError(file.path(), "lacks the three numbers of " + name + ".");
    detectors.push_back(Vec3{metres[0], metres[1], metres[2]} * 1000);
  }
  return detectors;
}

std::optional<FieldOfView> fieldOfViewOf(const Hdf5File& file) {
  const std::vector<double> metres = file.numbers("/meta_data_device/general/field_of_view");
  if (metres.size() != 6 || !std::isfinite(std::reduce(metres.begin(), metres.end()))) return std::nullopt;
  FieldOfView view;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    view.lowMillimetres[axis] = 1000 * std::min(metres[2 * axis], metres[2 * axis + 1]);
    view.highMillimetres[axis] = 1000 * std::max(metres[2 * axis], metres[2 * axis + 1]);
  }
  return view.lowMillimetres == view.highMillimetres ? std::nullopt : std::optional(view);
}

std::optional<double> speedOf(const Hdf5File& file, Warnings& warnings) {
  const std::vector<double> speeds = file.numbers("/meta_data/speed_of_sound");
  if (speeds.empty()) return std::nullopt;
  const double mean = std::reduce(speeds.begin(), speeds.end()) / speeds.size();
  if (std::ranges::min(speeds) == std::ranges::max(speeds)) return speeds.front();
  warnings.add({file.path(), "has a map of the speed of sound; its mean, " + toText(mean, 5) + " m/s, is used."});
  return mean;
}

/// Files give one for all pulses, or for each wavelength, frame or pulse.
std::vector<double> energiesOf(const Hdf5File& file, Traces& traces) {
  const std::string name = "/meta_data/pulse_energy";
  std::vector<double> given = file.numbers(name);
  const std::int64_t count = std::ssize(given);
  const std::int64_t frames = traces.description.frames;
  const std::int64_t wavelengths = traces.description.wavelengths;
  if (count != 1 && count != frames && count != wavelengths && count != frames * wavelengths) return given;

  // A square table has its axes in the order of the traces'.
  const bool byWavelength = file.shape(name) == Hdf5File::Shape{wavelengths, frames} &&
                            (wavelengths != frames || traces.axes.back() == frameAxis);
  const bool isSquare = wavelengths == frames && count > 1 && count == frames * wavelengths;
  std::vector<double> energies;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    for (std::int64_t wavelength = 0; wavelength < wavelengths; ++wavelength) {
      const std::int64_t pulse = byWavelength ? wavelength * frames + frame : frame * wavelengths + wavelength;
      energies.push_back(given[count == frames * wavelengths ? pulse
                               : count == wavelengths        ? wavelength
                               : count == frames             ? frame
                                                             : 0]);
    }
  }
  for (std::int64_t i = 0; i < count && isSquare; ++i) {
    if (given[i] == given[i % frames * frames + i / frames]) continue;
    traces.warnings.add({file.path(),
                         "has as many wavelengths as frames, so the order of its table of energies is ambiguous; "
                         "each row is taken for a " +
                             std::string(byWavelength ? "wavelength." : "frame.")});
    break;
  }
  if (wavelengths == frames && count == frames && std::ranges::min(given) != std::ranges::max(given)) {
    traces.warnings.add(
        {file.path(),
         "has as many wavelengths as frames, so its list of energies is ambiguous; each is taken for a wavelength's."});
  }
  return energies;
}

/// IPASC's own order wherever the counts allow it. MATLAB reverses it, and other programs have orders of their own.
std::vector<int> axesOf(const Hdf5File& file, std::int64_t detectors, std::int64_t wavelengths, Warnings& warnings) {
  const Hdf5File::Shape shape = file.shape(ipascArray);
  const std::size_t rank = shape.size();
  const bool wavelengthsFit =
      rank < 3 || wavelengths == 0 || shape[2] == wavelengths || (rank == 3 && wavelengths == 1);
  if (rank < 2 || rank > 4 || shape[0] != detectors || shape[1] == 1 || !wavelengthsFit)
    return findTraceAxes(shape, detectors, file.path());
  if (shape.back() == detectors && shape[rank - 2] > shape[1] && rank > 2) {
    warnings.add(
        {file.path(), "fits its detectors with its axes either way round; they are taken in IPASC's order, with " +
                          std::to_string(shape[1]) + " samples."});
  }
  const std::array<int, 4> order{yAxis, xAxis, wavelengthAxis, frameAxis};
  return {order.begin(), order.begin() + rank};
}

/// A pose is three lengths in metres and three angles, whose convention the format leaves open.
void attachPoses(const Hdf5File& file, Traces& traces) {
  const std::string name = "/meta_data/measurement_spatial_poses";
  const std::vector<double> poses = file.numbers(name);
  if (std::ranges::count(poses, 0) == std::ssize(poses)) return;
  const std::int64_t frames = traces.description.frames, each = std::ssize(poses) / frames;
  if ((each != 3 && each != 6) || each * frames != std::ssize(poses) ||
      !std::isfinite(std::reduce(poses.begin(), poses.end()))) {
    traces.warnings.add(
        {file.path(), "has not one pose for each frame in " + name + ", so the array is taken to stand still."});
    return;
  }
  const Hdf5File::Shape shape = file.shape(name);
  const bool transposed = shape == Hdf5File::Shape{each, frames} && (each != frames || traces.axes.back() != frameAxis);
  std::vector<Vec3> shifts(frames);
  bool turns = false;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    for (int i = 0; i < each; ++i) {
      const double value = poses[transposed ? i * frames + frame : frame * each + i];
      if (i < 3) shifts[frame][i] = 1000 * value;
      turns |= i >= 3 && value != 0;
    }
  }
  detail::setArrayShifts(traces.description, shifts);
  if (turns) traces.warnings.add({file.path(), "turns its array in " + name + "; only the shifts are applied."});
}

void warnOfUnevenGains(const Hdf5File& file, Warnings& warnings) {
  for (const std::string name : {"/meta_data/element_dependent_gain", "/meta_data/time_gain_compensation"}) {
    const std::vector<double> gains = file.numbers(name);
    if (!gains.empty() && std::ranges::min(gains) != std::ranges::max(gains))
      warnings.add({file.path(), "has uneven gains in " + name + "; the traces are read as they are stored."});
  }
}

}  // namespace

Traces describeIpasc(const Hdf5File& file) {
  const std::vector<double> rate = file.numbers("/meta_data/ad_sampling_rate");
  if (rate.empty()) throw fileError(file.path(), "has no number in /meta_data/ad_sampling_rate.");
  Acquisition acquisition{
      .samplingHertz = rate.front(), .detectorsMillimetres = detectorsOf(file), .fieldOfView = fieldOfViewOf(file)};
  std::vector<double> wavelengths = file.numbers("/meta_data/acquisition_wavelengths");
  if (wavelengths.empty()) wavelengths = file.numbers("/meta_data/acquisition_optical_wavelengths");

  const Hdf5File::Shape shape = file.shape(ipascArray);
  Traces traces;
  traces.axes = axesOf(file, std::ssize(acquisition.detectorsMillimetres), std::ssize(wavelengths), traces.warnings);
  // With one wavelength, a third axis can only be the measurements.
  if (shape.size() == 3 && wavelengths.size() == 1) std::ranges::replace(traces.axes, wavelengthAxis, frameAxis);
  traces.description = describeTraces(shape, traces.axes, file.valueType(ipascArray));
  if (1.0 * traces.description.frames * traces.description.wavelengths > 1e8)
    throw fileError(file.path(), "claims more than 1e8 pulses.");
  traces.description.frameSeconds =
      secondsSinceFirst(perFrame(file.numbers("/meta_data/measurement_timestamps"), traces.description), 1);

  acquisition.speedMetresPerSecond = speedOf(file, traces.warnings);
  acquisition.pulseEnergies = energiesOf(file, traces);
  attachPoses(file, traces);
  warnOfUnevenGains(file, traces.warnings);
  acquisition.impulseResponse = file.numbers(detail::ownResponse);
  traces.description.frameZMillimetres = perFrame(file.numbers(detail::ownFrameZ), traces.description);
  attachAcquisition(traces, std::move(acquisition), file.path());
  if (const std::vector<double> delay = file.numbers(detail::ownDelay); !delay.empty())
    detail::setDelay(traces.description, delay.front());
  attachWavelengths(traces, std::move(wavelengths), file.path());
  return traces;
}

}  // namespace diptych

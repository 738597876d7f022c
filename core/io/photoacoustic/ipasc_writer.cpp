#include <format>

#include "core/data/derived_signals.h"
#include "core/data/description_key.h"
#include "core/data/text.h"
#include "core/io/image_writer.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/io/photoacoustic/hdf5_layouts.h"
#include "core/io/photoacoustic/time_axis.h"

namespace diptych::detail {
namespace {

/// Of the description and the values, so that the same signals give the same file.
std::string uuidOf(Key key) {
  const std::string hex = std::format("{:016x}{:016x}", key.value(), key.with("more").value());
  return join({hex.substr(0, 8), hex.substr(8, 4), "8" + hex.substr(13, 3), "8" + hex.substr(17, 3), hex.substr(20)},
              "-");
}

void writeDevice(Hdf5File& file, const Acquisition& acquisition) {
  const std::vector<Vec3>& detectors = acquisition.detectorsMillimetres;
  Key key;
  for (std::size_t i = 0; i < detectors.size(); ++i) {
    const Vec3 metres = detectors[i] * 1e-3;
    file.writeNumbers(std::format("/meta_data_device/detectors/{:010}/detector_position", i),
                      {metres.x, metres.y, metres.z});
    key = key.with(metres.x, metres.y, metres.z);
  }
  // The format wants a field of view. One with no extent is read as none.
  const auto [low, high] = acquisition.fieldOfView.value_or(FieldOfView{});
  file.writeNumbers("/meta_data_device/general/field_of_view",
                    {low.x / 1e3, high.x / 1e3, low.y / 1e3, high.y / 1e3, low.z / 1e3, high.z / 1e3});
  file.writeText("/meta_data_device/general/unique_identifier", uuidOf(key));
  file.writeWholeNumbers("/meta_data_device/general/num_detectors", {std::ssize(detectors)});
  file.writeWholeNumbers("/meta_data_device/general/num_illuminators", {0});
}

void writePulses(Hdf5File& file, const Description& data) {
  const Acquisition& acquisition = *data.acquisition;
  std::vector<double> metres = data.wavelengthsNanometres, energies(acquisition.pulseEnergies.size()), poses;
  for (double& wavelength : metres) wavelength /= 1e9;
  file.writeNumbers("/meta_data/acquisition_wavelengths", metres);
  for (std::int64_t i = 0; i < std::ssize(energies); ++i)
    energies[i % data.wavelengths * data.frames + i / data.wavelengths] = acquisition.pulseEnergies[i];
  file.writeNumbers("/meta_data/pulse_energy", energies, {data.wavelengths, data.frames});
  for (const Vec3 shift : arrayShiftsOf(data))
    poses.insert(poses.end(), {shift.x / 1e3, shift.y / 1e3, shift.z / 1e3, 0, 0, 0});
  file.writeNumbers("/meta_data/measurement_spatial_poses", poses, {data.frames, 6});
  file.writeNumbers("/meta_data/measurement_timestamps", data.frameSeconds);
  file.writeNumber("/meta_data/ad_sampling_rate", acquisition.samplingHertz);
  if (acquisition.speedMetresPerSecond)
    file.writeNumber("/meta_data/speed_of_sound", *acquisition.speedMetresPerSecond);
  if (timeSpanOf(data).low != 0) file.writeNumber(ownDelay, timeSpanOf(data).low);
  file.writeNumbers(ownResponse, acquisition.impulseResponse);
  file.writeNumbers(ownFrameZ, data.frameZMillimetres);
}

/// The pulses are IPASC's fastest axes, so all of them are gathered first.
class IpascWriter final : public WholeImageWriter {
 private:
  WritePlan plan() override {
    const Description& data = description();
    const auto& acquisition = data.acquisition;
    if (!acquisition || std::ssize(acquisition->detectorsMillimetres) != data.grid.size[yAxis] || data.channels > 1)
      throw unsuitable("needs a trace for each detector. Export all of them, or choose some with `select`.");
    WritePlan plan = planPlainNumbers({.encoding = data.encoding});
    if (const double delay = timeSpanOf(data).low; delay != 0)
      plan.losses.push_back("has its delay of " + toText(delay, 6) +
                            " µs in a field that other programs do not read; IPASC has none.");
    if (data.metadata.contains(derivedKey))
      plan.losses.push_back("will pass for raw pressure, though " + data.metadata.at(derivedKey) +
                            " has made its traces.");
    return plan;
  }

  void encode(std::byte* values, std::stop_token stop) override {
    const Description& data = description();
    const Hdf5File::Shape shape{data.grid.size[yAxis], data.grid.size[xAxis], data.wavelengths, data.frames};
    const std::int64_t bytes = data.whole().cells() * data.cellBytes(), pulses = data.wavelengths * data.frames;
    Hdf5File file(path(), Hdf5File::Mode::create);
    // HDF5 crashes some time after a write has failed, so the room is claimed first; closing gives back what is left.
    File stored(path(), File::Mode::update);
    stored.reserve(bytes + 4096 * shape[0] + 8 * shape[1] + 96 * pulses + (1 << 16));
    writeDevice(file, *data.acquisition);
    writePulses(file, data);
    const std::size_t content =
        std::hash<std::string_view>{}({reinterpret_cast<const char*>(values), static_cast<std::size_t>(bytes)});
    file.writeText("/meta_data/uuid", uuidOf(keyOf(data).with(content)));
    file.writeText("/meta_data/encoding", "UTF-8");
    file.writeText("/meta_data/compression", "raw");
    file.writeText("/meta_data/data_type", toText(data.encoding.type));
    file.writeText("/meta_data/dimensionality", "time");
    file.writeWholeNumbers("/meta_data/sizes", shape);
    const std::int64_t offset = file.reserve(ipascArray, shape, data.encoding.type);
    file.close();

    withType(data.encoding.type, [&]<class T>(T) {
      std::vector<T> ofDetector(shape[1] * pulses);
      for (std::int64_t detector = 0; detector < shape[0]; ++detector) {
        throwIfStopped(stop);
        for (std::int64_t pulse = 0; pulse < pulses; ++pulse) {
          const T* trace = reinterpret_cast<const T*>(values) + (pulse * shape[0] + detector) * shape[1];
          const std::int64_t place = pulse % data.wavelengths * data.frames + pulse / data.wavelengths;
          for (std::int64_t n = 0; n < shape[1]; ++n) ofDetector[n * pulses + place] = trace[n];
        }
        stored.write(offset + detector * (bytes / shape[0]), ofDetector.data(), bytes / shape[0]);
      }
    });
    stored.close();
  }
};

}  // namespace

WriterHandle newIpascWriter() { return makeImageIO<IpascWriter>(); }

}  // namespace diptych::detail

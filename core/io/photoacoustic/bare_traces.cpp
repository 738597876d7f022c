#include "core/io/photoacoustic/bare_traces.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/arrays/array_axes.h"
#include "core/io/photoacoustic/detector_pattern.h"
#include "core/io/photoacoustic/detector_table.h"
#include "core/io/photoacoustic/impulse_response.h"
#include "core/io/photoacoustic/time_axis.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;
using Shape = std::vector<std::int64_t>;

Error wrongOption(const fs::path& path, const std::string& cause, const std::string& remedy) {
  return {Message{path, cause, {remedy}}, ErrorCode::usage};
}

std::size_t findTime(const Shape& shape, const OpenOptions& options, const fs::path& path) {
  if (options.timeAxis && (*options.timeAxis < 0 || *options.timeAxis >= std::ssize(shape))) {
    throw wrongOption(
        path, "has traces of " + shapeText(shape) + ", and so no axis " + std::to_string(*options.timeAxis) + ".",
        "--time-axis counts from 0.");
  }
  if (options.timeAxis) return *options.timeAxis;
  const auto longest = std::ranges::max_element(shape);
  if (std::ranges::count(shape, *longest) > 1)
    throw wrongOption(path, "has traces of " + shapeText(shape) + ", so its time cannot be told by its length.",
                      "Give --time-axis.");
  return longest - shape.begin();
}

/// Outward from some axes that have been named come the wavelengths, and then the frames.
void nameTheRest(std::vector<int>& axes, std::size_t first, std::size_t last) {
  std::vector<int> names{frameAxis, wavelengthAxis};
  const auto name = [&](int& axis) {
    axis = names.back();
    names.pop_back();
  };
  for (std::size_t i = first; i-- > 0;) name(axes[i]);
  for (std::size_t i = last + 1; i < axes.size(); ++i) name(axes[i]);
}

/// The detectors lie next to time. `count` is theirs, if a table has told it.
std::vector<int> axesBeside(std::size_t time, const Shape& shape, std::optional<std::int64_t> count,
                            const fs::path& path, Warnings& warnings) {
  const std::int64_t before = time > 0 ? shape[time - 1] : 0, after = time + 1 < shape.size() ? shape[time + 1] : 0;
  if (count && before != *count && after != *count) {
    throw fileError(path,
                    "has traces of " + shapeText(shape) + ", and no axis beside time fits its " +
                        std::to_string(*count) + " detectors.",
                    {"Check the detector positions and --time-axis."});
  }
  const std::size_t detectors = (count ? before == *count : before >= after) ? time - 1 : time + 1;
  if (count ? before == after : std::min(before, after) > 1) {
    warnings.add({path, "has traces of " + shapeText(shape) +
                            ", whose detectors could lie on either side of time; they are taken to be axis " +
                            std::to_string(detectors) + "."});
  }
  std::vector<int> axes(shape.size());
  axes[time] = xAxis;
  axes[detectors] = yAxis;
  nameTheRest(axes, std::min(time, detectors), std::max(time, detectors));
  return axes;
}

/// Rows and then columns, with time before, between or after them.
std::vector<int> axesOfRaster(std::size_t time, const Shape& shape) {
  const std::size_t count = std::min<std::size_t>(shape.size(), 3), start = time < count ? 0 : shape.size() - count;
  std::vector<int> axes(shape.size());
  int next = count == 3 ? yAxis : xAxis;
  for (std::size_t i = start; i < start + count; ++i) axes[i] = i == time ? zAxis : next--;
  nameTheRest(axes, start, start + count - 1);
  return axes;
}

void warnIfInMetres(const std::vector<Vec3>& detectors, const fs::path& table, Warnings& warnings) {
  constexpr double smallestArrayMillimetres = 0.3;
  double size = 0;
  for (const Vec3 detector : detectors) size = std::max(size, length(detector - detectors.front()));
  if (size == 0 || size >= smallestArrayMillimetres) return;
  warnings.add({table,
                "looks like metres: as millimetres, its detectors lie within " + toText(size, 2) + " mm.",
                {"If so, head its columns x_m, y_m and z_m."}});
}

void warnIfNumbered(const std::vector<Vec3>& detectors, const fs::path& table, Warnings& warnings) {
  const Vec3 first = detectors.front();
  bool counts = first.x == 0 || first.x == 1, yVaries = false, zVaries = false;
  for (std::size_t i = 0; i < detectors.size(); ++i) {
    counts &= detectors[i].x == first.x + i;
    yVaries |= detectors[i].y != first.y;
    zVaries |= detectors[i].z != first.z;
  }
  if (!counts || !yVaries || !zVaries) return;
  warnings.add(
      {table, "has an x that counts its rows, and may be their numbers.", {"If so, head its other columns x and y."}});
}

/// A raster's rows may well be as long as its traces.
void warnOfRastersTime(const Shape& shape, std::size_t time, const fs::path& path, Warnings& warnings) {
  const bool standsOut =
      std::ranges::count_if(shape, [&](std::int64_t length) { return 2 * length > shape[time]; }) == 1;
  if (standsOut && shape.size() > 2) return;
  warnings.add({path,
                "has traces of " + shapeText(shape) + ", read as " + (shape.size() == 2 ? "one row of " : "") +
                    "a raster whose time is axis " + std::to_string(time) + ".",
                {"Give --time-axis to confirm or change that."}});
}

/// The number of the wavelengths that are named tells their axis from that of the frames, if those differ.
void tellWavelengthsFromFrames(const Shape& shape, std::int64_t named, const fs::path& path, Traces& traces) {
  const auto wavelengths = std::ranges::find(traces.axes, wavelengthAxis),
             frames = std::ranges::find(traces.axes, frameAxis);
  if (named < 2 || wavelengths == traces.axes.end() || frames == traces.axes.end()) return;
  const std::int64_t taken = wavelengths - traces.axes.begin();
  if (shape[frames - traces.axes.begin()] != named) return;
  if (shape[taken] != named) return std::iter_swap(wavelengths, frames);
  traces.warnings.add(
      {path, "has as many frames as wavelengths; the wavelengths are taken to be axis " + std::to_string(taken) + "."});
}

}  // namespace

Traces describeBareTraces(const Shape& shape, ValueType type, const OpenOptions& options, const fs::path& path) {
  if (options.detectors.empty() || options.samplingHertz == 0)
    throw usageError("'" + path.string() + "' needs both --detectors and --sampling-rate to be read as traces.");
  const std::optional<DetectorPattern> pattern = patternOf(options.detectors);
  const bool isRaster = pattern && pattern->shape == DetectorPattern::Shape::raster;
  const std::size_t named = isRaster ? std::min<std::size_t>(shape.size(), 3) : 2;
  if (shape.size() < 2 || shape.size() > named + 2)
    throw fileError(path, "has traces on " + std::to_string(shape.size()) + " axes; 2 to " + (isRaster ? "5" : "4") +
                              " can be read.");

  Traces traces;
  Acquisition acquisition{.samplingHertz = options.samplingHertz};
  std::vector<Vec3>& detectors = acquisition.detectorsMillimetres;
  if (isRaster) {
    traces.axes = axesOfRaster(findTime(shape, options, path), shape);
    if (!options.timeAxis) warnOfRastersTime(shape, findTime(shape, options, path), path, traces.warnings);
    detectors = {{}};
  } else if (pattern) {
    traces.axes = axesBeside(findTime(shape, options, path), shape, {}, path, traces.warnings);
    const std::int64_t count = shape[std::ranges::find(traces.axes, yAxis) - traces.axes.begin()];
    if (count < 1 || count > 1 << 20)
      throw fileError(
          path, "has traces of " + shapeText(shape) + ", which would be " + std::to_string(count) + " detectors.");
    detectors = pattern->positions(count);
  } else {
    detectors = readDetectors(options.detectors);
    warnIfInMetres(detectors, options.detectors, traces.warnings);
    warnIfNumbered(detectors, options.detectors, traces.warnings);
    traces.axes = options.timeAxis
                      ? axesBeside(findTime(shape, options, path), shape, std::ssize(detectors), path, traces.warnings)
                      : findTraceAxes(shape, std::ssize(detectors), path);
  }
  if (shape.size() == named + 1 && options.wavelengthsNanometres.size() < 2)
    std::ranges::replace(traces.axes, wavelengthAxis, frameAxis);
  tellWavelengthsFromFrames(shape, std::ssize(options.wavelengthsNanometres), path, traces);
  traces.description = describeTraces(shape, traces.axes, type);
  attachAcquisition(traces, std::move(acquisition), path);
  if (isRaster) describeAsRasterScan(traces.description, pattern->first, pattern->second);
  return traces;
}

void completeTraces(Dataset& dataset, const OpenOptions& options) {
  Description& data = dataset.description;
  const std::vector<double>& wavelengths = options.wavelengthsNanometres;
  if (!options.delayMicroseconds && wavelengths.empty() && options.impulseResponse.empty() && !options.timeAxis) return;
  if (data.kind != Kind::signals && !isRasterScan(data)) {
    throw wrongOption(dataset.name,
                      "is not read as traces, so it takes no time axis, delay, wavelengths or impulse response.",
                      "For a bare array, add --detectors and --sampling-rate.");
  }
  if (options.timeAxis && options.detectors.empty())
    throw wrongOption(dataset.name, "says itself which axis is time.", "Leave out --time-axis.");
  if (options.delayMicroseconds) {
    if (!(std::abs(*options.delayMicroseconds) <= 1e4))
      throw wrongOption(dataset.name, "cannot start " + toText(*options.delayMicroseconds) + " µs after the pulse.",
                        "Give at most 10000.");
    setDelay(data, *options.delayMicroseconds);
  }
  if (!wavelengths.empty()) {
    if (!std::ranges::all_of(wavelengths, [](double nanometres) { return nanometres >= 100 && nanometres <= 1e5; }))
      throw wrongOption(dataset.name, "cannot have those wavelengths.", "They are in nanometres, as in 700,850.");
    if (std::ssize(wavelengths) != data.wavelengths) {
      throw wrongOption(dataset.name,
                        "has " + std::to_string(data.wavelengths) + " on its axis of wavelengths, and " +
                            std::to_string(wavelengths.size()) + " are named.",
                        "Name one for each.");
    }
    data.wavelengthsNanometres = wavelengths;
  }
  if (options.impulseResponse.empty()) return;
  auto acquisition = std::make_shared<Acquisition>(*data.acquisition);
  acquisition->impulseResponse = readImpulseResponse(options.impulseResponse, samplesOf(data), dataset.warnings);
  data.acquisition = std::move(acquisition);
  dataset.files.push_back(options.impulseResponse);
}

}  // namespace diptych::detail

#include "core/io/dicom/values.h"

#include <algorithm>
#include <cstring>

namespace diptych::detail::dicom {
namespace {

Interval storedRange(const Pixels& pixels) {
  const double count = std::ldexp(1, pixels.bitsStored);
  return pixels.isSigned && pixels.bitsAllocated > 1 ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

bool isIdentity(const Rescale& rescale) { return rescale.slope == 1 && rescale.intercept == 0; }

std::string unitOf(const FrameFields& fields) {
  const std::string kind = fields.top.text(modality), stated = fields.text(valueTransformation, rescaleType);
  if (kind == "CT") return stated.empty() || stated == "US" ? "HU" : stated;
  if (kind == "RTDOSE") return fields.top.text(doseUnits) == "RELATIVE" ? "" : "Gy";
  return fields.top.text(petUnits) == "BQML" ? "Bq/ml" : "";
}

/// It takes the place of a rescale only where there is none, as in a parametric map.
void applyRealWorldMapping(const FrameFields& fields, Rescale& rescale, Image& image) {
  const DataSet& holder = fields.own.has(realWorldMapping)      ? fields.own
                          : fields.shared.has(realWorldMapping) ? fields.shared
                                                                : fields.top;
  const std::vector<DataSet> mappings = holder.items(realWorldMapping);
  if (mappings.empty()) return;
  const std::string unit = mappings[0].item(measurementUnits).text(codeValue);
  const Rescale mapping{mappings[0].number(realWorldSlope).value_or(0),
                        mappings[0].number(realWorldIntercept).value_or(0), unit == "1" ? "" : unit};
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::abs(a); };
  if (near(mapping.slope, rescale.slope) && near(mapping.intercept, rescale.intercept)) {
    if (rescale.unit.empty()) rescale.unit = mapping.unit;
  } else if (mappings.size() == 1 && mapping.slope != 0 && isIdentity(rescale)) {
    rescale = mapping;
  } else {
    image.doubts.insert("also maps its values to real-world ones, which is not applied.");
  }
}

/// Without the bits that are not its own, which may hold an overlay.
template <class Stored>
struct SampleReader {
  int above = 0, below = 0;

  Stored operator()(const char* samples, std::int64_t index) const {
    Stored sample{};
    std::memcpy(&sample, samples + index * sizeof(Stored), sizeof(Stored));
    if constexpr (std::is_integral_v<Stored>) return static_cast<Stored>(static_cast<Stored>(sample << above) >> below);
    return sample;
  }
};

/// Runs of a fixed length are vectorised.
template <class Value, class Function>
void fillRow(Value* values, std::int64_t count, Function valueAt) {
  constexpr std::int64_t runLength = 16;
  std::int64_t i = 0;
  for (; i + runLength <= count; i += runLength) {
    std::array<Value, runLength> run;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (std::int64_t j = 0; j < runLength; ++j) run[j] = static_cast<Value>(valueAt(i + j));
    std::memcpy(values + i, run.data(), sizeof run);
  }
  for (; i < count; ++i) values[i] = static_cast<Value>(valueAt(i));
}

template <class Stored, class Value>
void convert(const Plane& plane, const Frame& frame, Value* values) {
  const Pixels& pixels = plane.image->pixels;
  const Lookup& lookup = plane.image->lookup;
  const int unused = 8 * static_cast<int>(sizeof(Stored)) - pixels.bitsStored;
  const SampleReader<Stored> sample{unused - pixels.lowBit, unused};
  const double slope = plane.rescale.slope, intercept = plane.rescale.intercept;
  const std::int64_t count = plane.width * plane.image->channels();
  const std::int64_t lastEntry = std::ssize(lookup.entries) / lookup.channels - 1;
  for (std::int64_t y = 0; y < plane.height; ++y, values += count) {
    const char* row = frame.samples() + ((plane.top + y) * pixels.width + plane.left) * pixels.samples * sizeof(Stored);
    if (!lookup.entries.empty()) {
      for (std::int64_t i = 0; i < count; ++i) {
        const auto entry = std::clamp<std::int64_t>(sample(row, i / lookup.channels) - lookup.first, 0, lastEntry);
        values[i] = static_cast<Value>(lookup.entries[entry * lookup.channels + i % lookup.channels]);
      }
    } else if (std::is_integral_v<Value> && slope == 1) {
      const auto shift = static_cast<std::uint32_t>(std::llround(intercept));
      fillRow(values, count, [=](std::int64_t i) { return static_cast<std::uint32_t>(sample(row, i)) + shift; });
    } else {
      fillRow(values, count, [=](std::int64_t i) { return sample(row, i) * slope + intercept; });
    }
  }
}

std::vector<FileWindow> windowsIn(const FrameFields& fields) {
  const DataSet holder = fields.holderOf(frameWindow, windowCentre);
  const std::vector<double> centres = holder.numbers(windowCentre), widths = holder.numbers(windowWidth);
  const std::vector<std::string> titles = holder.words(windowTitle);
  std::vector<FileWindow> windows;
  for (std::size_t i = 0; i < std::min(centres.size(), widths.size()); ++i) {
    const Interval range{centres[i] - widths[i] / 2, centres[i] + widths[i] / 2};
    if (range.high > range.low && std::ranges::count(windows, range, &FileWindow::range) == 0)
      windows.push_back({range, i < titles.size() ? readableText(titles[i], fields.top) : ""});
  }
  return windows;
}

}  // namespace

Rescale rescaleOf(const FrameFields& fields, Image& image) {
  const Pixels& pixels = image.pixels;
  if (image.segmentation == Segmentation::fractional)
    return {1 / std::max(fields.top.number(largestFraction).value_or(255), 1.0)};
  if (pixels.samples > 1 && pixels.photometric != "RGB" && !pixels.photometric.starts_with("YBR"))
    image.doubts.insert("has its colours as '" + pixels.photometric + "', which are not turned into RGB.");
  if (image.segmentation != Segmentation::none || image.channels() > 1) return {};
  if (fields.top.has(maskSubtraction))
    image.doubts.insert("asks for a mask frame to be subtracted, which is not done.");

  Rescale rescale{.unit = unitOf(fields)};
  if (!image.lookup.entries.empty()) return rescale;
  const DataSet holder = fields.holderOf(valueTransformation, rescaleSlope);
  const auto factor = [&](const DataSet& set, Field field) {
    const double value = set.number(field).value_or(0);
    if (value == 0 && !set.text(field).empty())
      image.doubts.insert("has a scale that is zero or no number; it is taken as 1.");
    return value == 0 ? 1 : value;
  };
  rescale.slope = fields.top.has(doseGridScaling) ? factor(fields.top, doseGridScaling) : factor(holder, rescaleSlope);
  rescale.intercept = holder.number(rescaleIntercept).value_or(0);
  if (!holder.number(rescaleIntercept) && !holder.text(rescaleIntercept).empty())
    image.doubts.insert("has an intercept that is no number; it is taken as 0.");
  const Rescale windowed = rescale;
  applyRealWorldMapping(fields, rescale, image);
  if (pixels.photometric == "MONOCHROME2" && rescale.slope == windowed.slope && rescale.intercept == windowed.intercept)
    image.windows = windowsIn(fields);

  if (pixels.photometric == "MONOCHROME1" && isIdentity(rescale) && rescale.unit.empty() && !pixels.isFloat) {
    const Interval range = storedRange(pixels);
    image.doubts.insert("stores white as its lowest value; its values are inverted, so that bright is high.");
    return {-1, range.low + range.high};
  }
  return rescale;
}

ValueType typeFor(const Planes& planes) {
  Interval all;
  int leastBytes = 1;
  bool fractional = false;
  for (const Plane& plane : planes) {
    const Image& image = *plane.image;
    const auto& [slope, intercept, unit] = plane.rescale;
    if (image.pixels.type() == ValueType::float64) return ValueType::float64;
    fractional |= image.pixels.isFloat || slope != std::round(slope) || intercept != std::round(intercept);
    const Interval stored = image.lookup.entries.empty() ? storedRange(image.pixels) : rangeOf(image.lookup.type);
    const double a = stored.low * slope + intercept, b = stored.high * slope + intercept;
    all = {std::min({all.low, a, b}), std::max({all.high, a, b})};
    if (image.lookup.entries.empty()) leastBytes = std::max(leastBytes, bytesOf(image.pixels.type()));
  }
  using enum ValueType;
  for (const ValueType type : {uint8, int8, uint16, int16, uint32, int32}) {
    if (!fractional && bytesOf(type) >= leastBytes && rangeOf(type).low <= all.low && all.high <= rangeOf(type).high)
      return type;
  }
  return float32;
}

void readValues(const Plane& plane, const Frame& frame, ValueType type, std::byte* values) {
  withType(plane.image->pixels.type(), [&]<class Stored>(Stored) {
    withType(type, [&]<class Value>(Value) { convert<Stored>(plane, frame, reinterpret_cast<Value*>(values)); });
  });
}

}  // namespace diptych::detail::dicom

#include "core/io/dicom/place.h"

#include <algorithm>

namespace diptych::detail::dicom {
namespace {

struct Spacing {
  double across = 1, down = 1;
  bool operator==(const Spacing&) const = default;
};

bool isUsable(Spacing spacing) {
  constexpr double finest = 1e-9, coarsest = 1e9;
  return std::min(spacing.across, spacing.down) > finest && std::max(spacing.across, spacing.down) < coarsest;
}

/// The screen of an ultrasound scanner may also show traces over time, or two pictures at different depths.
std::optional<Spacing> ultrasoundSpacing(const DataSet& top, Image& image) {
  constexpr double centimetres = 3, noFormat = 0, waveform = 4, graphics = 5;
  std::optional<Spacing> first;
  bool mixed = false;
  for (const DataSet& region : top.items(ultrasoundRegions)) {
    const Spacing spacing{10 * std::abs(region.number(regionDeltaX).value_or(0)),
                          10 * std::abs(region.number(regionDeltaY).value_or(0))};
    const double format = region.number(regionFormat).value_or(noFormat);
    if (region.number(regionUnitsX) == centimetres && region.number(regionUnitsY) == centimetres && isUsable(spacing)) {
      first = first.value_or(spacing);
      mixed |= spacing != first;
    } else {
      mixed |= format != noFormat && format != waveform && format != graphics;
    }
  }
  if (first && mixed)
    image.doubts.insert(
        "has ultrasound regions of different scales; its spacing holds in the first picture of tissue only.");
  return first;
}

/// A spacing that is calibrated to the patient comes before that of the detector or the film.
std::optional<Spacing> spacingOf(const FrameFields& fields, Image& image) {
  bool stated = false;
  for (const Field field : {pixelSpacing, imagerPixelSpacing, imagePlanePixelSpacing, scannedPixelSpacing}) {
    const DataSet holder = fields.holderOf(field.tag == pixelSpacing.tag ? pixelMeasures : pixelDataProperties, field);
    stated |= !holder.text(field).empty();
    const std::vector<double> given = holder.numbers(field);  // Between rows, then between columns.
    if (given.empty()) continue;
    if (const Spacing spacing{std::abs(given[given.size() > 1 ? 1 : 0]), std::abs(given[0])}; isUsable(spacing))
      return spacing;
  }
  if (const auto spacing = ultrasoundSpacing(fields.top, image)) return spacing;
  if (stated) image.doubts.insert("has a pixel spacing that is zero or not finite, so lengths in it are in pixels.");
  if (const std::vector<double> ratio = fields.top.numbers(pixelAspectRatio); ratio.size() == 2 && ratio[0] != ratio[1])
    image.doubts.insert("has pixels that are not square, and no spacing; they are taken as square.");
  return std::nullopt;
}

/// Nuclear medicine gives the place with its detector, and 3D ultrasound within its own volume.
std::vector<double> geometry(const FrameFields& fields, Field group, Field field, Field volumeGroup,
                             Field volumeField) {
  std::vector<double> numbers = fields.numbers(group, field);
  if (numbers.empty()) numbers = fields.numbers(volumeGroup, volumeField);
  return numbers.empty() && fields.top.has(sliceVector) ? fields.top.item(detectorInformation).numbers(field) : numbers;
}

}  // namespace

Place placeOf(const FrameFields& fields, Image& image) {
  Place place{.thickness = std::abs(fields.number(pixelMeasures, sliceThickness).value_or(0)),
              .pitch = std::abs(fields.number(pixelMeasures, spacingBetweenSlices).value_or(0))};
  const std::vector<double> position =
      geometry(fields, planePosition, imagePosition, planePositionInVolume, volumePosition);
  place.hasPosition = position.size() == 3;
  if (place.hasPosition) {
    place.origin = {position[0], position[1], position[2]};
  } else if (!fields.text(planePosition, imagePosition).empty()) {
    image.doubts.insert("has a position that is not three numbers; it is put at the origin.");
  }

  const std::vector<double> cosines =
      geometry(fields, planeOrientation, imageOrientation, planeOrientationInVolume, volumeOrientation);
  const Vec3 across = cosines.size() == 6 ? normalised({cosines[0], cosines[1], cosines[2]}) : Vec3{};
  const Vec3 down = cosines.size() == 6 ? normalised({cosines[3], cosines[4], cosines[5]}) : Vec3{};
  constexpr double leastSine = 0.99;
  if (length(cross(across, down)) > leastSine) {
    // The cosines are rounded, and other programs refuse axes that are not quite square.
    place.across = across;
    place.down = normalised(down - across * dot(down, across));
  } else if (place.hasPosition || !cosines.empty()) {
    image.doubts.insert("has no usable orientation; it is taken as axial.");
  }
  if (const auto location = fields.top.number(sliceLocation);
      location && !place.hasPosition && image.pixels.frames == 1) {
    place.origin = place.normal() * *location;
    place.hasPosition = true;
    if (*location != 0) image.doubts.insert("has no position, and is placed by its Slice Location alone.");
  }

  const std::optional<Spacing> spacing = spacingOf(fields, image);
  place.hasSpacing = spacing.has_value();
  place.across = place.across * spacing.value_or(Spacing{}).across;
  place.down = place.down * spacing.value_or(Spacing{}).down;
  if (fields.top.has(slideColumns) && image.pixels.frames > 1)
    image.doubts.insert("is a slide in tiles, which are not joined; each is a frame.");
  return place;
}

std::vector<double> sliceOffsets(const DataSet& top, std::int64_t frames, bool timed) {
  // A dose's offsets start at 0 or at its first position, PS3.3, C.8.8.3.2.
  for (const Field field : {gridFrameOffsets, sliceLocationVector}) {
    std::vector<double> offsets = top.numbers(field);
    if (std::ssize(offsets) < frames) continue;
    offsets.resize(frames);
    const double first = offsets.front();
    for (double& offset : offsets) offset -= first;
    return offsets;
  }
  const std::vector<double> slices = top.numbers(sliceVector);
  const bool numbered = std::ssize(slices) == frames;
  // A negative spacing runs against the normal, PS3.3, C.8.4.15.
  const double pitch = top.number(spacingBetweenSlices).value_or(numbered ? top.number(sliceThickness).value_or(0) : 0);
  if (pitch == 0 || (!numbered && (timed || top.text(modality) == "NM"))) return {};
  std::vector<double> offsets(frames);
  for (std::int64_t i = 0; i < frames; ++i) offsets[i] = pitch * (numbered ? slices[i] - 1 : i);
  return offsets;
}

}  // namespace diptych::detail::dicom

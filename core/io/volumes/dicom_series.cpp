#include "core/io/volumes/dicom_series.h"

#include <algorithm>
#include <tuple>

#include "core/data/text.h"
#include "core/io/open.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"

namespace diptych {
namespace {

constexpr double samePlaceMillimetres = 1e-3;

bool belongTogether(const DicomImage& a, const DicomImage& b) {
  const Grid& first = a.description.grid;
  const Grid& second = b.description.grid;
  const auto alike = [&](int axis) {
    const Vec3 step = first.indexToWorld.axes[axis];
    return length(step - second.indexToWorld.axes[axis]) < 1e-3 * length(step);
  };
  // A file with several slices is a volume of its own.
  return a.seriesUid == b.seriesUid && first.size == second.size && first.size[2] == 1 && alike(0) && alike(1) &&
         a.description.channels == b.description.channels;
}

/// Sorts by position, and returns the images at each position in the order in which they were taken.
std::vector<DicomImages> groupByPosition(DicomImages images, Vec3 normal) {
  const auto height = [&](const DicomImage& image) { return dot(image.description.grid.indexToWorld.origin, normal); };
  std::ranges::stable_sort(images, {}, height);
  std::vector<DicomImages> positions;
  for (DicomImage& image : images) {
    if (positions.empty() || height(image) - height(positions.back().front()) > samePlaceMillimetres)
      positions.emplace_back();
    positions.back().push_back(std::move(image));
  }
  for (DicomImages& position : positions) std::ranges::stable_sort(position, {}, &DicomImage::instanceNumber);
  return positions;
}

void requireEvenSteps(const std::vector<DicomImages>& positions, Vec3 normal, const std::filesystem::path& folder) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < positions.size(); ++i) {
    const auto origin = [&](std::size_t at) { return positions[at].front().description.grid.indexToWorld.origin; };
    steps.push_back(dot(origin(i) - origin(i - 1), normal));
  }
  const auto [narrowest, widest] = std::ranges::minmax_element(steps);
  // Positions are often written with two decimals.
  if (*widest - *narrowest <= 0.02 + 0.02 * *narrowest) return;
  const auto name = [&](std::size_t at) { return positions[at].front().path.filename().string(); };
  const std::size_t before = widest - steps.begin();
  throw fileError(folder,
                  "has a gap of " + toText(*widest, 5) + " mm between '" + name(before) + "' and '" + name(before + 1) +
                      "', where other slices are " + toText(*narrowest, 5) + " mm apart.",
                  {"Add the missing slices, or move an evenly spaced run to a folder of its own."});
}

}  // namespace

bool isDicom(const std::filesystem::path& path) {
  const std::string head = File(path).head(132);
  return (head.size() == 132 && head.ends_with("DICM")) || extensionOf(path) == ".dcm";
}

std::vector<DicomImages> groupBySeries(DicomImages images) {
  std::ranges::sort(images, {},
                    [](const DicomImage& image) { return std::tie(image.seriesNumber, image.seriesUid, image.path); });
  std::vector<DicomImages> groups;
  for (DicomImage& image : images) {
    auto group =
        std::ranges::find_if(groups, [&](const DicomImages& other) { return belongTogether(other.front(), image); });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(std::move(image));
  }
  return groups;
}

std::string titleOf(const DicomImages& series) {
  const auto& size = series.front().description.grid.size;
  const std::int64_t count = std::ssize(series) * size[2];
  return series.front().seriesTitle + ", " + std::to_string(count) + (count == 1 ? " image of " : " images of ") +
         std::to_string(size[0]) + " x " + std::to_string(size[1]);
}

Description stackSlices(DicomImages& images, const std::filesystem::path& folder, std::vector<std::string>& warnings) {
  Description volume = images.front().description;
  const auto hasOtherType = [&](const DicomImage& image) {
    return image.description.encoding.type != volume.encoding.type;
  };
  // Each slice has a rescale of its own. ITK answers a fractional one with float64, which 16 stored bits do not need.
  if (volume.encoding.type == ValueType::float64 || std::ranges::any_of(images, hasOtherType)) {
    volume.encoding.type = ValueType::float32;
  }
  if (images.size() == 1) return volume;

  Affine& place = volume.grid.indexToWorld;
  const Vec3 normal = normalised(cross(place.axes[0], place.axes[1]));
  const std::vector<DicomImages> positions = groupByPosition(std::move(images), normal);
  volume.grid.size[2] = std::ssize(positions);
  volume.frames = std::ssize(positions.front());
  if (std::ranges::any_of(positions, [&](const DicomImages& here) { return std::ssize(here) != volume.frames; })) {
    throw fileError(folder, "has more images at some positions than at others.",
                    {"Remove the copies, or add what is missing."});
  }
  images = {};
  for (std::int64_t frame = 0; frame < volume.frames; ++frame) {
    for (const DicomImages& position : positions) images.push_back(position[frame]);
  }
  place.origin = images.front().description.grid.indexToWorld.origin;
  if (positions.size() == 1) return volume;

  requireEvenSteps(positions, normal, folder);
  place.axes[2] = (images.back().description.grid.indexToWorld.origin - place.origin) * (1.0 / (positions.size() - 1));
  const double tiltDegrees = std::acos(std::min(dot(normalised(place.axes[2]), normal), 1.0)) / radiansPerDegree;
  if (tiltDegrees < 0.1) {
    place.axes[2] = normal * dot(place.axes[2], normal);
  } else {
    warnings.push_back(
        aboutFile(folder, "has a gantry tilt of " + toText(tiltDegrees, 3) +
                              " degrees. Its grid is sheared to match, so every cell is in its true place."));
  }
  return volume;
}

bool detail::holdsDicom(const std::filesystem::path& folder, Depth depth) {
  return depth == Depth::top && std::ranges::any_of(filesIn(folder), [](const std::filesystem::path& file) {
           return extensionOf(file) == ".dcm" ||
                  (!hasReadableExtension(file) && file.filename() != "DICOMDIR" && isDicom(file));
         });
}

}  // namespace diptych

#include "core/io/volumes/dicom_series.h"

#include <algorithm>

#include "core/io/dicom/stack.h"
#include "core/io/dicom/study.h"
#include "core/io/storage/file.h"
#include "core/io/storage/folder.h"

namespace diptych {
namespace {

namespace dicom = detail::dicom;

/// A plane for each image, whose frame is the image's place in the list.
dicom::Planes planesOf(const DicomImages& images) {
  dicom::Planes planes;
  for (const DicomImage& image : images) {
    const Grid& grid = image.description.grid;
    const auto& [axes, origin] = grid.indexToWorld;
    const dicom::Image file{.path = image.path,
                            .pixels = {.samples = image.description.channels},
                            .seriesUid = image.seriesUid,
                            .seriesNumber = image.seriesNumber,
                            .standsAlone = grid.size[2] > 1};
    planes.push_back({.image = std::make_shared<dicom::Image>(file),
                      .frame = std::ssize(planes),
                      .width = grid.size[0],
                      .height = grid.size[1],
                      .place = {origin, axes[0], axes[1], length(axes[2]), 0, true, true},
                      .moment = {.instance = image.instanceNumber}});
  }
  return planes;
}

DicomImages imagesOf(const dicom::Planes& planes, const DicomImages& all) {
  DicomImages images;
  for (const dicom::Plane& plane : planes) images.push_back(all[plane.frame]);
  return images;
}

}  // namespace

bool isDicom(const std::filesystem::path& path) {
  const std::string head = File(path).head(1024);
  if ((head.size() >= 132 && head.substr(128, 4) == "DICM") || extensionOf(path) == ".dcm") return true;
  // Without the preamble a file starts with an element of group 2 or 8, and soon names its class.
  const auto startsGroup = [&](char group) {
    return head.starts_with(std::string{group, 0}) || head.starts_with(std::string{0, group});
  };
  return (startsGroup(2) || startsGroup(8)) && head.find("1.2.840.10008.") != std::string::npos;
}

std::vector<DicomImages> groupBySeries(DicomImages images) {
  std::ranges::sort(images, {}, &DicomImage::path);
  std::vector<DicomImages> groups;
  for (const dicom::Series& series : dicom::sortIntoSeries(planesOf(images)))
    groups.push_back(imagesOf(series.planes, images));
  return groups;
}

std::string titleOf(const DicomImages& series) {
  const auto& size = series.front().description.grid.size;
  return dicom::titleOf(series.front().seriesTitle, std::ssize(series) * size[2], size[0], size[1]);
}

Description stackSlices(DicomImages& images, const std::filesystem::path& folder, std::vector<std::string>& warnings) {
  Description volume = images.front().description;
  const auto hasOtherType = [&](const DicomImage& image) {
    return image.description.encoding.type != volume.encoding.type;
  };
  if (volume.encoding.type == ValueType::float64 || std::ranges::any_of(images, hasOtherType))
    volume.encoding.type = ValueType::float32;
  if (images.size() == 1) return volume;

  Warnings raised;
  const dicom::Stack stack = dicom::stackOf({planesOf(images)}, folder, false, raised);
  warnings.insert(warnings.end(), raised.begin(), raised.end());
  images = imagesOf(stack.planes, images);
  volume.grid.size = stack.description.grid.size;
  volume.grid.indexToWorld = stack.description.grid.indexToWorld;
  volume.frames = stack.description.frames;
  return volume;
}

bool detail::holdsDicom(const std::filesystem::path& folder, Depth depth) {
  const auto hasDicom = [](const std::vector<std::filesystem::path>& files) {
    return std::ranges::any_of(files, dicom::suggestsDicom);
  };
  return depth == Depth::top ? hasDicom(filesIn(folder)) : dicom::visitSubfolders(folder, hasDicom);
}

}  // namespace diptych

#pragma once

#include <map>
#include <set>

#include "core/data/description.h"
#include "core/data/file_windows.h"
#include "core/io/dicom/lookup.h"

// Every slice, frame and tile of a mosaic is a plane, so that one set of rules sorts them all.
namespace diptych::detail::dicom {

enum class Segmentation { none, binary, fractional, labelMap };

/// What the planes of one file share.
struct Image {
  std::filesystem::path path;
  Pixels pixels;
  Lookup lookup;
  std::string seriesUid, title;
  double seriesNumber = 0;
  bool standsAlone = false;  ///< A clip, a dose or a segmentation is not continued by the next file.
  Segmentation segmentation = Segmentation::none;
  std::map<std::int64_t, LabelName> segments;
  std::set<std::string> doubts;  ///< Warnings, each the rest of a sentence about the file.
  std::vector<FileWindow> windows;

  int channels() const { return lookup.entries.empty() ? pixels.samples : lookup.channels; }
};

/// In millimetres on the patient's axes.
struct Place {
  Vec3 origin, across{1, 0, 0}, down{0, 1, 0};  ///< The first pixel, and the steps to its neighbours.
  double thickness = 0, pitch = 0;              ///< Of the slice, and from it to the next; 0 if not stated.
  bool hasPosition = false, hasSpacing = false;

  /// Dividing keeps a world axis exact.
  Vec3 normal() const {
    const Vec3 area = cross(across, down);
    return {area.x / length(area), area.y / length(area), area.z / length(area)};
  }
};

struct Rescale {
  double slope = 1, intercept = 0;
  std::string unit;
};

/// What tells planes at one place apart.
struct Moment {
  double timeIndex = 0, echoMilliseconds = 0, instance = 0;
  std::vector<double> dimensions;  ///< The indices that an enhanced file gives the frame.
  std::vector<double> weighting;   ///< Inversion time, b-value and gradient direction.
  std::optional<double> secondsIntoRun, acquiredSeconds, repetitionSeconds;
};

struct Plane {
  std::shared_ptr<const Image> image;
  std::int64_t frame = 0;
  std::int64_t left = 0, top = 0, width = 0, height = 0;  ///< Its part of the frame.
  Place place;
  Rescale rescale;
  Moment moment;
  std::string component;  ///< "phase", "real" or "imaginary"; empty for a magnitude.
  std::string stack;
  std::int64_t segment = 0;
};

using Planes = std::vector<Plane>;

/// None for a file with no image.
Planes planesIn(const FileBody& body, const DataSet& top);

/// Text in the file's character set, as UTF-8.
std::string readableText(const std::string& text, const DataSet& top);

}  // namespace diptych::detail::dicom

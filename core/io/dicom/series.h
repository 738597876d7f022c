#pragma once

#include "core/io/dicom/plane.h"
#include "core/io/open.h"

// Which planes make one volume, and in what order.
namespace diptych::detail::dicom {

struct Series {
  Planes planes;
  /// Of a segmentation, those to draw. The other planes stay, so that all its series share one grid.
  std::set<std::int64_t> segments;
};

/// Planes of one series UID, size, orientation and meaning go together. In the order of their series numbers.
std::vector<Series> sortIntoSeries(Planes planes);

std::vector<SeriesChoice> choicesAmong(const std::vector<Series>& all);

/// Such as "CT Abdomen, 120 images of 512 x 512".
std::string titleOf(const std::string& name, std::int64_t images, std::int64_t width, std::int64_t height);

/// The planes at each position along the normal, in the order of their frames.
std::vector<Planes> byPosition(Planes planes);

/// The distances along the normal from each position to the next.
std::vector<double> stepsBetween(const std::vector<Planes>& positions);
/// How much steps of about this length may differ and still be even.
double stepTolerance(double step);
bool areEven(const std::vector<double>& steps);
bool haveEqualCounts(const std::vector<Planes>& positions);
/// True if each frame has one echo and one diffusion weighting at all positions.
bool framesAgree(const std::vector<Planes>& positions);

}  // namespace diptych::detail::dicom

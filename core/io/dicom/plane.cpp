#include "core/io/dicom/plane.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/dicom/moment.h"
#include "core/io/dicom/mosaic.h"
#include "core/io/dicom/place.h"
#include "core/io/dicom/segments.h"
#include "core/io/dicom/values.h"
#include "core/io/storage/file.h"
#include "core/io/storage/text_encoding.h"

namespace diptych::detail::dicom {
namespace {

std::string componentOf(const FrameFields& fields) {
  if (fields.top.text(modality) != "MR") return {};
  std::vector<std::string> words = fields.top.words(imageType);
  words.insert(words.begin(), fields.text(mrFrameType, complexComponent));
  for (const std::string& word : words) {
    if (word == "MAGNITUDE") return {};
    if (word == "P" || word == "PHASE") return "phase";
    if (word == "R" || word == "REAL") return "real";
    if (word == "I" || word == "IMAGINARY") return "imaginary";
  }
  const double general = fields.top.number(fields.top.privateField("GEMS_PARM_01", {0x0043102F, "SS"})).value_or(0);
  return general == 1 ? "phase" : general == 2 ? "real" : general == 3 ? "imaginary" : "";
}

/// Files from before functional groups list their frames' offsets or times.
void spreadFrames(Planes& planes, const DataSet& top, Image& image) {
  const std::vector<double> seconds = clipSeconds(top, std::ssize(planes));
  for (std::size_t i = 0; i < seconds.size(); ++i) planes[i].moment.secondsIntoRun = seconds[i];
  const std::vector<double> offsets = sliceOffsets(top, std::ssize(planes), !seconds.empty());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    Place& place = planes[i].place;
    place.origin = place.origin + place.normal() * offsets[i];
    place.hasPosition = true;
  }
  if (offsets.empty() && seconds.empty() && (!top.has(frameIncrementPointer) || top.has(gridFrameOffsets)))
    image.doubts.insert("does not say where or when each of its images was taken; they are frames.");
}

}  // namespace

std::string readableText(const std::string& text, const DataSet& top) {
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) return text;
  // ICU knows "ISO_IR 100" and its kin by these names, and "ISO_IR 192" is UTF-8.
  const std::vector<std::string> sets = top.words(characterSet);
  return toUtf8(text, sets.empty() ? "ISO_IR 100" : join(split(sets.back(), "2022"), "")).value_or(text);
}

Planes planesIn(const FileBody& body, const DataSet& top) {
  const std::optional<Pixels> pixels = findPixels(body, top);
  if (!pixels) return {};
  const auto image = std::make_shared<Image>(
      Image{.path = body.path(),
            .pixels = *pixels,
            .lookup = lookupOf(top, *pixels, body.path()),
            .seriesUid = top.text(seriesUid),
            .title = trimmed(top.text(modality) + " " + readableText(top.text(seriesDescription), top)),
            .seriesNumber = top.number(seriesNumber).value_or(0)});
  describeSegments(top, *image);

  const std::vector<DataSet> groups = top.items(perFrameGroups);
  if (!groups.empty() && std::ssize(groups) < pixels->frames)
    throw cutShortError(body.path(), "it describes only some of its frames");
  constexpr std::int64_t mostFrames = 1 << 20;
  if (pixels->frames > mostFrames) throw fileError(body.path(), "has more than a million frames.");
  FrameFields fields{.shared = top.item(sharedGroups), .top = top};
  Planes planes;
  for (std::int64_t frame = 0; frame < pixels->frames; ++frame) {
    if (groups.empty() && frame > 0) {
      planes.emplace_back(planes.front()).frame = frame;
      continue;
    }
    if (!groups.empty()) fields.own = groups[frame];
    planes.push_back({.image = image,
                      .frame = frame,
                      .width = pixels->width,
                      .height = pixels->height,
                      .place = placeOf(fields, *image),
                      .rescale = rescaleOf(fields, *image),
                      .moment = momentOf(fields),
                      .component = componentOf(fields),
                      .stack = fields.text(frameContent, stackId),
                      .segment = std::llround(fields.number(segmentIdentification, referencedSegment).value_or(1))});
  }
  const bool ownPositions = !groups.empty() && planes.front().place.hasPosition;
  if (planes.size() > 1 && !ownPositions && image->segmentation == Segmentation::none &&
      (groups.empty() || top.has(frameIncrementPointer)))
    spreadFrames(planes, top, *image);
  image->standsAlone = (planes.size() > 1 && !ownPositions) || image->segmentation != Segmentation::none;
  return planes.size() == 1 ? tilesOf(planes.front(), top, *image) : planes;
}

}  // namespace diptych::detail::dicom

#include "core/io/dicom/segments.h"

#include <gdcmSurfaceHelper.h>

#include <algorithm>

#include "core/io/storage/file.h"

namespace diptych::detail::dicom {
namespace {

using Segments = std::set<std::int64_t>;

std::optional<std::array<std::uint8_t, 3>> colourOf(const DataSet& segment) {
  const std::vector<double> lab = segment.numbers(segmentColour);
  if (lab.size() != 3) return std::nullopt;
  gdcm::SurfaceHelper::ColorArray stored;
  for (const double part : lab) stored.push_back(static_cast<std::uint16_t>(std::clamp(part, 0.0, 65535.0)));
  const std::vector<float> rgb = gdcm::SurfaceHelper::RecommendedDisplayCIELabToRGB<float, float>(stored, 255);
  std::array<std::uint8_t, 3> colour{};
  for (int c = 0; c < 3; ++c) colour[c] = std::lround(std::clamp(rgb[c], 0.0F, 255.0F));
  return colour;
}

template <class Action>
void forEachCovered(const Plane& plane, const Frame& frame, Action action) {
  const std::int64_t stride = bytesOf(plane.image->pixels.type());
  const char* samples = frame.samples();
  for (std::int64_t i = 0; i < plane.width * plane.height; ++i) {
    if (samples[i * stride] != 0) action(i);
  }
}

/// For each segment, those that share a pixel with it.
std::map<std::int64_t, Segments> overlapsAmong(const Planes& planes) {
  const Image& image = *planes.front().image;
  const FileBody body(image.path);
  std::map<std::int64_t, Segments> overlaps;
  for (const Planes& here : byPosition(planes)) {
    if (here.size() == 1) continue;
    // Each pixel names the set of segments that cover it, and there are few such sets.
    std::vector<Segments> sets(1);
    std::vector<std::uint32_t> setAt;
    for (const Plane& plane : here) {
      const Frame frame(body, image.pixels, plane.frame);
      setAt.resize(plane.width * plane.height);
      std::vector<std::uint32_t> grown(sets.size());
      forEachCovered(plane, frame, [&](std::int64_t i) {
        std::uint32_t& next = grown[setAt[i]];
        if (next == 0) {
          Segments covering = sets[setAt[i]];
          overlaps[plane.segment].insert(covering.begin(), covering.end());
          for (const std::int64_t other : covering) overlaps[other].insert(plane.segment);
          covering.insert(plane.segment);
          next = sets.size();
          sets.push_back(std::move(covering));
        }
        setAt[i] = next;
      });
    }
  }
  return overlaps;
}

/// Each segment joins the first layer that has room for it. Fractions cannot share one.
std::vector<Segments> layersOf(const Planes& planes) {
  const Image& image = *planes.front().image;
  const bool binary = image.segmentation == Segmentation::binary;
  std::map<std::int64_t, Segments> overlaps;
  if (binary && image.pixels.compression != Compression::unknown) overlaps = overlapsAmong(planes);
  Segments all;
  for (const Plane& plane : planes) all.insert(plane.segment);
  if (*all.begin() < 1 || *all.rbegin() > 65535)
    throw cutShortError(image.path, "a segment's number is not from 1 to 65535");
  std::vector<Segments> layers;
  for (const std::int64_t segment : all) {
    auto layer = std::ranges::find_if(layers, [&](const Segments& members) {
      return binary &&
             std::ranges::none_of(overlaps[segment], [&](std::int64_t other) { return members.contains(other); });
    });
    if (layer == layers.end()) layer = layers.emplace(layer);
    layer->insert(segment);
  }
  // Segments that cover nothing keep their names.
  for (const auto& [segment, name] : image.segments) {
    if (binary && !all.contains(segment)) layers.front().insert(segment);
  }
  return layers;
}

}  // namespace

void describeSegments(const DataSet& top, Image& image) {
  const std::string type = top.text(segmentationType);
  if (type.empty() || image.pixels.samples > 1) return;
  image.segmentation = type == "BINARY"     ? Segmentation::binary
                       : type == "LABELMAP" ? Segmentation::labelMap
                                            : Segmentation::fractional;
  for (const DataSet& segment : top.items(segmentSequence)) {
    if (const double number = segment.number(segmentNumber).value_or(0); number >= 1 && number <= 65535)
      image.segments[std::llround(number)] = {readableText(segment.text(segmentLabel), top), colourOf(segment)};
  }
}

std::vector<Series> withSegmentsApart(std::vector<Series> all) {
  std::vector<Series> apart;
  for (Series& series : all) {
    const Segmentation kind = series.planes.front().image->segmentation;
    if (kind == Segmentation::none || kind == Segmentation::labelMap) {
      apart.push_back(std::move(series));
    } else {
      for (const Segments& layer : layersOf(series.planes)) apart.push_back({series.planes, layer});
    }
  }
  return apart;
}

void drawSegment(const Plane& plane, const Frame& frame, ValueType type, std::byte* labels) {
  withType(type, [&]<class T>(T) {
    forEachCovered(plane, frame,
                   [&](std::int64_t i) { reinterpret_cast<T*>(labels)[i] = static_cast<T>(plane.segment); });
  });
}

}  // namespace diptych::detail::dicom

#include "core/io/dicom/series.h"

#include <algorithm>
#include <tuple>

#include "core/data/text.h"

namespace diptych::detail::dicom {
namespace {

bool areParallel(const Place& a, const Place& b) {
  const auto alike = [](Vec3 one, Vec3 other) { return length(one - other) < 1e-3 * length(one); };
  return alike(a.across, b.across) && alike(a.down, b.down);
}

/// In the order of their first planes.
template <class KeyOf>
std::vector<Planes> groupedBy(Planes planes, KeyOf keyOf) {
  std::vector<Planes> groups;
  std::map<decltype(keyOf(planes.front())), std::vector<std::size_t>> groupsByKey;
  for (Plane& plane : planes) {
    std::vector<std::size_t>& alike = groupsByKey[keyOf(plane)];
    auto found =
        std::ranges::find_if(alike, [&](std::size_t at) { return areParallel(groups[at].front().place, plane.place); });
    if (found == alike.end()) {
      found = alike.insert(found, groups.size());
      groups.emplace_back();
    }
    groups[*found].push_back(std::move(plane));
  }
  return groups;
}

bool makeOneVolume(const Planes& planes) {
  const std::vector<Planes> positions = byPosition(planes);
  return haveEqualCounts(positions) && areEven(stepsBetween(positions));
}

/// Enhanced files and their stacks are volumes by themselves, unless they continue or repeat each other.
std::vector<Planes> volumesAmong(Planes planes) {
  const auto isOfMany = [](const Plane& plane) { return plane.image->pixels.frames > 1; };
  if (planes.front().image->standsAlone || !std::ranges::all_of(planes, isOfMany) || makeOneVolume(planes))
    return {std::move(planes)};
  std::vector<Planes> stacks = groupedBy(planes, [](const Plane& plane) { return plane.stack; });
  if (std::ranges::all_of(stacks, makeOneVolume)) return stacks;
  stacks = groupedBy(planes, [](const Plane& plane) { return std::pair(plane.image.get(), plane.stack); });
  return std::ranges::all_of(stacks, makeOneVolume) ? stacks : std::vector<Planes>{std::move(planes)};
}

auto contrastOf(const Plane& plane) { return std::tie(plane.moment.echoMilliseconds, plane.moment.weighting); }

std::string nameOf(const Series& series) {
  const Plane& first = series.planes.front();
  std::vector<std::string> notes;
  if (!first.component.empty()) notes.push_back(first.component);
  constexpr std::size_t mostNotes = 3;
  for (const std::int64_t segment : series.segments) {
    const auto named = first.image->segments.find(segment);
    notes.push_back(notes.size() == mostNotes              ? "..."
                    : named == first.image->segments.end() ? std::to_string(segment)
                                                           : named->second.name);
    if (notes.size() > mostNotes) break;
  }
  return first.image->title + (notes.empty() ? "" : " (" + join(notes, ", ") + ")");
}

}  // namespace

std::vector<Series> sortIntoSeries(Planes planes) {
  std::ranges::stable_sort(planes, {}, [](const Plane& plane) {
    return std::tie(plane.image->seriesNumber, plane.image->seriesUid, plane.component);
  });
  const auto kindOf = [](const Plane& plane) {
    const Image& image = *plane.image;
    return std::tuple(image.seriesUid, image.standsAlone ? &image : nullptr, plane.width, plane.height,
                      image.channels(), plane.component, plane.rescale.unit, plane.place.hasPosition);
  };
  std::vector<Series> all;
  for (Planes& group : groupedBy(std::move(planes), kindOf)) {
    for (Planes& volume : volumesAmong(std::move(group))) all.push_back({std::move(volume)});
  }
  return all;
}

std::string titleOf(const std::string& name, std::int64_t images, std::int64_t width, std::int64_t height) {
  return (name.empty() ? "" : name + ", ") + std::to_string(images) + (images == 1 ? " image of " : " images of ") +
         std::to_string(width) + " x " + std::to_string(height);
}

std::vector<SeriesChoice> choicesAmong(const std::vector<Series>& all) {
  std::vector<SeriesChoice> choices;
  std::map<std::string, int> seen;
  for (const Series& series : all) {
    const Plane& first = series.planes.front();
    const std::string& uid = first.image->seriesUid;
    const int number = ++seen[uid];
    const auto images = std::ranges::count_if(series.planes, [&](const Plane& plane) {
      return series.segments.empty() || series.segments.contains(plane.segment);
    });
    choices.push_back({titleOf(nameOf(series), images, first.width, first.height),
                       number == 1 && !uid.empty() ? uid : uid + "#" + std::to_string(number)});
  }
  return choices;
}

std::vector<Planes> byPosition(Planes planes) {
  const Place first = planes.front().place;
  const Vec3 normal = first.normal();
  const double samePlace = 0.01 * std::min({length(first.across), length(first.down), 1.0});
  std::vector<std::pair<double, std::size_t>> heights;
  heights.reserve(planes.size());
  for (std::size_t i = 0; i < planes.size(); ++i) heights.emplace_back(dot(planes[i].place.origin, normal), i);
  std::ranges::sort(heights);
  std::vector<Planes> positions;
  double lowest = 0;
  for (const auto& [height, i] : heights) {
    if (positions.empty() || height - lowest > samePlace) {
      positions.emplace_back();
      lowest = height;
    }
    positions.back().push_back(std::move(planes[i]));
  }

  for (Planes& here : positions) {
    std::ranges::sort(here, {}, [](const Plane& plane) {
      const Moment& moment = plane.moment;
      return std::tie(moment.timeIndex, moment.echoMilliseconds, moment.dimensions, moment.instance,
                      plane.image->path.native(), plane.frame);
    });
  }
  if (framesAgree(positions)) return positions;
  // Some scanners number the images of a diffusion scan in another order at each position.
  std::vector<Planes> byContrast = positions;
  for (Planes& here : byContrast) std::ranges::stable_sort(here, {}, contrastOf);
  return framesAgree(byContrast) ? byContrast : positions;
}

std::vector<double> stepsBetween(const std::vector<Planes>& positions) {
  const Vec3 normal = positions.front().front().place.normal();
  std::vector<double> steps;
  for (std::size_t i = 1; i < positions.size(); ++i)
    steps.push_back(dot(positions[i].front().place.origin - positions[i - 1].front().place.origin, normal));
  return steps;
}

double stepTolerance(double step) {
  constexpr double roundingMillimetres = 0.02;  // Positions are often written with two decimals.
  return std::min(roundingMillimetres, step / 2) + 0.02 * step;
}

bool areEven(const std::vector<double>& steps) {
  if (steps.empty()) return true;
  const auto [narrowest, widest] = std::ranges::minmax(steps);
  return widest - narrowest <= stepTolerance(narrowest);
}

bool haveEqualCounts(const std::vector<Planes>& positions) {
  return std::ranges::all_of(positions, [&](const Planes& here) { return here.size() == positions.front().size(); });
}

bool framesAgree(const std::vector<Planes>& positions) {
  return std::ranges::all_of(positions, [&](const Planes& here) {
    return std::ranges::equal(here, positions.front(), {}, contrastOf, contrastOf);
  });
}

}  // namespace diptych::detail::dicom

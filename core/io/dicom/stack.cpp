#include "core/io/dicom/stack.h"

#include <algorithm>
#include <numeric>

#include "core/data/text.h"
#include "core/io/dicom/moment.h"
#include "core/io/dicom/values.h"
#include "core/io/storage/file.h"

namespace diptych::detail::dicom {
namespace {

namespace fs = std::filesystem;
using Positions = std::vector<Planes>;

/// Where the positions lie on the grid's third axis, in cells.
struct Heights {
  std::vector<double> cells;
  bool uneven = false;
};

Error gapError(const Positions& positions, const std::vector<double>& steps, const fs::path& name) {
  const auto [narrowest, widest] = std::ranges::minmax_element(steps);
  const auto nameAt = [&](std::size_t at) {
    const Plane& plane = positions[at].front();
    return plane.image->pixels.frames > 1 ? "frame " + std::to_string(plane.frame + 1)
                                          : "'" + plane.image->path.filename().string() + "'";
  };
  const std::size_t before = widest - steps.begin();
  return fileError(name,
                   "has a gap of " + toText(*widest, 5) + " mm between " + nameAt(before) + " and " +
                       nameAt(before + 1) + ", where other slices are " + toText(*narrowest, 5) + " mm apart.",
                   {"Add the missing slices, or pass --uneven resample to put them all on the finest step."});
}

Heights heightsOf(const Positions& positions, const fs::path& name, bool resampleUneven) {
  const std::vector<double> steps = stepsBetween(positions);
  Heights heights{std::vector<double>(positions.size())};
  if (steps.empty()) return heights;
  const double finest = std::ranges::min(steps);
  const Plane& first = positions.front().front();
  // A segmentation leaves out its empty slices.
  if (first.image->segmentation != Segmentation::none) {
    for (const double pitch : {first.place.pitch, finest, first.place.thickness}) {
      const auto fits = [&](double step) {
        return step > pitch / 2 && std::abs(std::remainder(step, pitch)) <= stepTolerance(pitch);
      };
      if (pitch <= 0 || !std::ranges::all_of(steps, fits)) continue;
      for (std::size_t i = 0; i < steps.size(); ++i)
        heights.cells[i + 1] = heights.cells[i] + std::round(steps[i] / pitch);
      return heights;
    }
  }
  std::iota(heights.cells.begin(), heights.cells.end(), 0);
  if (areEven(steps)) return heights;
  if (!resampleUneven) throw gapError(positions, steps, name);
  for (std::size_t i = 0; i < steps.size(); ++i) heights.cells[i + 1] = heights.cells[i] + steps[i] / finest;
  heights.uneven = true;
  return heights;
}

Grid gridOf(const Positions& positions, const Heights& heights, const fs::path& name, Warnings& warnings) {
  const Plane& first = positions.front().front();
  const Place& place = first.place;
  const Vec3 normal = place.normal();
  constexpr double roundingCells = 0.01, mostSlices = 1e9;
  const double last = heights.cells.back();
  if (!(last < mostSlices)) throw fileError(name, "has slices too far apart for their spacing.");
  Grid grid{.size = {first.width, first.height, static_cast<std::int64_t>(last + roundingCells) + 1},
            .indexToWorld = {{place.across, place.down, normal}, place.origin},
            .space = Space::patient};
  Vec3& step = grid.indexToWorld.axes[2];
  if (positions.size() == 1) {
    if (place.hasPosition) step = normal * (place.pitch > 0 ? place.pitch : place.thickness > 0 ? place.thickness : 1);
    return grid;
  }
  step = (positions.back().front().place.origin - place.origin) * (1 / last);
  const double tiltDegrees = std::acos(std::min(dot(normalised(step), normal), 1.0)) / radiansPerDegree;
  if (tiltDegrees < 0.1) {
    step = normal * dot(step, normal);
  } else {
    warnings.add({name,
                  "has a gantry tilt of " + toText(tiltDegrees, 3) +
                      " degrees. Its grid is sheared to match, so every cell is in its true place.",
                  {"For programs that refuse a shear, add the step resample axes=orthogonal."}});
  }
  return grid;
}

void warnOfStrays(const Positions& positions, const Heights& heights, const Grid& grid, const fs::path& name,
                  Warnings& warnings) {
  double farthest = 0, farthestCells = 0;
  const Affine toIndex = grid.indexToWorld.inverse();
  for (std::size_t z = 0; z < positions.size(); ++z) {
    for (const Plane& plane : positions[z]) {
      const Vec3 off = plane.place.origin - grid.indexToWorld({0, 0, heights.cells[z]});
      farthest = std::max(farthest, length(off));
      farthestCells = std::max(farthestCells, length(toIndex.direction(off)));
    }
  }
  constexpr double noticeableCells = 0.25;
  if (farthestCells > noticeableCells)
    warnings.add({name, "has images that lie up to " + toText(farthest, 3) + " mm from where its grid puts them."});
}

void placeImages(Positions positions, Stack& stack, const fs::path& name, Warnings& warnings) {
  const Planes& frames = positions.front();
  stack.description.frames = std::ssize(frames);
  stack.description.frameSeconds = secondsOf(frames);
  if (frames.size() > 1 && !framesAgree(positions))
    warnings.add({name, "has other echoes or diffusion weightings at some positions than at others."});
  std::set<double> echoes;
  for (const Plane& plane : frames) echoes.insert(plane.moment.echoMilliseconds);
  if (echoes.size() > 1 && echoes.size() < frames.size())
    warnings.add({name, "has " + std::to_string(echoes.size()) +
                            " echoes of several volumes each, which are all frames of one run."});
  for (std::int64_t frame = 0; frame < stack.description.frames; ++frame) {
    for (Planes& here : positions) {
      stack.slices.push_back(std::ssize(stack.planes));
      stack.planes.push_back(std::move(here[frame]));
    }
  }
}

void placeSegments(const Positions& positions, const Heights& heights, const std::set<std::int64_t>& segments,
                   Stack& stack, const fs::path& name, Warnings& warnings) {
  Description& description = stack.description;
  const std::int64_t depth = heights.uneven ? std::ssize(positions) : description.grid.size[2];
  for (std::int64_t z = 0; z < std::ssize(positions); ++z) {
    std::map<std::int64_t, std::int64_t> seen;
    for (const Plane& plane : positions[z]) {
      const std::int64_t frame = seen[plane.segment]++;
      description.frames = std::max(description.frames, frame + 1);
      if (!segments.empty() && !segments.contains(plane.segment)) continue;
      stack.slices.push_back(frame * depth + (heights.uneven ? z : std::llround(heights.cells[z])));
      stack.planes.push_back(plane);
    }
  }
  if (description.frames > 1)
    warnings.add(
        {name,
         "has a segment more than once at one position; these are frames, in the order in which they are stored."});

  const Image& image = *stack.planes.front().image;
  if (image.segmentation == Segmentation::fractional) return;
  description.kind = Kind::labels;
  description.labelsByFile = true;
  description.labelNames = image.segments;
  if (image.segmentation == Segmentation::labelMap) return;
  std::erase_if(description.labelNames, [&](const auto& named) { return !segments.contains(named.first); });
  description.encoding.type = *segments.rbegin() > 255 ? ValueType::uint16 : ValueType::uint8;
}

}  // namespace

Stack stackOf(Series series, const fs::path& name, bool resampleUneven, Warnings& warnings) {
  std::set<std::string> doubts;
  for (const Plane& plane : series.planes) {
    for (const std::string& doubt : plane.image->doubts) {
      if (doubts.insert(doubt).second) warnings.add({plane.image->path, doubt});
    }
  }
  const Plane first = series.planes.front();
  const bool isSegmentation = first.image->segmentation != Segmentation::none;
  Stack stack{{.kind = Kind::volume,
               .channels = first.image->channels(),
               .encoding = {.type = typeFor(series.planes)},
               .unit = first.rescale.unit}};
  Description& description = stack.description;
  // An MR's windows differ from slice to slice, and those at its ends may be of noise.
  for (const FileWindow& window : series.planes[series.planes.size() / 2].image->windows)
    addWindow(description, window);

  Positions positions = byPosition(std::move(series.planes));
  if (!isSegmentation && !haveEqualCounts(positions))
    throw fileError(name, "has more images at some positions than at others.",
                    {"Remove the copies, or add what is missing."});
  const Heights heights = heightsOf(positions, name, resampleUneven);
  description.grid = gridOf(positions, heights, name, warnings);
  warnOfStrays(positions, heights, description.grid, name, warnings);
  if (!first.place.hasSpacing && positions.size() == 1) {
    description.kind = Kind::picture;
    description.grid = {.size = description.grid.size};
  } else if (!first.place.hasSpacing) {
    warnings.add({name, "has no pixel spacing; it is taken as 1 mm."});
  }

  if (isSegmentation) {
    placeSegments(positions, heights, series.segments, stack, name, warnings);
  } else {
    placeImages(std::move(positions), stack, name, warnings);
  }
  if (heights.uneven) {
    stack.unevenHeights = heights.cells;
    if (description.kind != Kind::labels && description.channels == 1) description.encoding.type = ValueType::float32;
  }
  return stack;
}

}  // namespace diptych::detail::dicom

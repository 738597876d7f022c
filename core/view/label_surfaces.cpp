#include "core/view/label_surfaces.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/run/preview.h"
#include "core/view/label_pixels.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

using Cell = std::array<std::int64_t, 3>;

/// The sides of cells that part one label from all else.
struct Net {
  std::vector<Vec3> corners;  ///< As indices of the grid.
  std::vector<std::array<std::int32_t, 4>> squares;
  std::unordered_map<std::int64_t, std::int32_t> numbers;

  /// The side of a cell that faces down an axis. It is turned to face up it if the label lies below.
  void addSquare(const Cell& cell, const Cell& size, int axis, bool facesUp) {
    std::array<std::int32_t, 4> square{};
    for (int i = 0; i < 4; ++i) {
      Cell corner = cell;
      corner[(axis + 1) % 3] += i == 1 || i == 2 ? 1 : 0;
      corner[(axis + 2) % 3] += i / 2;
      const auto [entry, isNew] =
          numbers.try_emplace((corner[2] * (size[1] + 1) + corner[1]) * (size[0] + 1) + corner[0], corners.size());
      if (isNew) corners.push_back({corner[0] - 0.5, corner[1] - 0.5, corner[2] - 0.5});
      square[facesUp ? i : 3 - i] = entry->second;
    }
    squares.push_back(square);
  }

  /// Taubin's filter (1995), whose steps out and in keep the volume.
  void smooth() {
    constexpr int rounds = 12;
    constexpr double inward = 0.6, outward = -0.62, mostCells = 0.4;
    const std::vector<Vec3> start = corners;
    std::vector<int> neighbours(corners.size());
    for (const auto& square : squares) {
      for (const std::int32_t corner : square) neighbours[corner] += 2;
    }
    for (int step = 0; step < 2 * rounds; ++step) {
      std::vector<Vec3> sums(corners.size());
      for (const auto& square : squares) {
        for (int i = 0; i < 4; ++i)
          sums[square[i]] = sums[square[i]] + corners[square[(i + 1) % 4]] + corners[square[(i + 3) % 4]];
      }
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec3 moved =
            corners[i] + (sums[i] * (1.0 / neighbours[i]) - corners[i]) * (step % 2 == 0 ? inward : outward);
        for (int axis = 0; axis < 3; ++axis)
          corners[i][axis] = std::clamp(moved[axis], start[i][axis] - mostCells, start[i][axis] + mostCells);
      }
    }
  }
};

std::map<float, Net> netsOf(const Patch& labels, int channel, const LabelLook& look, const Job& job) {
  const Cell& size = labels.description.grid.size;
  const auto labelAt = [&](const Cell& cell) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] < 0 || cell[axis] >= size[axis]) return 0.F;
    }
    const float label =
        labels.values[((cell[2] * size[1] + cell[1]) * size[0] + cell[0]) * labels.description.channels + channel];
    return std::abs(label) < 1e18F ? label : 0;
  };
  std::map<float, Net> nets;
  for (Cell cell{}; cell[2] <= size[2]; ++cell[2]) {
    job.checkpoint();
    for (cell[1] = 0; cell[1] <= size[1]; ++cell[1]) {
      for (cell[0] = 0; cell[0] <= size[0]; ++cell[0]) {
        const float here = labelAt(cell);
        for (int axis = 0; axis < 3; ++axis) {
          Cell neighbour = cell;
          --neighbour[axis];
          const float below = labelAt(neighbour);
          if (below == here) continue;
          if (here != 0 && look.shows(here)) nets[here].addSquare(cell, size, axis, false);
          if (below != 0 && look.shows(below)) nets[below].addSquare(cell, size, axis, true);
        }
      }
    }
  }
  return nets;
}

void append(std::vector<float>& list, Vec3 v) { list.insert(list.end(), {float(v.x), float(v.y), float(v.z)}); }

Vec3 unitOrZero(Vec3 v) { return length(v) > 0 ? normalised(v) : v; }

void takeNet(Net net, const Affine& place, LabelSurface& surface) {
  net.smooth();
  for (Vec3& corner : net.corners) append(surface.points, corner = place(corner));
  std::vector<Vec3> normals(net.corners.size());
  for (auto [a, b, c, d] : net.squares) {
    if (place.determinant() < 0) std::swap(b, d);
    surface.triangles.insert(surface.triangles.end(), {a, b, c, a, c, d});
    const Vec3 normal = cross(net.corners[c] - net.corners[a], net.corners[d] - net.corners[b]);
    for (const std::int32_t corner : {a, b, c, d}) normals[corner] = normals[corner] + normal;
  }
  for (const Vec3 normal : normals) append(surface.normals, unitOrZero(normal));
}

}  // namespace

std::vector<LabelSurface> labelSurfacesOf(const Patch& labels, int channel, const LabelLook& look, Vec3 origin,
                                          const Job& job) {
  if (labels.values.empty()) return {};
  std::map<float, Net> nets = netsOf(labels, channel, look, job);
  std::vector<float> numbers;
  numbers.reserve(nets.size());
  for (const auto& [label, net] : nets) numbers.push_back(label);
  const std::vector<std::uint32_t> colours = labelPixels(labels.full, numbers, look);
  const Affine place = Affine::translation(origin * -1) * labels.description.grid.indexToWorld;
  std::vector<LabelSurface> surfaces(nets.size());
  parallelFor(std::ssize(surfaces), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      throwIfStopped(job.stop);
      surfaces[i] = {static_cast<std::int64_t>(numbers[i]), colours[i]};
      takeNet(std::move(nets.at(numbers[i])), place, surfaces[i]);
    }
  });
  return surfaces;
}

std::string stlOf(const std::vector<LabelSurface>& surfaces, std::string header) {
  std::string stl = std::move(header);
  stl.resize(80, ' ');
  const auto write = [&stl](auto number) { stl.append(reinterpret_cast<const char*>(&number), sizeof number); };
  std::uint32_t count = 0;
  for (const LabelSurface& surface : surfaces) count += surface.triangles.size() / 3;
  write(count);
  for (const LabelSurface& surface : surfaces) {
    for (std::size_t first = 0; first < surface.triangles.size(); first += 3) {
      const auto corner = [&](int i) {
        const float* point = &surface.points[std::size_t{3} * surface.triangles[first + i]];
        return Vec3{point[0], point[1], point[2]};
      };
      const Vec3 a = corner(0), b = corner(1), c = corner(2);
      for (const Vec3 v : {unitOrZero(cross(b - a, c - a)), a, b, c})
        write(std::array{float(v.x), float(v.y), float(v.z)});
      write(std::uint16_t{0});
    }
  }
  return stl;
}

}  // namespace diptych::detail

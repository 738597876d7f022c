#include <algorithm>
#include <cmath>

#include "kernels/labels/nearest_points.h"
#include "kernels/runtime/parallel.h"

namespace diptych::kernels::detail {
namespace {

using Point = Points::value_type;

/// A k-d tree with the bounds of each node, which keeps a search short even from far away. Node n has the children 2n
/// and 2n + 1.
class PointTree {
 public:
  explicit PointTree(Points points) : points_(std::move(points)), bounds_(4 * points_.size() / pointsPerLeaf + 2) {
    build(1, 0, std::ssize(points_));
  }

  double distanceFrom(const Point& point) const {
    double squared = INFINITY;
    search(point, 1, 0, std::ssize(points_), squared);
    return std::sqrt(squared);
  }

 private:
  static constexpr std::int64_t pointsPerLeaf = 16;

  struct Bounds {
    Point low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};

    double squaredDistanceFrom(const Point& point) const {
      double sum = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const double gap = std::max({low[axis] - point[axis], point[axis] - high[axis], 0.});
        sum += gap * gap;
      }
      return sum;
    }
  };

  void build(std::size_t node, std::int64_t first, std::int64_t last) {
    Bounds& own = bounds_[node];
    for (std::int64_t i = first; i < last; ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        own.low[axis] = std::min(own.low[axis], points_[i][axis]);
        own.high[axis] = std::max(own.high[axis], points_[i][axis]);
      }
    }
    if (last - first <= pointsPerLeaf) return;
    const int longest = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return own.high[axis] - own.low[axis]; });
    const std::int64_t middle = (first + last) / 2;
    std::nth_element(points_.begin() + first, points_.begin() + middle, points_.begin() + last,
                     [&](const Point& a, const Point& b) { return a[longest] < b[longest]; });
    build(2 * node, first, middle);
    build(2 * node + 1, middle, last);
  }

  void search(const Point& point, std::size_t node, std::int64_t first, std::int64_t last, double& best) const {
    if (last - first <= pointsPerLeaf) {
      for (std::int64_t i = first; i < last; ++i)
        best = std::min(best, Bounds{points_[i], points_[i]}.squaredDistanceFrom(point));
      return;
    }
    const std::array edges{first, (first + last) / 2, last};
    const std::array gaps{bounds_[2 * node].squaredDistanceFrom(point),
                          bounds_[2 * node + 1].squaredDistanceFrom(point)};
    const int nearer = gaps[1] < gaps[0] ? 1 : 0;
    for (const int child : {nearer, 1 - nearer}) {
      if (gaps[child] < best) search(point, 2 * node + child, edges[child], edges[child + 1], best);
    }
  }

  Points points_;
  std::vector<Bounds> bounds_;
};

}  // namespace

std::vector<double> distancesToNearest(const Points& from, Points to) {
  const PointTree tree(std::move(to));
  std::vector<double> distances(from.size());
  parallelFor(std::ssize(from), 1024, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) distances[i] = tree.distanceFrom(from[i]);
  });
  return distances;
}

}  // namespace diptych::kernels::detail

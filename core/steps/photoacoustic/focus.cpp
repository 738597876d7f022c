#include <algorithm>
#include <map>

#include "core/steps/photoacoustic/reconstruction.h"

namespace diptych {
namespace {

/// The sum of (gx^2 + gy^2)^2 of the Sobel gradient. The plain energy of the gradient picks wrong speeds.
double sharpnessOf(const float* image, std::int64_t width, std::int64_t height) {
  double sum = 0;
  for (std::int64_t y = 1; y + 1 < height; ++y) {
    for (std::int64_t x = 1; x + 1 < width; ++x) {
      const float *above = image + (y - 1) * width + x, *level = above + width, *below = level + width;
      const double gx = above[1] - above[-1] + 2 * (level[1] - level[-1]) + below[1] - below[-1];
      const double gy = below[-1] - above[-1] + 2 * (below[0] - above[0]) + below[1] - above[1];
      sum += (gx * gx + gy * gy) * (gx * gx + gy * gy);
    }
  }
  return sum;
}

/// The middle slice across the thinnest axis, of the first wavelength of the middle frame.
Region sliceToFocusOn(const Description& image) {
  const int thinnest = std::ranges::min({1, 2, 0}, {}, [&](int axis) { return image.grid.size[axis]; });
  const std::int64_t slice = image.grid.size[thinnest] / 2, frame = image.frames / 2;
  return image.whole().with(thinnest, slice, slice + 1).with(wavelengthAxis, 0, 1).with(frameAxis, frame, frame + 1);
}

}  // namespace

Finding sharpestSpeed(const Reconstruction& reconstruction,
                      const std::function<Tile(const PassPtr&, const Region&)>& read) {
  const Region slice = sliceToFocusOn(reconstruction.image);
  const std::int64_t width = slice.size(slice.size(xAxis) > 1 ? xAxis : yAxis);
  std::map<double, double> sharpness;
  const auto sharpestAfter = [&](double centre, double stride, int stepsEachWay) {
    for (int i = -stepsEachWay; i <= stepsEachWay; ++i) {
      const double speed = centre + i * stride;
      if (sharpness.contains(speed)) continue;
      const Tile image = read(backprojectionPass(reconstruction, speed), slice);
      sharpness[speed] = sharpnessOf(image.firstView().as<float>(), width, slice.cells() / width);
    }
    return std::ranges::max_element(sharpness, {}, [](const auto& tried) { return tried.second; })->first;
  };

  // The peak is only about 10 m/s wide, with false humps elsewhere.
  Finding finding{"speed", sharpestAfter(sharpestAfter(1500, 4, 25), 0.5, 7), "m/s", "sharpness"};
  for (const auto& [speed, score] : sharpness) {
    finding.tried.push_back(speed);
    finding.scores.push_back(score);
  }
  return finding;
}

}  // namespace diptych

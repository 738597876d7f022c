#include "core/io/photoacoustic/detector_pattern.h"

#include <algorithm>

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

constexpr std::array<std::string_view, 3> starts{"line:", "ring:", "raster:"};

std::size_t startOf(const std::string& text) {
  return std::ranges::find_if(starts, [&](std::string_view start) { return text.starts_with(start); }) - starts.begin();
}

}  // namespace

std::vector<Vec3> DetectorPattern::positions(std::int64_t count) const {
  // An arc has a detector at each end, and a whole ring would have two in one place.
  const double degreesApart = second / (std::abs(second) == 360 ? count : std::max<std::int64_t>(count - 1, 1));
  std::vector<Vec3> all(count);
  for (std::int64_t i = 0; i < count; ++i) {
    all[i] = shape == Shape::line ? Vec3{(i - (count - 1) / 2.) * first, 0, 0}
                                  : Affine::rotation(2, i * degreesApart)({first, 0, 0});
  }
  return all;
}

bool namesPattern(const std::filesystem::path& detectors) { return startOf(detectors) < starts.size(); }

std::optional<DetectorPattern> patternOf(const std::filesystem::path& detectors) {
  using Shape = DetectorPattern::Shape;
  if (!namesPattern(detectors)) return std::nullopt;
  const std::string text = detectors;
  const auto shape = static_cast<Shape>(startOf(text));
  std::vector<double> numbers;
  for (const std::string& word : split(text.substr(text.find(':') + 1), ","))
    numbers.push_back(toNumber(trimmed(word)).value_or(NAN));
  if (numbers.size() == 1)
    numbers.push_back(shape == Shape::ring ? 360 : numbers.front());
  else if (shape == Shape::line)
    numbers.clear();

  const auto isLength = [](double number) { return number >= 1e-6 && number <= 1e4; };
  const auto isAngle = [](double number) { return number != 0 && std::abs(number) <= 360; };
  if (numbers.size() != 2 || !isLength(numbers[0]) ||
      !(shape == Shape::ring ? isAngle(numbers[1]) : isLength(numbers[1]))) {
    throw usageError("the detectors cannot be '" + text + "'.",
                     {"Give line:PITCH, ring:RADIUS[,DEGREES] or raster:DX,DY, with lengths in millimetres above 0."});
  }
  return DetectorPattern{shape, numbers[0], numbers[1]};
}

}  // namespace diptych::detail

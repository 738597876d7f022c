#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/data/grid.h"
#include "core/data/region.h"
#include "kernels/runtime/encoding.h"

namespace diptych {

/// Decides which steps and views are offered.
enum class Kind { picture, volume, labels, elevation, signals };

struct Interval {
  double low = 0, high = 0;
  bool operator==(const Interval&) const = default;
};

/// How values are best shown.
struct DisplayHint {
  std::string colourMap;          ///< A name from `core/data/colour_map.h`; empty leaves it to the kind.
  std::optional<Interval> range;  ///< Nothing leaves it to the data.
  bool centredOnZero = false;     ///< A range taken from the data should be symmetric.
  bool cyclic = false;            ///< The ends of `range` meet, as with a direction: such values have no mean.
  bool logarithmic = false;       ///< Equal ratios get equal steps of colour.
  bool operator==(const DisplayHint&) const = default;
};

/// The quantities that code acts on. Files store these names, so they never change.
constexpr const char *heightQuantity = "height", *shadeQuantity = "shade";

/// What a file calls one value of a label map.
struct LabelName {
  std::string name;
  std::optional<std::array<std::uint8_t, 3>> colour;
  bool operator==(const LabelName&) const = default;
};

struct Acquisition;

namespace detail {
struct Contours;
}

/// Everything about some data except its values.
struct Description {
  Kind kind = Kind::picture;
  Grid grid;
  int channels = 1;
  bool hasAlpha = false;  ///< The last channel is opacity.
  std::int64_t frames = 1;
  std::int64_t wavelengths = 1;
  Encoding encoding;

  std::string quantity;  ///< What the values are, such as "height" or "slope"; may be empty.
  std::string unit;      ///< Their unit as shown to people, such as "m" or "°"; may be empty.
  /// For heights whose unit is known. Otherwise they are in the CRS's unit, or metres if it is geographic.
  std::optional<double> metresPerValue;
  DisplayHint display;

  std::vector<double> frameSeconds;                ///< One per frame, or empty.
  std::vector<double> frameZMillimetres;           ///< Where a scanner stood: one per frame, or empty.
  std::vector<double> wavelengthsNanometres;       ///< One per wavelength, or empty.
  std::shared_ptr<const Acquisition> acquisition;  ///< For photoacoustic signals and the images made from them.
  std::map<std::string, std::string> metadata;     ///< Plain text that readers pass on to writers.
  std::vector<std::string> channelNames;           ///< One per channel, or empty.
  std::map<std::int64_t, LabelName> labelNames;    ///< For labels, by their values.
  /// The file calls these values labels and the user has not, so a step for intensities may still take them as such.
  bool labelsByFile = false;
  /// Lines of equal height that lie on these values, and stay with them through later steps. May be null.
  std::shared_ptr<const detail::Contours> contours;

  Region whole() const { return {.end = {grid.size[0], grid.size[1], grid.size[2], wavelengths, frames}}; }
  /// 3 if there is more than one slice, else 2.
  int dimensions() const { return grid.size[2] > 1 ? 3 : 2; }
  std::size_t cellBytes() const { return static_cast<std::size_t>(channels) * bytesOf(encoding.type); }
  int colourChannels() const { return channels - (hasAlpha ? 1 : 0); }
  /// For elevation data: the values are heights, and no product such as a slope.
  bool holdsHeights() const { return quantity.empty() || quantity == heightQuantity; }

  /// The description of a part, which stays where it is in the world.
  Description cropped(const Region& part) const;
};

std::string toText(Kind kind);
std::string toText(ValueType type);
/// Throw a usage error for an unknown name.
Kind parseKind(const std::string& name);
ValueType parseValueType(const std::string& name);

/// The smallest and the largest value that a type holds.
Interval rangeOf(ValueType type);

}  // namespace diptych

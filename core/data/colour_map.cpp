#include "core/data/colour_map.h"

#include <algorithm>
#include <cmath>

#include "core/data/geometry.h"

namespace diptych {
namespace {

/// A colour in the polar form of Björn Ottosson's Oklab, in which equal steps look about equal.
struct Shade {
  double lightness, chroma, hueDegrees;
};

std::uint32_t toSrgbLevel(double linear) {
  const double clamped = std::clamp(linear, 0.0, 1.0);
  return std::lround(255 * (clamped < 0.0031308 ? 12.92 * clamped : 1.055 * std::pow(clamped, 1 / 2.4) - 0.055));
}

std::uint32_t toPixel(const Shade& shade) {
  const double a = shade.chroma * std::cos(shade.hueDegrees * radiansPerDegree);
  const double b = shade.chroma * std::sin(shade.hueDegrees * radiansPerDegree);
  const Vec3 cones{std::pow(shade.lightness + 0.3963377774 * a + 0.2158037573 * b, 3),
                   std::pow(shade.lightness - 0.1055613458 * a - 0.0638541728 * b, 3),
                   std::pow(shade.lightness - 0.0894841775 * a - 1.2914855480 * b, 3)};
  return toSrgbLevel(dot(cones, {4.0767416621, -3.3077115913, 0.2309699292})) |
         toSrgbLevel(dot(cones, {-1.2684380046, 2.6097574011, -0.3413193965})) << 8 |
         toSrgbLevel(dot(cones, {-0.0041960863, -0.7034186147, 1.7076147010})) << 16 | 0xff000000U;
}

/// Passes through evenly spaced shades.
ColourTable through(const std::vector<Shade>& shades) {
  ColourTable table{};
  for (std::size_t level = 0; level < table.size(); ++level) {
    const double position = level / 255.0 * (shades.size() - 1);
    const std::size_t first = std::min(static_cast<std::size_t>(position), shades.size() - 2);
    const Shade &from = shades[first], &to = shades[first + 1];
    const double t = position - first;
    // A grey has no hue of its own.
    const double hue = std::lerp((from.chroma > 0 ? from : to).hueDegrees, (to.chroma > 0 ? to : from).hueDegrees, t);
    table[level] = toPixel({std::lerp(from.lightness, to.lightness, t), std::lerp(from.chroma, to.chroma, t), hue});
  }
  return table;
}

/// Level for level, so that an 8-bit picture is shown as it is stored.
ColourTable greys() {
  ColourTable table{};
  for (std::uint32_t level = 0; level < table.size(); ++level) table[level] = level * 0x010101U | 0xff000000U;
  return table;
}

}  // namespace

const std::vector<ColourMap>& colourMaps() {
  // clang-format off
  static const std::vector<ColourMap> maps{
      {"gray", "Grey", greys()},
      {"terrain", "Terrain", through({{.38, .055, 195}, {.50, .085, 155}, {.62, .095, 122}, {.73, .090, 88},
                                      {.84, .050, 62}, {.98, .003, 60}})},
      {"viridis", "Violet to yellow", through({{.29, .130, 315}, {.45, .100, 268}, {.60, .095, 195},
                                               {.76, .170, 148}, {.92, .180, 102}})},
      {"magma", "Embers", through({{.08, .020, 280}, {.33, .150, 305}, {.54, .175, 352}, {.76, .150, 400},
                                   {.98, .070, 465}})},
      {"cyclic", "Cyclic", through({{.88, .090, 100}, {.67, .140, 20}, {.46, .120, -65}, {.67, .105, -150},
                                    {.88, .090, -260}})},
      {"diverging", "Blue, white, red", through({{.40, .140, 262}, {.69, .100, 248}, {.97, 0, 0}, {.69, .130, 38},
                                                 {.40, .150, 22}})},
      {"water", "Dry to river", through({{.97, .015, 90}, {.87, .050, 190}, {.66, .125, 235}, {.44, .165, 258},
                                         {.27, .130, 272}})},
      {"oxygenation", "Oxygenation", through({{.52, .180, 258}, {.58, .190, 320}, {.64, .230, 387}})},
  };
  // clang-format on
  return maps;
}

const ColourMap& findColourMap(std::string_view name) {
  const auto found = std::ranges::find(colourMaps(), name, &ColourMap::name);
  return found == colourMaps().end() ? colourMaps().front() : *found;
}

std::uint32_t blend(std::uint32_t from, std::uint32_t to, double share) {
  std::uint32_t mixed = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    const double start = from >> shift & 255, end = to >> shift & 255;
    mixed |= static_cast<std::uint32_t>(start + (end - start) * share) << shift;
  }
  return mixed;
}

const ColourTable& labelColours() {
  static const ColourTable table = [] {
    constexpr double goldenAngleDegrees = 137.508;
    ColourTable colours{};
    for (std::size_t i = 0; i < colours.size(); ++i) {
      colours[i] = toPixel({0.68 + 0.07 * (i % 3), 0.16, 30 + goldenAngleDegrees * i});
    }
    return colours;
  }();
  return table;
}

}  // namespace diptych

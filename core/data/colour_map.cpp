#include "core/data/colour_map.h"

#include <algorithm>
#include <cmath>

#include "core/data/geometry.h"
#include "core/data/inverted_maps.h"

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

/// Lightness, and the two axes of colour.
Vec3 toOklab(const Shade& shade) {
  const double hue = shade.hueDegrees * radiansPerDegree;
  return {shade.lightness, shade.chroma * std::cos(hue), shade.chroma * std::sin(hue)};
}

/// Red, green and blue, which lie between 0 and 1 if a screen can show them.
Vec3 toLinear(const Shade& shade) {
  const double a = toOklab(shade).y, b = toOklab(shade).z;
  const Vec3 cones{std::pow(shade.lightness + 0.3963377774 * a + 0.2158037573 * b, 3),
                   std::pow(shade.lightness - 0.1055613458 * a - 0.0638541728 * b, 3),
                   std::pow(shade.lightness - 0.0894841775 * a - 1.2914855480 * b, 3)};
  return {dot(cones, {4.0767416621, -3.3077115913, 0.2309699292}),
          dot(cones, {-1.2684380046, 2.6097574011, -0.3413193965}),
          dot(cones, {-0.0041960863, -0.7034186147, 1.7076147010})};
}

std::uint32_t toPixel(const Shade& shade) {
  const Vec3 linear = toLinear(shade);
  return toSrgbLevel(linear.x) | toSrgbLevel(linear.y) << 8 | toSrgbLevel(linear.z) << 16 | 0xff000000U;
}

/// Shades that a screen can show, and that are neither dark nor pale enough to be lost on a grey image.
std::vector<Shade> tints() {
  std::vector<Shade> shades;
  for (const double lightness : {0.68, 0.5, 0.56, 0.62, 0.74, 0.8, 0.86, 0.92}) {
    for (const double chroma : {0.2, 0.08, 0.12, 0.16, 0.24}) {
      for (int hue = 30; hue < 390; hue += 10) {
        const Vec3 linear = toLinear({lightness, chroma, 1.0 * hue});
        const auto [least, most] = std::minmax({linear.x, linear.y, linear.z});
        if (least >= 0 && most <= 1) shades.push_back({lightness, chroma, 1.0 * hue});
      }
    }
  }
  return shades;
}

/// Each is as far as can be from those before it, and twice as far from the last few, since labels that touch are often
/// numbered alike.
ColourTable distinctColours() {
  constexpr std::size_t lastFew = 8;
  const std::vector<Shade> shades = tints();
  std::vector<Vec3> places(shades.size()), chosen;
  std::ranges::transform(shades, places.begin(), toOklab);
  std::vector<double> nearest(shades.size(), 1), scores = nearest;
  ColourTable colours{};
  for (std::uint32_t& colour : colours) {
    const auto best = std::ranges::max_element(scores) - scores.begin();
    colour = toPixel(shades[best]);
    chosen.push_back(places[best]);
    for (std::size_t i = 0; i < places.size(); ++i) {
      scores[i] = nearest[i] = std::min(nearest[i], length(places[i] - chosen.back()));
      for (std::size_t j = chosen.size() - std::min(chosen.size(), lastFew); j < chosen.size(); ++j)
        scores[i] = std::min(scores[i], length(places[i] - chosen[j]) / 2);
    }
  }
  return colours;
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
  static const std::vector<ColourMap> all = [] {
    std::vector<ColourMap> maps = colourMaps();
    for (ColourMap map : colourMaps()) {
      map.name = detail::invertedName(map.name);
      std::ranges::reverse(map.table);
      maps.push_back(map);
    }
    return maps;
  }();
  const auto found = std::ranges::find(all, name, &ColourMap::name);
  return found == all.end() ? all.front() : *found;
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
  static const ColourTable table = distinctColours();
  return table;
}

}  // namespace diptych

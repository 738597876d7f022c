#include "app/gallery/lettering.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <sstream>
#include <vector>

#include "core/data/geometry.h"
#include "core/data/text.h"

namespace diptych {
namespace {

constexpr float unitsPerLine = 13;
constexpr float gapUnits = 2;

/// Up from the baseline; small letters are 6 high and tall ones 9. "M x y" puts the pen down, "L x y" draws a line,
/// and "A x y rx ry from to" an arc about a centre, in degrees.
const std::map<char, std::string>& glyphs() {
  static const std::map<char, std::string> all{
      {'a', "M 5 6 L 5 0 M 5 3 A 2.5 3 2.5 3 0 360"},
      {'b', "M 0 9 L 0 0 M 5 3 A 2.5 3 2.5 3 0 360"},
      {'c', "A 2.6 3 2.6 3 45 315"},
      {'d', "M 5 9 L 5 0 M 5 3 A 2.5 3 2.5 3 0 360"},
      {'e', "M 0 3.1 L 5 3.1 A 2.5 3 2.5 3 0 320"},
      {'f', "M 1.2 0 A 3 7.2 1.8 1.8 180 80 M 0 6 L 3.2 6"},
      {'g', "A 2.5 3 2.5 3 0 360 M 5 6 A 2.5 -0.5 2.5 2.2 0 -145"},
      {'h', "M 0 9 L 0 0 A 2.3 3.7 2.3 2.3 180 0 L 4.6 0"},
      {'i', "M 0.2 0 L 0.2 6 M 0.2 8.3 L 0.2 8.6"},
      {'j', "M 1.2 6 A -0.2 -1.2 1.4 1.4 0 -90 M 1.2 8.3 L 1.2 8.6"},
      {'k', "M 0 9 L 0 0 M 4 6 L 0 2.2 M 1.5 3.5 L 4.3 0"},
      {'l', "M 0.2 9 L 0.2 0"},
      {'m', "M 0 6 L 0 0 A 1.9 4 1.9 2 180 0 L 3.8 0 A 5.7 4 1.9 2 180 0 L 7.6 0"},
      {'n', "M 0 6 L 0 0 A 2.3 3.7 2.3 2.3 180 0 L 4.6 0"},
      {'o', "A 2.6 3 2.6 3 0 360"},
      {'p', "M 0 6 L 0 -2.7 M 5 3 A 2.5 3 2.5 3 0 360"},
      {'q', "M 5 6 L 5 -2.7 M 5 3 A 2.5 3 2.5 3 0 360"},
      {'r', "M 0 6 L 0 0 A 2.6 3.4 2.6 2.6 180 80"},
      {'s', "A 2.1 4.5 1.9 1.5 25 255 A 2.1 1.55 2.1 1.55 75 -155"},
      {'t', "M 1.1 8 A 2.7 1.6 1.6 1.6 180 290 M 0 6 L 3.2 6"},
      {'u', "M 0 6 A 2.3 2.3 2.3 2.3 180 360 M 4.6 6 L 4.6 0"},
      {'v', "M 0 6 L 2.4 0 L 4.8 6"},
      {'w', "M 0 6 L 1.8 0 L 3.7 5.8 L 5.6 0 L 7.4 6"},
      {'x', "M 0 6 L 4.6 0 M 0 0 L 4.6 6"},
      {'y', "M 0 6 L 2.4 0 M 4.8 6 L 1.5 -2.4 L 0.4 -2.7"},
      {'z', "M 0.2 6 L 4.4 6 L 0 0 L 4.5 0"},
      {'0', "A 2.5 4.25 2.5 4.25 0 360"},
      {'1', "M 0.2 7 L 2.5 8.5 L 2.5 0"},
      {'2', "A 2.4 6.2 2.3 2.3 160 -35 L 0 0 L 4.9 0"},
      {'3', "A 2.3 6.5 2.1 2 150 -90 A 2.3 2.25 2.5 2.25 90 -150"},
      {'4', "M 3.9 0 L 3.9 8.5 L 0 2.3 L 5.3 2.3"},
      {'5', "M 4.4 8.5 L 0.9 8.5 A 2.3 2.7 2.6 2.7 130 -145"},
      {'6', "M 3.5 8.5 A 2.5 2.6 2.5 2.6 150 510"},
      {'7', "M 0 8.5 L 4.8 8.5 L 1.5 0"},
      {'8', "A 2.5 6.55 2.1 1.95 -90 270 A 2.5 2.3 2.5 2.3 90 450"},
      {'9', "M 1.5 0 A 2.5 5.9 2.5 2.6 -30 330"},
      {' ', "M 2.5 0"},
      {'.', "M 0.3 0 L 0.3 0.4"},
      {',', "M 0.7 0.5 L 0 -1.5"},
      {':', "M 0.3 0 L 0.3 0.4 M 0.3 5 L 0.3 5.4"},
      {'-', "M 0 3.3 L 2.8 3.3"},
      {'+', "M 0 4 L 5 4 M 2.5 1.5 L 2.5 6.5"},
      {'_', "M 0 -1 L 4.5 -1"},
      {'=', "M 0 2.4 L 4.6 2.4 M 0 5 L 4.6 5"},
      {'/', "M 0 -1 L 3.5 9"},
      {'%', "A 1.4 6.8 1.4 1.7 0 360 M 1 0 L 6 8.5 M 7 1.7 A 5.6 1.7 1.4 1.7 0 360"},
      {'?', "A 2 6.5 2 2 160 -60 L 2 2.8 M 2 0 L 2 0.4"},
  };
  return all;
}

struct Outlined {
  std::vector<std::pair<Vec3, Vec3>> strokes;
  double width = 0;
};

Outlined outlineOf(char letter) {
  std::istringstream path(glyphs().at(glyphs().contains(letter) ? letter : '?'));
  Outlined glyph;
  std::optional<Vec3> pen;
  const auto moveTo = [&](Vec3 point, bool drawing) {
    if (drawing && pen) glyph.strokes.emplace_back(*pen, point);
    pen = point;
    glyph.width = std::max(glyph.width, point.x);
  };
  Vec3 point;
  for (char command = 0; path >> command >> point.x >> point.y;) {
    if (command != 'A') {
      moveTo(point, command == 'L');
      continue;
    }
    constexpr int pieces = 20;
    Vec3 radii;
    double from = 0;
    double to = 0;
    path >> radii.x >> radii.y >> from >> to;
    for (int piece = 0; piece <= pieces; ++piece) {
      const double angle = (from + (to - from) * piece / pieces) * radiansPerDegree;
      moveTo(point + Vec3{radii.x * std::cos(angle), radii.y * std::sin(angle), 0}, true);
    }
  }
  return glyph;
}

double distanceTo(const Outlined& glyph, Vec3 point) {
  double nearest = unitsPerLine;
  for (const auto& [from, to] : glyph.strokes) {
    const Vec3 along = to - from;
    const double share = std::clamp(dot(point - from, along) / (dot(along, along) + 1e-12), 0.0, 1.0);
    nearest = std::min(nearest, length(point - from - along * share));
  }
  return nearest;
}

}  // namespace

float textWidth(const std::string& text, float size) {
  double units = 0;
  for (const char letter : lowercase(text)) units += outlineOf(letter).width + gapUnits;
  return units * size / unitsPerLine;
}

void drawText(const std::string& text, float left, float baseline, float size,
              const std::function<void(int, int, float)>& ink) {
  constexpr double halfPenUnits = 0.48;
  const double scale = size / unitsPerLine;
  for (const char letter : lowercase(text)) {
    const Outlined glyph = outlineOf(letter);
    for (int y = baseline - 10 * scale; y <= baseline + 4 * scale; ++y) {
      for (int x = left - 2 * scale; x <= left + (glyph.width + 1) * scale; ++x) {
        const double distance = distanceTo(glyph, Vec3{x + 0.5 - left, baseline - y - 0.5, 0} * (1 / scale));
        const double coverage = std::min(0.5 + (halfPenUnits - distance) * scale, 1.0);
        if (coverage > 0) ink(x, y, coverage);
      }
    }
    left += (glyph.width + gapUnits) * scale;
  }
}

}  // namespace diptych

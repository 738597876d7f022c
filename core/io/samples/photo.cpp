#include <array>

#include "core/io/samples/generators.h"
#include "core/io/samples/noise.h"
#include "kernels/runtime/parallel.h"

// Balloons over a row of painted houses by a lake: every hue, and straight lines that show any warp.
namespace diptych {
namespace {

constexpr int width = 960;
constexpr int height = 640;
constexpr float shoreY = 470;

using Colour = std::array<float, 3>;

constexpr std::array<Colour, 7> paints{
    {{226, 58, 52}, {248, 146, 38}, {252, 214, 60}, {62, 174, 92}, {32, 170, 200}, {54, 96, 204}, {168, 72, 184}}};
constexpr Colour white{250, 246, 236};
constexpr Colour dark{44, 38, 52};

Colour blend(const Colour& from, const Colour& to, float share) {
  return {mix(from[0], to[0], share), mix(from[1], to[1], share), mix(from[2], to[2], share)};
}

Colour sky(float x, float y) {
  const Colour clear = blend({46, 120, 214}, {255, 222, 176}, smoothStep(-80, 400, y));
  const float fromSun = std::hypot(x - 790, y - 190);
  const Colour lit =
      blend(clear, {255, 244, 200}, std::max(smoothStep(40, 36, fromSun), 0.7F * smoothStep(170, 0, fromSun)));
  return blend(lit, white, 0.8F * smoothStep(0.05F, 0.5F, fractalNoise(x / 190, y / 55, 4, 3)));
}

Colour landscape(float x, float y) {
  const float hills = 372 + 44 * fractalNoise(x / 210, 7, 3, 9);
  if (y > hills)
    return blend({122, 184, 82}, {30, 104, 62}, smoothStep(0, 90, y - hills) + 0.4F * fractalNoise(x / 9, y / 6, 1, 4));
  const float peaks = 225 + 330 * std::abs(fractalNoise(x / 230, 2, 5, 14));
  if (y <= peaks) return sky(x, y);
  const float grain = fractalNoise(x / 16, y / 26, 3, 6);
  const Colour rock = blend({88, 96, 156}, {176, 164, 196}, smoothStep(240, 400, y + 70 * grain));
  return blend(rock, white, 0.9F * smoothStep(276, 266, y + 46 * grain));
}

void paintHouses(float x, float y, Colour& colour) {
  constexpr float lot = 80;
  const int house = static_cast<int>(x / lot + 1) - 1;
  const float across = x - (house + 0.5F) * lot;
  const float up = shoreY - 8 - y;
  const float eaves = 50 + 26 * static_cast<int>(2.6F * hashed(house, 0, 8));
  if (up < 0) {
    colour = blend(dark, white, static_cast<int>(x / 16) % 2 ? 0.45F : 0.6F);
  } else if (up >= eaves) {
    if (up < eaves + 0.75F * (39 - std::abs(across))) colour = blend({150, 56, 44}, dark, across > 0 ? 0.35F : 0);
  } else if (std::abs(across) < 35) {
    const float fromWindow =
        std::max(std::abs(std::remainder(across, 22.0F)) + 2, std::abs(std::remainder(up - 12, 26.0F)));
    colour = fromWindow < 7   ? Colour{40, 62, 96}
             : fromWindow < 9 ? white
                              : paints[(house + paints.size()) * 3 % paints.size()];
  }
}

struct Balloon {
  float x, y, radius;
  int firstPaint;
  bool chequered;
};

void paintBalloon(const Balloon& balloon, float x, float y, Colour& colour) {
  const float u = (x - balloon.x) / balloon.radius;
  const float v = (y - balloon.y) / balloon.radius;
  if (std::abs(u) > 1 || v < -1 || v > 1.72F) return;
  if (v > 1.32F) {
    if (v > 1.52F && std::abs(u) < 0.13F) colour = {140, 92, 48};
    if (v <= 1.52F && std::abs(std::abs(u) - mix(0.2F, 0.12F, (v - 1.32F) / 0.2F)) < 0.012F) colour = dark;
    return;
  }
  // A sphere that runs into a cone.
  const float half = v < 0.6F ? std::sqrt(1 - v * v) : 0.8F - 0.8F * (v - 0.6F);
  if (std::abs(u) >= half) return;
  const int gore = static_cast<int>((std::asin(u / half) + 1.571F) * 3.2F);
  const bool blank = balloon.chequered && (gore + static_cast<int>((v + 1) * 3.5F)) % 2;
  const Colour cloth = blank ? white : paints[(balloon.firstPaint + (balloon.chequered ? 0 : gore)) % paints.size()];
  colour = blend(cloth, dark, 0.5F * smoothStep(0.3F, 1.7F, std::hypot(u - 0.4F, v + 0.3F)));
}

Colour scene(float x, float y) {
  constexpr std::array<Balloon, 3> balloons{
      {{250, 140, 104, 0, false}, {530, 150, 56, 0, true}, {660, 66, 32, 5, true}}};
  const float depth = y - shoreY;
  if (depth > 0) {
    x += (1 + depth / 22) * smoothNoise(x / 70, 60 * std::log(depth + 30), 2);
    y = shoreY - 1.25F * depth;
  }
  Colour colour = landscape(x, y);
  paintHouses(x, y, colour);
  for (const Balloon& balloon : balloons) paintBalloon(balloon, x, y, colour);
  return depth > 0 ? blend(colour, {16, 84, 132}, 0.3F + depth / 480) : colour;
}

std::vector<std::uint8_t> generatePixels() {
  std::vector<std::uint8_t> pixels(std::size_t{3} * width * height);
  parallelFor(height, 8, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t y = first; y < last; ++y) {
      for (int x = 0; x < width; ++x) {
        const Colour colour = blend(scene(x + 0.25F, y + 0.25F), scene(x + 0.75F, y + 0.75F), 0.5F);
        for (int c = 0; c < 3; ++c)
          pixels[(y * width + x) * 3 + c] = static_cast<std::uint8_t>(std::clamp(colour[c], 0.0F, 255.0F));
      }
    }
  });
  return pixels;
}

}  // namespace

Inputs photoSample() {
  return {generatedDataset(
      {.grid = {.size = {width, height, 1}}, .channels = 3, .encoding = {.type = ValueType::uint8}}, generatePixels)};
}

}  // namespace diptych

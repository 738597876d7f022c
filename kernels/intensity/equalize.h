#pragma once

#include "kernels/labels/blobs_math.h"
#include "kernels/runtime/strip.h"

// Contrast-limited adaptive histogram equalisation (Zuiderveld, 1994) of each slice, with the tiles, the clipping and
// the rounding of OpenCV. A table is a cell with one plain float for each level.
namespace diptych::kernels::detail {

/// CIE L*a*b* of sRGB under D65, with red, green and blue from 0 to 1.
struct Lab {
  float lightness, a, b;

  DIPTYCH_PORTABLE static float power(float x, float exponent) {
    return power2(exponent * logarithm2(larger(x, 1e-9F)));
  }

  DIPTYCH_PORTABLE static Lab of(float red, float green, float blue) {
    const auto linear = [](float c) { return c <= 0.04045F ? c / 12.92F : power((c + 0.055F) / 1.055F, 2.4F); };
    const auto bent = [](float t) { return t > 0.008856F ? power(t, 1.F / 3) : 7.787F * t + 16.F / 116; };
    const float r = linear(red), g = linear(green), b = linear(blue);
    const float x = bent((0.412453F * r + 0.357580F * g + 0.180423F * b) / 0.950456F);
    const float y = bent(0.212671F * r + 0.715160F * g + 0.072169F * b);
    const float z = bent((0.019334F * r + 0.119193F * g + 0.950227F * b) / 1.088754F);
    return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
  }

  DIPTYCH_PORTABLE Float3 toRgb() const {
    const auto unbent = [](float f) { return f > 0.206893F ? f * f * f : (f - 16.F / 116) / 7.787F; };
    const auto encoded = [](float c) {
      return clamped(c <= 0.0031308F ? 12.92F * c : 1.055F * power(c, 1 / 2.4F) - 0.055F, 0.F, 1.F);
    };
    const float middle = (lightness + 16) / 116;
    const float x = 0.950456F * unbent(middle + a / 500), y = unbent(middle), z = 1.088754F * unbent(middle - b / 200);
    return {encoded(3.240479F * x - 1.53715F * y - 0.498535F * z),
            encoded(-0.969256F * x + 1.875991F * y + 0.041556F * z),
            encoded(0.055648F * x - 0.204043F * y + 1.057311F * z)};
  }
};

struct Equalizing {
  int levels = 256;
  std::array<int, 2> size{}, tiles{}, tileSize{};
  float limit = 0;
  /// Each level is one whole value, or one step of lightness. Otherwise the levels are bins from `low` to `high`.
  bool isWhole = true;
  float low = 0, high = 0;
  bool byLightness = false;  ///< Of the first three channels, whose white is `high`.

  template <class S>
  DIPTYCH_PORTABLE Lanes<Lab, S> coloursOf(const S& strip, const View& input) const {
    const auto red = loadStrip(strip, input, 0), green = loadStrip(strip, input, 1), blue = loadStrip(strip, input, 2);
    Lanes<Lab, S> colours{};
    strip.forEach([&](int i, int) {
      colours[i] = Lab::of(red[i] / high, green[i] / high, blue[i] / high);
      colours[i].lightness = isMissing(red[i] + green[i] + blue[i]) ? notANumber : colours[i].lightness;
    });
    return colours;
  }

  /// From 0 to the number of levels; NaN stays.
  DIPTYCH_PORTABLE float placeOf(float value) const {
    const auto count = static_cast<float>(levels);
    if (!isWhole) return clamped((value - low) / (high - low) * count, 0.F, count);
    return clamped(rintf(byLightness ? value * 2.55F : value), 0.F, count - 1);
  }
  DIPTYCH_PORTABLE int levelAt(float place) const { return smaller(static_cast<int>(place), levels - 1); }
};

/// Over the grid's cells, each of which also counts for its mirror images in the tiles that overhang.
struct CountLevels {
  View input, tables;
  Equalizing settings;

  /// Calls `visit` with the tile of a cell, and that of each of its images.
  template <class Visit>
  DIPTYCH_PORTABLE void forEachTile(int axis, int index, Visit visit) const {
    const int size = settings.size[axis], end = settings.tiles[axis] * settings.tileSize[axis];
    const int period = larger(2 * size - 2, 1);
    const bool liesOnFold = index == 0 || index == size - 1;
    for (int at = index; at < end; at += period) visit(at / settings.tileSize[axis]);
    for (int at = period - index; at < end && !liesOnFold; at += period) visit(at / settings.tileSize[axis]);
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    auto values = loadStrip(strip, input, 0);
    if (settings.byLightness) {
      const auto colours = settings.coloursOf(strip, input);
      strip.forEach([&](int i, int) { values[i] = colours[i].lightness; });
    }
    forEachTile(1, strip.y, [&](int row) {
      strip.forEach([&](int i, int x) {
        if (isMissing(values[i])) return;
        const int level = settings.levelAt(settings.placeOf(values[i]));
        forEachTile(0, strip.x + x, [&](int column) {
          if (tables.box.contains(column, row, strip.z))
            countUp(tables.as<int>()[tables.offset(column, row, strip.z) + level]);
        });
      });
    });
  }
};

/// Turns the counts of each tile into its table, in place. A tile with no data changes nothing.
struct AccumulateLevels {
  View tables;
  Equalizing settings;

  DIPTYCH_PORTABLE void operator()(int tile) const {
    const int levels = settings.levels;
    int* counts = tables.as<int>() + std::int64_t{tile} * levels;
    std::int64_t cells = 0, excess = 0, sum = 0;
    for (int level = 0; level < levels; ++level) cells += counts[level];
    const double highest = settings.limit > 0 ? larger(1., 1. * settings.limit * cells / levels) : cells;
    const auto most = static_cast<int>(smaller<double>(highest, cells));
    for (int level = 0; level < levels; ++level) excess += larger(counts[level] - most, 0);

    const int left = static_cast<int>(excess % levels), every = levels / larger(left, 1);
    const float scale = static_cast<float>(settings.isWhole ? levels - 1 : 1) / static_cast<float>(cells);
    const float unchanged = settings.isWhole ? 0 : 1, perLevel = settings.isWhole ? 1 : 1.F / levels;
    for (int level = 0; level < levels; ++level) {
      sum += smaller(counts[level], most) + excess / levels + (level % every == 0 && level / every < left ? 1 : 0);
      const float share = cells == 0 ? (level + unchanged) * perLevel : static_cast<float>(sum) * scale;
      counts[level] = bitCast<int>(settings.isWhole ? rintf(share) : share);
    }
  }
};

struct ApplyLevels {
  View input, tables, output;
  Equalizing settings;

  DIPTYCH_PORTABLE float lookUp(int column, int row, int z, float place) const {
    const float* table = tables.as<float>() + tables.offset(column, row, z);
    const int level = settings.levelAt(place);
    return settings.isWhole ? table[level] : mix(level > 0 ? table[level - 1] : 0, table[level], place - level);
  }

  DIPTYCH_PORTABLE float equalized(float value, int x, int y, int z) const {
    if (isMissing(value)) return value;
    const auto between = [&](int axis, int index, int& first, int& second) {
      const float position = static_cast<float>(index) * (1.F / settings.tileSize[axis]) - 0.5F;
      first = tables.box.hold(axis, static_cast<int>(floorf(position)));
      second = tables.box.hold(axis, static_cast<int>(floorf(position)) + 1);
      return position - floorf(position);
    };
    int left = 0, right = 0, top = 0, bottom = 0;
    const float across = between(0, x, left, right), down = between(1, y, top, bottom), place = settings.placeOf(value);
    const auto inRow = [&](int row) {
      return lookUp(left, row, z, place) * (1 - across) + lookUp(right, row, z, place) * across;
    };
    const float result = inRow(top) * (1 - down) + inRow(bottom) * down;
    return settings.isWhole ? rintf(result) : mix(settings.low, settings.high, result);
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    if (!settings.byLightness) {
      auto values = loadStrip(strip, input, 0);
      strip.forEach([&](int i, int x) { values[i] = equalized(values[i], strip.x + x, strip.y, strip.z); });
      return storeStrip(strip, output, 0, values);
    }
    auto colours = settings.coloursOf(strip, input);
    strip.forEach([&](int i, int x) {
      colours[i].lightness = equalized(colours[i].lightness, strip.x + x, strip.y, strip.z) / 2.55F;
    });
    Lanes<Float3, S> rgb{};
    strip.forEach([&](int i, int) { rgb[i] = colours[i].toRgb(); });
    DIPTYCH_ROLLED
    for (int channel = 0; channel < output.channels; ++channel) {
      auto values = loadStrip(strip, input, channel);
      strip.forEach([&](int i, int) {
        const float share = channel == 0 ? rgb[i][0] : channel == 1 ? rgb[i][1] : rgb[i][2];
        if (channel < 3 && !isMissing(colours[i].lightness)) values[i] = share * settings.high;
      });
      storeStrip(strip, output, channel, values);
    }
  }
};

/// `input` holds the cells of the tiles of `tables`, which is dense.
void makeEqualizingTables(Stream& stream, const View& input, const View& tables, const Equalizing& settings);

}  // namespace diptych::kernels::detail

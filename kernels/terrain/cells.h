#pragma once

#include "kernels/runtime/view.h"

// Functors for `forEachCell`.
namespace diptych::kernels {

using Rgba = std::array<float, 4>;

struct ColourStop {
  float value;
  Rgba colour;
};

/// Colours heights linearly between ascending stops, and darkens them by a hillshade.
struct ColourRelief {
  View heights, shade, output;
  const ColourStop* stops;
  int stopCount;
  Rgba missing;
  float shadeShare;  ///< With 0, `shade` is not read.

  DIPTYCH_PORTABLE Rgba colourOf(float height) const {
    int above = 0;
    for (int span = stopCount; span > 0;) {
      const int half = span / 2;
      const bool further = stops[above + half].value < height;
      above += further ? half + 1 : 0;
      span = further ? span - half - 1 : half;
    }
    const ColourStop &low = stops[larger(above - 1, 0)], &high = stops[smaller(above, stopCount - 1)];
    const float share = high.value > low.value ? (height - low.value) / (high.value - low.value) : 0;
    return {mix(low.colour[0], high.colour[0], share), mix(low.colour[1], high.colour[1], share),
            mix(low.colour[2], high.colour[2], share), mix(low.colour[3], high.colour[3], share)};
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    constexpr float flatShade = 181;  // Level ground keeps its colour.
    const float height = heights.load(heights.offset(x, y, z));
    const Rgba colour = isMissing(height) ? missing : colourOf(height);
    const bool shaded = shadeShare > 0 && !isMissing(height);
    const float light = shaded ? mix(1, shade.load(shade.offset(x, y, z)) / flatShade, shadeShare) : 1;
    for (int c = 0; c < 4; ++c)
      output.store(output.offset(x, y, z) + c, c < 3 ? smaller(colour[c] * light, 255.F) : colour[c]);
  }
};

/// The Relief Visualization Toolbox's blend for archaeology, by default with its settings for general terrain (Kokalj
/// and Somrak, 2019). Over a hillshade lie slope at 50% by luminosity, openness at 50% by overlay, and sky view at 25%
/// by multiplying.
struct BlendForArchaeology {
  View shade, slope, openness, skyView, output;
  float blackSlope = 50, blackOpenness = 68, blackSkyView = 0.7F;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const auto stretched = [&](const View& view, float black, float white) {
      return clamped((view.load(view.offset(x, y, z)) - black) / (white - black), 0.F, 1.F);
    };
    const float base = mix(stretched(shade, 1, 255), stretched(slope, blackSlope, 0), 0.5F),
                open = stretched(openness, blackOpenness, 93);
    const float overlaid = mix(base, base > 0.5F ? 1 - 2 * (1 - base) * (1 - open) : 2 * base * open, 0.5F);
    output.store(output.offset(x, y, z), mix(overlaid, overlaid * stretched(skyView, blackSkyView, 1), 0.25F));
  }
};

}  // namespace diptych::kernels

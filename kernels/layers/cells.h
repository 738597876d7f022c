#pragma once

#include "kernels/display/levels.h"
#include "kernels/display/logarithms.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels::detail {

// Functors for `forEachCell`. A pixel's bytes are red, green, blue and opacity, from the lowest.

DIPTYCH_PORTABLE std::uint32_t& pixelAt(const View& view, int x, int y, int z) {
  return *reinterpret_cast<std::uint32_t*>(view.data + view.offset(x, y, z));
}

/// Exact for every type, unless it has a scale.
DIPTYCH_PORTABLE double loadWide(const View& view, std::int64_t at) {
  return view.codec.isScaled ? view.load(at) : view.loadUnscaled(at);
}

/// Gives each cell the pixel that `colourise` or `colouriseLabels` would.
struct Colorize {
  View input, output;
  const std::uint32_t* table;  ///< On the device. Without it the first three channels are red, green and blue.
  bool isLabels;
  float low, levelsPerUnit;
  float levelsPerOpacity;  ///< 0 without alpha.
  bool isLogarithmic;      ///< `low` and the unit are those of `shownLogarithm`.

  DIPTYCH_PORTABLE std::uint32_t pixelOf(std::int64_t at) const {
    if (isLabels) {
      const double label = loadWide(input, at);
      return label != 0 && fabs(label) < 1e18 ? table[(static_cast<std::int64_t>(label) - 1) & 255] : 0;
    }
    const float first = input.load(at);
    if (isMissing(first)) return 0;
    const std::uint32_t level = levelOf(isLogarithmic ? shownLogarithm(first) : first, low, levelsPerUnit);
    const std::uint32_t colour = table != nullptr ? table[level]
                                                  : level | levelOf(input.load(at + 1), low, levelsPerUnit) << 8 |
                                                        levelOf(input.load(at + 2), low, levelsPerUnit) << 16;
    const std::uint32_t opacity =
        levelsPerOpacity == 0 ? 255 : levelOf(input.load(at + input.channels - 1), 0, levelsPerOpacity);
    return (colour & 0xffffffU) | opacity << 24;
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    pixelAt(output, x, y, z) = pixelOf(input.offset(x, y, z));
  }
};

enum class BlendMode { normal, multiply, screen, overlay, lighten, darken };

/// Pixels over pixels, by the W3C's Compositing and Blending Level 1.
struct Blend {
  View source, backdrop, output;
  BlendMode mode;
  float opacity;

  DIPTYCH_PORTABLE float blended(float under, float over) const {
    switch (mode) {
      case BlendMode::multiply: return under * over;
      case BlendMode::screen: return under + over - under * over;
      case BlendMode::overlay: return under <= 0.5F ? 2 * under * over : 1 - 2 * (1 - under) * (1 - over);
      case BlendMode::lighten: return larger(under, over);
      case BlendMode::darken: return smaller(under, over);
      default: return over;
    }
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    const std::uint32_t upper = pixelAt(source, x, y, z), lower = pixelAt(backdrop, x, y, z);
    const auto share = [](std::uint32_t pixel, int channel) { return (pixel >> 8 * channel & 255) * (1.F / 255); };
    const float overAlpha = share(upper, 3) * opacity, underAlpha = share(lower, 3);
    const float alpha = overAlpha + underAlpha * (1 - overAlpha);
    const float overShare = alpha > 0 ? overAlpha / alpha : 0;
    auto pixel = static_cast<std::uint32_t>(levelOf(alpha, 0, 255)) << 24;
    for (int c = 0; c < 3; ++c) {
      const float over = share(upper, c), under = share(lower, c);
      pixel |= levelOf(mix(under, mix(over, blended(under, over), underAlpha), overShare), 0, 255) << 8 * c;
    }
    pixelAt(output, x, y, z) = alpha > 0 ? pixel : 0;
  }
};

/// Keeps the cells where a mask is valid and not 0, or else the others.
struct Mask {
  View input, mask, output;
  bool byChannel;  ///< Each channel has its own mask. Otherwise any of the mask's colours will do.
  bool maskHasAlpha, keepsInside;
  double fill;
  bool keepsAlpha;  ///< Of the input, where it is filled.

  DIPTYCH_PORTABLE bool isInside(std::int64_t at, int channel) const {
    const int colours = mask.channels - (maskHasAlpha ? 1 : 0);
    if (maskHasAlpha && !(mask.load(at + colours) > 0)) return false;
    for (int c = byChannel ? channel : 0; c < (byChannel ? channel + 1 : colours); ++c) {
      if (fabs(loadWide(mask, at + c)) > 0) return true;
    }
    return false;
  }

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    for (int c = 0; c < output.channels; ++c) {
      const bool kept = isInside(mask.offset(x, y, z), c) == keepsInside || (keepsAlpha && c == output.channels - 1);
      output.store(output.offset(x, y, z) + c, kept ? loadWide(input, input.offset(x, y, z) + c) : fill);
    }
  }
};

/// Copies all of an input's channels to those of an output from `firstChannel` on.
struct CopyChannels {
  View input, output;
  int firstChannel;

  DIPTYCH_PORTABLE void operator()(int x, int y, int z) const {
    for (int c = 0; c < input.channels; ++c) {
      output.store(output.offset(x, y, z) + firstChannel + c, loadWide(input, input.offset(x, y, z) + c));
    }
  }
};

}  // namespace diptych::kernels::detail

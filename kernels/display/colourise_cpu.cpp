#include "kernels/display/colourise.h"
#include "kernels/display/levels.h"
#include "kernels/runtime/parallel.h"
#include "kernels/runtime/portable.h"

namespace diptych {
namespace {

constexpr std::int64_t cellsPerTask = 1 << 16;

using kernels::detail::levelOf;

inline std::uint32_t unlessNan(float value, std::uint32_t pixel) { return pixel & (__builtin_isnan(value) ? 0U : ~0U); }

// Inlined with a constant `channels`, these loops vectorise.
inline void throughTable(const float* __restrict values, std::int64_t cells, int channels, float low,
                         float levelsPerUnit, const std::uint32_t* __restrict table, std::uint32_t* __restrict pixels) {
  for (std::int64_t i = 0; i < cells; ++i) {
    const float value = values[i * channels];
    pixels[i] = unlessNan(value, table[levelOf(value, low, levelsPerUnit)]);
  }
}

inline void asColours(const float* __restrict values, std::int64_t cells, int channels, float low, float levelsPerUnit,
                      std::uint32_t* __restrict pixels) {
  for (std::int64_t i = 0; i < cells; ++i) {
    const float* cell = values + i * channels;
    const std::uint32_t colour = levelOf(cell[0], low, levelsPerUnit) | levelOf(cell[1], low, levelsPerUnit) << 8 |
                                 levelOf(cell[2], low, levelsPerUnit) << 16;
    pixels[i] = unlessNan(cell[0], colour | 0xff000000U);
  }
}

DIPTYCH_VECTORISED void colouriseRun(const float* values, std::int64_t cells, const ColourParameters& p,
                                     std::uint32_t* pixels) {
  const float levelsPerUnit = p.high != p.low ? 255 / (p.high - p.low) : 0;
  if (p.table != nullptr && p.channels == 1) {
    throughTable(values, cells, 1, p.low, levelsPerUnit, p.table, pixels);
  } else if (p.table != nullptr) {
    throughTable(values + p.channel, cells, p.channels, p.low, levelsPerUnit, p.table, pixels);
  } else if (p.channels == 3) {
    asColours(values, cells, 3, p.low, levelsPerUnit, pixels);
  } else if (p.channels == 4) {
    asColours(values, cells, 4, p.low, levelsPerUnit, pixels);
  } else {
    asColours(values, cells, p.channels, p.low, levelsPerUnit, pixels);
  }
  if (p.opaque == 0) return;
  const float levelsPerOpacity = 255 / p.opaque;
  const std::int64_t channels = p.channels;
  for (std::int64_t i = 0; i < cells; ++i) {
    const std::uint32_t opacity = levelOf(values[(i + 1) * channels - 1], 0, levelsPerOpacity);
    pixels[i] &= opacity << 24 | 0x00ffffffU;
  }
}

}  // namespace

void colourise(const float* values, std::int64_t cells, const ColourParameters& parameters, std::uint32_t* pixels) {
  parallelFor(cells, cellsPerTask, [&](std::int64_t begin, std::int64_t end) {
    colouriseRun(values + begin * parameters.channels, end - begin, parameters, pixels + begin);
  });
}

void colouriseLabels(const float* labels, std::int64_t cells, const std::uint32_t* table, std::uint32_t* pixels) {
  parallelFor(cells, cellsPerTask, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const bool shown = labels[i] != 0 && __builtin_fabsf(labels[i]) < 1e18F;
      pixels[i] = shown ? table[(static_cast<std::int64_t>(labels[i]) - 1) & 255] : 0;
    }
  });
}

}  // namespace diptych

#pragma once

#include "core/data/region.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych {

/// The values of a region, on the host or on a GPU. Copies share the memory.
struct Tile {
  Buffer memory;  ///< A dense array of `layout`.
  Region layout;
  Region region;  ///< The part of it that is meant.
  int channels = 1;
  Encoding encoding;

  std::size_t cellBytes() const { return static_cast<std::size_t>(channels) * bytesOf(encoding.type); }
  std::size_t bytes() const { return layout.cells() * cellBytes(); }
  Tile within(const Region& part) const { return {memory, layout, part, channels, encoding}; }
  /// One wavelength of one frame, as kernels take it.
  kernels::View view(std::int64_t wavelength, std::int64_t frame) const;
  kernels::View firstView() const { return view(region.begin[wavelengthAxis], region.begin[frameAxis]); }
};

kernels::Box boxOf(const Region& region);

/// Calls `visit(wavelength, frame)` for each of a region's, in memory order.
template <class Visit>
void forEachImage(const Region& region, const Visit& visit) {
  for (std::int64_t frame = region.begin[frameAxis]; frame < region.end[frameAxis]; ++frame) {
    for (std::int64_t wavelength = region.begin[wavelengthAxis]; wavelength < region.end[wavelengthAxis];
         ++wavelength) {
      visit(wavelength, frame);
    }
  }
}

/// Copies the cells that two tiles have in common, wherever each lies.
void copyCommon(Stream& stream, const Tile& from, const Tile& to);

}  // namespace diptych

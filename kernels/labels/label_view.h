#pragma once

#include <bit>

#include "kernels/runtime/strip.h"

namespace diptych::kernels::detail {

/// The bits that a label is stored as, for work that only asks whether two are equal.
using Label = std::uint32_t;

/// One channel of labels in an integer type.
struct LabelView : View {
  Label nodata = 0;  ///< 0, the background, if there is none.

  explicit LabelView(const View& view) : View(view) {
    if (kernels::isMissing(codec.wideNodata)) return;
    nodata =
        static_cast<Label>(static_cast<std::int64_t>(codec.wideNodata)) & ~Label{0} >> (32 - 8 * bytesOf(codec.type));
  }

  DIPTYCH_PORTABLE bool isObject(Label label) const { return label != 0 && label != nodata; }
  DIPTYCH_PORTABLE bool isNodata(Label label) const { return label != 0 && label == nodata; }

  /// Calls `use` with a pointer to a cell.
  template <class Use>
  DIPTYCH_PORTABLE auto withCell(int x, int y, int z, Use use) const {
    const std::int64_t at = offset(x, y, z);
    if (codec.type <= ValueType::int8) return use(as<std::uint8_t>() + at);
    if (codec.type <= ValueType::int16) return use(as<std::uint16_t>() + at);
    return use(as<std::uint32_t>() + at);
  }

  DIPTYCH_PORTABLE Label at(int x, int y, int z) const {
    return withCell(x, y, z, [](const auto* cell) -> Label { return *cell; });
  }

  template <class S>
  DIPTYCH_PORTABLE Lanes<Label, S> read(const S& strip) const {
    Lanes<Label, S> labels{};
    withCell(strip.x, strip.y, strip.z,
             [&](const auto* cells) { strip.forEach([&](int i, int x) { labels[i] = cells[x]; }); });
    return labels;
  }

  template <class S>
  DIPTYCH_PORTABLE void write(const S& strip, const Lanes<Label, S>& labels) const {
    withCell(strip.x, strip.y, strip.z,
             [&](auto* cells) { strip.forEach([&](int i, int x) { cells[x] = labels[i]; }); });
  }
};

DIPTYCH_PORTABLE int countBits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// These two take bits that are not all 0.
DIPTYCH_PORTABLE int lowestBit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return std::countr_zero(bits);
#endif
}

DIPTYCH_PORTABLE int highestBit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(bits);
#else
  return 31 - std::countl_zero(bits);
#endif
}

DIPTYCH_PORTABLE std::uint32_t bitsUpTo(int bit) { return ~0U >> (31 - bit); }

/// The rows of a box, cut into words with a bit for each cell.
struct WordGrid {
  static constexpr int cellsPerWord = 32;
  Box box;
  int perRow = 0;

  explicit WordGrid(const Box& cells) : box(cells), perRow((cells.size(0) + cellsPerWord - 1) / cellsPerWord) {}

  int count() const { return static_cast<int>(perRow * box.rows()); }
  DIPTYCH_PORTABLE int firstOfRow(int y, int z) const {
    return ((z - box.begin[2]) * box.size(1) + y - box.begin[1]) * perRow;
  }
  DIPTYCH_PORTABLE Int3 firstCellOf(int word) const {
    const int row = word / perRow, slice = row / box.size(1);
    return {box.begin[0] + (word - row * perRow) * cellsPerWord, box.begin[1] + row - slice * box.size(1),
            box.begin[2] + slice};
  }

  /// Calls `visit(bit, label)` for the cells of a word.
  template <class Visit>
  DIPTYCH_PORTABLE void forEachLabel(const LabelView& labels, const Int3& first, Visit visit) const {
    const int cells = smaller(cellsPerWord, box.end[0] - first[0]);
    labels.withCell(first[0], first[1], first[2], [&](const auto* row) {
#ifdef __CUDA_ARCH__
      // Each thread of a warp reads a sector of its own, and so should take it in few loads.
      constexpr int perLoad = sizeof(uint2) / sizeof(*row);
      if (cells == cellsPerWord && reinterpret_cast<std::uintptr_t>(row) % sizeof(uint2) == 0) {
        DIPTYCH_UNROLL
        for (int bit = 0; bit < cellsPerWord; bit += perLoad) {
          using Some = std::array<std::remove_cvref_t<decltype(*row)>, perLoad>;
          const auto some = bitCast<Some>(*reinterpret_cast<const uint2*>(row + bit));
          DIPTYCH_UNROLL
          for (int k = 0; k < perLoad; ++k) visit(bit + k, Label{some[k]});
        }
        return;
      }
#endif
      for (int bit = 0; bit < cells; ++bit) visit(bit, Label{row[bit]});
    });
  }
};

}  // namespace diptych::kernels::detail

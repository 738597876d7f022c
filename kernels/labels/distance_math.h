#pragma once

#include "kernels/labels/distance.h"
#include "kernels/labels/label_view.h"

// A site is a cell that distances are measured to.
namespace diptych::kernels::detail {

struct Sites {
  /// Further than an axis is long.
  static constexpr int far = 1 << 30;
  struct Word {
    std::uint32_t sites;
    int before, after;  ///< The nearest in the row's other words.
  };
  WordGrid grid;
  Word* words;
};

struct MarkSites : Sites {
  LabelView labels;
  bool toObjects;

  DIPTYCH_PORTABLE void operator()(int word) const {
    std::uint32_t sites = 0;
    grid.forEachLabel(labels, grid.firstCellOf(word), [&](int bit, Label label) {
      sites |= static_cast<std::uint32_t>(toObjects ? labels.isObject(label) : label == 0) << bit;
    });
    words[word].sites = sites;
  }
};

struct LinkSites : Sites {
  DIPTYCH_PORTABLE void operator()(int row) const {
    Word* own = words + std::int64_t{row} * grid.perRow;
    for (int word = 0, last = -far; word < grid.perRow; ++word) {
      own[word].before = last;
      if (own[word].sites != 0) last = word * WordGrid::cellsPerWord + highestBit(own[word].sites);
    }
    for (int word = grid.perRow - 1, next = far; word >= 0; --word) {
      own[word].after = next;
      if (own[word].sites != 0) next = word * WordGrid::cellsPerWord + lowestBit(own[word].sites);
    }
  }
};

struct DistancesInRows : Sites {
  View output;
  float weight;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Word* row = words + grid.firstOfRow(strip.y, strip.z);
    Lanes<float, S> squares{};
    strip.forEach([&](int i, int x) {
      const int along = strip.x + x - grid.box.begin[0], bit = along & 31;
      const Word word = row[along >> 5];
      const std::uint32_t behind = word.sites & bitsUpTo(bit), ahead = word.sites >> bit;
      const int cells = smaller(behind != 0 ? bit - highestBit(behind) : along - word.before,
                                ahead != 0 ? lowestBit(ahead) : word.after - along);
      squares[i] = cells >= far / 2 ? infinity : weight * (static_cast<float>(cells) * static_cast<float>(cells));
    });
    float* cells = output.as<float>() + output.offset(strip.x, strip.y, strip.z);
    strip.forEach([&](int i, int x) { cells[x] = squares[i]; });
  }
};

/// Each cell of a line raises a parabola, and takes the lowest of all (Maurer, Qi and Raghavan, 2003). Those that are
/// lowest somewhere are marked by a bit each, which spares a stack as large as the data.
struct Envelope {
  const float* input;
  float* output;
  std::uint32_t* marks;
  std::int64_t inputPitch, outputPitch, markPitch;
  int count;
  float weight;
  float unit;  ///< Of the roots; 0 to leave the squares.

  struct Parabola {
    int cell = -1;
    float height = 0;
  };

  DIPTYCH_PORTABLE Parabola parabolaAt(int cell) const { return {cell, input[cell * inputPitch]}; }

  DIPTYCH_PORTABLE bool isHidden(const Parabola& left, const Parabola& middle, const Parabola& right) const {
    const auto a = static_cast<float>(middle.cell - left.cell), b = static_cast<float>(right.cell - middle.cell);
    return a * (middle.height - right.height) + b * (middle.height - left.height) >= a * b * (a + b) * weight;
  }

  DIPTYCH_PORTABLE void markLowest() const {
    Parabola top, under;
    float ahead = input[0], furtherAhead = input[smaller(1, count - 1) * inputPitch];
    for (int word = 0; word * 32 < count; ++word) {
      std::uint32_t bits = 0;
      const int end = smaller(word * 32 + 32, count);
      DIPTYCH_ROLLED
      for (int cell = word * 32; cell < end; ++cell) {
        const Parabola next{cell, ahead};
        ahead = furtherAhead;
        furtherAhead = input[smaller(cell + 2, count - 1) * inputPitch];
        if (!(next.height < infinity)) continue;
        while (under.cell >= 0 && isHidden(under, top, next)) {
          if (top.cell >> 5 == word) {
            bits ^= 1U << (top.cell & 31);
          } else {
            marks[(top.cell >> 5) * markPitch] ^= 1U << (top.cell & 31);
          }
          top = under;
          int earlier = top.cell >> 5;
          std::uint32_t below = (earlier == word ? bits : marks[earlier * markPitch]) & bitsUpTo(top.cell & 31) >> 1;
          while (below == 0 && earlier > 0) below = marks[--earlier * markPitch];
          under = below == 0 ? Parabola{} : parabolaAt(earlier * 32 + highestBit(below));
        }
        under = top;
        top = next;
        bits |= 1U << (cell & 31);
      }
      marks[word * markPitch] = bits;
    }
  }

  DIPTYCH_PORTABLE void takeLowest() const {
    int word = 0;
    std::uint32_t bits = marks[0];
    const auto nextMarked = [&] {
      while (bits == 0 && (word + 1) * 32 < count) bits = marks[++word * markPitch];
      if (bits == 0) return Parabola{-1, infinity};
      const int cell = word * 32 + lowestBit(bits);
      bits &= bits - 1;
      return parabolaAt(cell);
    };
    // The one after the next is read early, so that a GPU need not wait for it.
    Parabola current = nextMarked(), next = nextMarked(), afterNext = nextMarked();
    DIPTYCH_ROLLED
    for (int cell = 0; cell < count; ++cell) {
      const auto heightOf = [&](const Parabola& parabola) {
        const auto offset = static_cast<float>(cell - parabola.cell);
        return fmaf(weight, offset * offset, parabola.height);
      };
      while (next.cell >= 0 && heightOf(next) <= heightOf(current)) {
        current = next;
        next = afterNext;
        afterNext = nextMarked();
      }
      output[cell * outputPitch] = unit > 0 ? sqrtf(heightOf(current)) * unit : heightOf(current);
    }
  }
};

/// The lines of a box along y or z, numbered along x first.
struct EnvelopeOfLines {
  View input, output;
  int axis;
  float weight, unit;
  std::uint32_t* marks;

  DIPTYCH_PORTABLE std::int64_t lineCount() const {
    return std::int64_t{output.box.size(0)} * output.box.size(3 - axis);
  }

  DIPTYCH_PORTABLE Envelope envelopeOf(int line) const {
    const int across = line / output.box.size(0), x = line - across * output.box.size(0);
    const auto start = [&](const View& view) {
      return view.as<float>() + x + across * (axis == 1 ? view.slicePitch : view.rowPitch);
    };
    const auto pitch = [&](const View& view) { return axis == 1 ? view.rowPitch : view.slicePitch; };
    return {start(input), start(output),         marks,  pitch(input), pitch(output),
            lineCount(),  output.box.size(axis), weight, unit};
  }

  DIPTYCH_PORTABLE void operator()(int line) const {
    Envelope envelope = envelopeOf(line);
    envelope.marks += line;
    envelope.markLowest();
    envelope.takeLowest();
  }
};

}  // namespace diptych::kernels::detail

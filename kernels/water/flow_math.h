#pragma once

#include "kernels/runtime/run.h"
#include "kernels/water/flow_rules.h"
#include "kernels/water/shared_cells.h"

// A thread walks down from each source. Where ways meet, the last to arrive carries on what all have brought.
namespace diptych::kernels::detail {

/// One word says all about a cell, so a step down waits for memory once. From its top: whether the cell is a source,
/// its way, how many donors it waits for, and the state of its rule. It is 0 where nothing flows.
template <class Rule>
struct FlowWords {
  using Word = Rule::Word;
  static constexpr int waitingShift = 8 * sizeof(Word) - 8, wayShift = waitingShift + 4;
  static constexpr Word oneWaiting = Word{1} << waitingShift, sourceBit = Word{1} << (wayShift + 3);
  static constexpr Word stateBits = oneWaiting - 1;

  Padded cells;
  Compass compass;
  Word* words;

  DIPTYCH_PORTABLE static Word wordOf(int code, int donors, Flow state) {
    return static_cast<Word>((donors == 0 ? sourceBit : 0) | static_cast<Word>(wayOf(code)) << wayShift |
                             static_cast<Word>(donors) << waitingShift | state);
  }
};

template <class Rule>
struct CountDonors : FlowWords<Rule> {
  const std::uint8_t* codes;
  const Flow* rowStates;
  bool variesByRow;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = this->cells.at(strip.x, strip.y);
    const Flow state = rowStates[variesByRow ? strip.y - this->cells.box.begin[1] : 0];
    const std::uint8_t* own = codes + first;
    Lanes<std::uint8_t, S> donors{}, ownCodes{};
    strip.forEach([&](int i, int x) {
      ownCodes[i] = own[x];
      repeat<wayCount>([&](int way) {
        donors[i] += own[x + this->cells.stepOf(this->compass, way)] == codeOf(oppositeOf(way)) ? 1 : 0;
      });
    });
    auto* row = this->words + first;
    strip.forEach([&](int i, int x) { row[x] = flows(ownCodes[i]) ? this->wordOf(ownCodes[i], donors[i], state) : 0; });
  }
};

/// Cells of the rim that drain into the box are sources.
template <class Rule>
struct StartRim : FlowWords<Rule> {
  const std::uint8_t* codes;
  const Flow* arriving;  ///< May be null.

  DIPTYCH_PORTABLE void operator()(int place) const {
    const Padded& grid = this->cells;
    const int cell = grid.rimCell(place), code = codes[cell], way = wayOf(code);
    const bool enters = flows(code) && grid.box.contains(grid.xOf(cell) + this->compass.cellsAlong(0, way),
                                                         grid.yOf(cell) + this->compass.cellsAlong(1, way), 0);
    const Flow state = arriving != nullptr ? Rule::gathered(0, arriving[place]) : 0;
    this->words[cell] = enters ? this->wordOf(code, 0, state) : 0;
  }
};

template <class Rule>
struct WalkDown : FlowWords<Rule> {
  using Words = FlowWords<Rule>;
  using Word = Words::Word;

  DIPTYCH_PORTABLE void operator()(int cell) const {
    Word word = readShared(this->words[cell]);
    if ((word & Words::sourceBit) == 0) return;
    for (bool isLast = true; isLast;) {
      const Flow passed = Rule::passed(word & Words::stateBits);
      cell += this->cells.stepOf(this->compass, word >> Words::wayShift & 7);
      Word before = readShared(this->words[cell]);
      do {
        const int waiting = before >> Words::waitingShift & 15;
        if (waiting == 0) return;
        isLast = waiting == 1;
        const Word state = before & Words::stateBits;
        word = static_cast<Word>(before - state - Words::oneWaiting + Rule::gathered(state, passed));
      } while (!isLast && !replaceShared(this->words[cell], before, word));
      if (isLast) writeShared(this->words[cell], word);
    }
  }
};

struct WriteSums : FlowWords<SumRule> {
  View output;
  double unit;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const Word* row = words + cells.at(strip.x, strip.y);
    storeEach(strip, output, [&](int x) {
      return row[x] == 0 ? double{notANumber} : static_cast<double>(static_cast<long long>(row[x] & stateBits)) * unit;
    });
  }
};

struct WriteOrders : FlowWords<StrahlerRule> {
  const std::uint8_t* codes;
  View output;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    Lanes<std::uint8_t, S> orders{};
    strip.forEach([&](int i, int x) {
      const int code = codes[first + x], state = words[first + x] & stateBits;
      orders[i] = static_cast<std::uint8_t>(flows(code) ? StrahlerRule::passed(state) : code);
    });
    std::uint8_t* stored = output.as<std::uint8_t>() + output.offset(strip.x, strip.y, 0);
    strip.forEach([&](int i, int x) { stored[x] = orders[i]; });
  }
};

/// A way ends at a mark, at nodata and on the rim; the end is that cell's own number.
struct LinkToMarks {
  Padded cells;
  Directions directions;
  View marks;
  int* links;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    const Lanes<float, S> marked = loadStrip(strip, marks, 0);
    const auto* codes = directions.codes.as<std::uint8_t>() + directions.codes.offset(strip.x, strip.y, 0);
    Lanes<int, S> next{};
    strip.forEach([&](int i, int x) {
      const int down = first + x + cells.stepOf(directions.compass, wayOf(codes[x]));
      const bool isGround = codes[x] != missingFlow, isPlain = isMissing(marked[i]);
      next[i] = isGround && isPlain ? down : linkToEnd(first + x);
    });
    strip.forEach([&](int i, int x) { links[first + x] = next[i]; });
  }
};

struct EndAtRim {
  Padded cells;
  int* links;

  DIPTYCH_PORTABLE void operator()(int place) const { links[cells.rimCell(place)] = linkToEnd(cells.rimCell(place)); }
};

/// Makes a link reach `reach` times as far. A GPU's threads would otherwise each wait their way down a whole river.
struct LengthenLinks {
  static constexpr int reach = 4;
  int* links;

  DIPTYCH_PORTABLE void operator()(int cell) const {
    int next = readShared(links[cell]);
    if (next < 0) return;
    for (int hop = 1; hop < reach && next >= 0; ++hop) next = readShared(links[next]);
    writeShared(links[cell], next);
  }
};

struct TakeMarks {
  Padded cells;
  int* links;
  View marks;
  const double* rimMarks;  ///< May be null.
  View output;

  DIPTYCH_PORTABLE double markOf(int cell) const {
    const int x = cells.xOf(cell), y = cells.yOf(cell);
    if (cells.box.contains(x, y, 0)) return marks.loadUnscaled(marks.offset(x, y, 0));
    return rimMarks != nullptr ? rimMarks[cells.rimPlace(cell)] : notANumber;
  }

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    const int first = cells.at(strip.x, strip.y);
    int lastEnd = -1;
    double mark = 0;
    storeEach(strip, output, [&](int x) {
      const int end = endOf(links, first + x);
      if (end != lastEnd) mark = markOf(lastEnd = end);
      return mark;
    });
  }
};

}  // namespace diptych::kernels::detail

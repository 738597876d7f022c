#pragma once

#include "kernels/labels/blobs_math.h"
#include "kernels/labels/components.h"

// Union-find over runs instead of cells. A run's parent is never a later one, so a blob's root is its first run.
namespace diptych::kernels::detail {

DIPTYCH_PORTABLE void raiseTo(Label& shared, Label value) {
#ifdef __CUDA_ARCH__
  if (value > *static_cast<volatile Label*>(&shared)) atomicMax(&shared, value);
#else
  Label old = std::atomic_ref(shared).load(std::memory_order_relaxed);
  while (value > old && !std::atomic_ref(shared).compare_exchange_weak(old, value, std::memory_order_relaxed)) {
  }
#endif
}

DIPTYCH_PORTABLE void addTo(unsigned long long& shared, unsigned long long value) {
#ifdef __CUDA_ARCH__
  atomicAdd(&shared, value);
#else
  std::atomic_ref(shared).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// One level of a prefix sum: first each group's total, and then, given the sums before the groups, those within each.
struct SumGroups {
  static constexpr int groupSize = 16;
  int *values, *groups;
  int count;
  bool spreads;

  DIPTYCH_PORTABLE void operator()(int group) const {
    int* first = values + std::int64_t{group} * groupSize;
    const int size = smaller(groupSize, count - group * groupSize);
    int sum = spreads && count > groupSize ? groups[group] : 0;
    for (int i = 0; i < size; ++i) {
      const int value = first[i];
      if (spreads) first[i] = sum;
      sum += value;
    }
    if (!spreads) groups[group] = sum;
  }
};

struct MarkRuns : Runs {
  DIPTYCH_PORTABLE void operator()(int word) const {
    const Int3 first = grid.firstCellOf(word);
    const bool beginsRow = first[0] == grid.box.begin[0];
    Label previous = beginsRow ? 0 : labels.at(first[0] - 1, first[1], first[2]);
    std::uint32_t members = 0, changes = beginsRow ? 1 : 0;
    grid.forEachLabel(labels, first, [&](int bit, Label label) {
      members |= static_cast<std::uint32_t>(rule.ofBackground ? label == 0 : labels.isObject(label)) << bit;
      changes |= static_cast<std::uint32_t>(label != previous) << bit;
      previous = label;
    });
    words[word] = {members, members & changes};
    before[word] = countBits(members & changes);
  }
};

struct JoinRuns : Runs {
  /// Where two runs touch along several cells, the first of them is enough.
  DIPTYCH_PORTABLE void joinRow(int word, const Int3& first, int dy, int dz) const {
    if (!grid.box.contains(first[0], first[1] + dy, first[2] + dz)) return;
    const int otherWord = word + (dz * grid.box.size(1) + dy) * grid.perRow;
    const Word own = words[word], other = words[otherWord];
    // A cell that is taken one back lies in the last run that starts before its bit.
    const auto joinAt = [&](std::uint32_t bits, int ownBack, int otherBack) {
      for (; bits != 0; bits &= bits - 1) {
        const int bit = lowestBit(bits), x = first[0] + bit;
        if (labels.at(x - ownBack, first[1], first[2]) != labels.at(x - otherBack, first[1] + dy, first[2] + dz))
          continue;
        Forest{blobs}.join(before[word] + countBits(own.starts & bitsUpTo(bit) >> ownBack) - 1,
                           before[otherWord] + countBits(other.starts & bitsUpTo(bit) >> otherBack) - 1);
      }
    };
    joinAt(own.members & other.members & (own.starts | other.starts), 0, 0);
    if (!rule.byCorners) return;
    const auto membersOneBack = [&](int at) {
      return words[at].members << 1 | (first[0] > grid.box.begin[0] ? words[at - 1].members >> 31 : 0);
    };
    joinAt(own.starts & membersOneBack(otherWord), 0, 1);
    joinAt(other.starts & membersOneBack(word), 1, 0);
  }

  DIPTYCH_PORTABLE void operator()(int word) const {
    const Int3 first = grid.firstCellOf(word);
    DIPTYCH_ROLLED
    for (int row = 0; row < (rule.byCorners ? 4 : 2); ++row)
      joinRow(word, first, row == 1 ? 0 : row == 3 ? 1 : -1, row == 0 ? 0 : -1);
  }
};

struct NumberRuns {
  enum class Stage { start, findRoots, takeNumbers };
  Stage stage;
  int *parents, *numbers;

  DIPTYCH_PORTABLE void operator()(int run) const {
    if (stage != Stage::findRoots) {
      parents[run] = stage == Stage::start ? run : numbers[parents[run]];
      return;
    }
    const int root = Forest{parents}.rootOf(run);
    lowerTo(parents[run], root);
    numbers[run] = root == run ? 1 : 0;
  }
};

/// A row adds once for each stretch of one blob, or a large one's counter would be queued for.
struct MeasureRows : Runs {
  BlobFacts* facts;

  DIPTYCH_PORTABLE void operator()(int row) const {
    int blob = -1, cells = 0;
    for (int word = row * grid.perRow; word < (row + 1) * grid.perRow; ++word) {
      const Word own = words[word];
      std::uint32_t left = own.members;
      for (std::uint32_t starts = own.starts; starts != 0; starts &= starts - 1) {
        const int bit = lowestBit(starts), next = blobs[runAt(word, bit)];
        if (next == blob) continue;
        if (blob >= 0) addTo(facts[blob].cells, cells + countBits(left & bitsUpTo(bit) >> 1));
        left &= ~(bitsUpTo(bit) >> 1);
        blob = next;
        cells = 0;
        if (rule.ofBackground) continue;
        const Int3 first = grid.firstCellOf(word);
        const Label label = labels.at(first[0] + bit, first[1], first[2]);
        raiseTo(facts[blob].highest, label);
        raiseTo(facts[blob].lowestInverted, ~label);
      }
      cells += countBits(left);
    }
    if (blob >= 0) addTo(facts[blob].cells, cells);
  }
};

struct MeasureSurroundings : Runs {
  BlobFacts* facts;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    Lanes<Label, S> highest{}, lowestInverted{};
    const auto note = [&](int i, Label label, bool isOpen) {
      isOpen = isOpen || labels.isNodata(label);
      highest[i] = larger(highest[i], isOpen ? ~0U : label);
      lowestInverted[i] = larger(lowestInverted[i], isOpen ? ~0U : label == 0 ? 0 : ~label);
    };
    DIPTYCH_ROLLED
    for (int side = 0; side < 4; ++side) {
      const int axis = 1 + side / 2, step = side % 2 * 2 - 1;
      if (labels.box.size(axis) == 1) continue;
      const S beside{strip.x, strip.y + (axis == 1 ? step : 0), strip.z + (axis == 2 ? step : 0), strip.count};
      const bool isOpen = !labels.box.contains(beside.x, beside.y, beside.z);
      const auto around = labels.read(isOpen ? strip : beside);
      strip.forEach([&](int i, int) { note(i, around[i], isOpen); });
    }
    const auto own = labels.read(strip);
    strip.forEach([&](int i, int offset) {
      if (own[i] != 0) return;
      const int x = strip.x + offset, along = x - grid.box.begin[0];
      for (int beside = x - 1; beside <= x + 1 && labels.box.size(0) > 1; beside += 2)
        note(i, labels.at(labels.box.hold(0, beside), strip.y, strip.z), labels.box.hold(0, beside) != beside);
      if (highest[i] == 0) return;
      BlobFacts& blob = facts[blobs[runAt(grid.firstOfRow(strip.y, strip.z) + (along >> 5), along & 31)]];
      raiseTo(blob.highest, highest[i]);
      raiseTo(blob.lowestInverted, lowestInverted[i]);
    });
  }
};

struct PaintBlobs : Runs {
  LabelView output;
  const Label* table;
  bool keepsOthers;

  template <class S>
  DIPTYCH_PORTABLE void operator()(const S& strip) const {
    Lanes<Label, S> painted{};
    if (keepsOthers && (rule.ofBackground || labels.nodata != 0)) {
      painted = labels.read(strip);
      if (!rule.ofBackground) strip.forEach([&](int i, int) { painted[i] = painted[i] == 0 ? 0 : output.nodata; });
    }
    const int firstWord = grid.firstOfRow(strip.y, strip.z);
    strip.forEach([&](int i, int x) {
      const int along = strip.x + x - grid.box.begin[0], word = firstWord + (along >> 5), bit = along & 31;
      if ((words[word].members >> bit & 1) == 0) return;
      const int blob = blobs[runAt(word, bit)];
      painted[i] = table == nullptr ? blob + 1 : table[blob];
    });
    output.write(strip, painted);
  }
};

}  // namespace diptych::kernels::detail

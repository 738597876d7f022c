#pragma once

#include <vector>

#include "kernels/labels/label_view.h"

namespace diptych::kernels::detail {

struct BlobRule {
  bool byCorners = false;     ///< Cells that share only an edge or a corner are connected too.
  bool ofBackground = false;  ///< The blobs are those of 0, instead of those of each other label.
};

struct BlobFacts {
  unsigned long long cells = 0;
  /// Of its own label; or, for the background, of those around it. The grid's edge and nodata count as every label.
  Label highest = 0, lowestInverted = 0;

  bool hasOneLabel() const { return highest == ~lowestInverted; }
  void add(const BlobFacts& other) {
    cells += other.cells;
    highest = larger(highest, other.highest);
    lowestInverted = larger(lowestInverted, other.lowestInverted);
  }
};

/// Rows as runs of equal labels, which are numbered in memory order.
struct Runs {
  struct alignas(8) Word {
    std::uint32_t members, starts;
  };
  LabelView labels;
  WordGrid grid;
  BlobRule rule;
  Word* words = nullptr;
  int* before = nullptr;  ///< For each word, how many runs start in earlier ones.
  int* blobs = nullptr;   ///< Of each run; while they are being joined, its parent.

  DIPTYCH_PORTABLE int runAt(int word, int bit) const {
    return before[word] + countBits(words[word].starts & bitsUpTo(bit)) - 1;
  }
};

/// The blobs of a box of fewer than 2^31 cells, numbered from 0 in the order of their first cells. Each call waits for
/// the stream.
class BlobMap {
 public:
  /// At worst, when every cell differs from its neighbours.
  static constexpr double bytesPerCell = 9;

  BlobMap(Stream& stream, const View& labels, const Box& box, BlobRule rule);

  int count() const { return count_; }
  /// For blobs of the background, the labels must reach one cell beyond the box, as far as the grid goes.
  std::vector<BlobFacts> facts() const;
  /// Gives each blob its entry of a table, or with none its number from 1. With `keepsOthers`, nodata stays nodata and
  /// so do the labels around blobs of the background; all else becomes 0.
  void paint(const View& output, const std::vector<Label>& table, bool keepsOthers) const;

 private:
  Stream& stream_;
  Runs runs_;
  Buffer words_, before_, blobs_;
  int count_ = 0;
};

}  // namespace diptych::kernels::detail

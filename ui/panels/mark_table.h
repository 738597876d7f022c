#pragma once

#include <QTableWidget>

#include "core/workspace/mark_sizes.h"

namespace diptych {

struct Workbench;

/// True for what adds up over the ground: a change, or a length that is no height, such as a depth.
bool addsUp(const Description& data);

/// Every mark with its size, and a region with its statistics on each side, for the frame and channels on show.
/// It selects, renames and deletes marks.
class MarkTable : public QTableWidget {
 public:
  explicit MarkTable(Workbench& workbench);

  /// Statistics that the sides lack stay empty.
  void list(const std::vector<detail::MeasuredSide>& sides);
  /// For some of its rows, under the header.
  int heightFor(int mostRows) const;
  std::size_t selectedMark() const;
  void removeSelected();

 private:
  void addRow(std::size_t mark, const std::map<int, QString>& cells);
  void select(int row);
  void rename(const QTableWidgetItem* item);

  Workbench& workbench_;
  std::vector<std::size_t> marks_;  ///< Of each row.
};

}  // namespace diptych

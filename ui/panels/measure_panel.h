#pragma once

#include <QWidget>
#include <optional>

#include "core/workspace/mark_sizes.h"

class QLabel;
class QPushButton;

namespace diptych {

class MarkTable;
class Plot;
struct Workbench;

/// The table of marks, beside the selected line's profile or the regions' means over time. Hidden while there are none.
class MeasurePanel : public QWidget {
 public:
  explicit MeasurePanel(Workbench& workbench);

 private:
  /// All that a measurement depends on.
  struct Question {
    Recipe recipe;
    BySide<std::string> layers;
    std::vector<Mark> marks;
    std::optional<Mark> line;  ///< If one is selected; the frame and wavelength are for its profile.
    std::int64_t frame = 0, wavelength = 0;
    bool operator==(const Question&) const = default;
  };

  void refresh();
  void forget();
  void measure();
  /// False if there is nothing to plot.
  bool plot();
  void save(const QString& suffix, const std::string& text);

  Workbench& workbench_;
  MarkTable* table_;
  QLabel* note_;
  Plot* plot_;
  QPushButton *save_, *saveProfile_;
  std::optional<Question> asked_;
  std::uint64_t serial_ = 0;
  bool isAnswered_ = false;
  std::optional<Profile> profile_;
  std::vector<detail::MeasuredSide> sides_;  ///< After comes last.
};

}  // namespace diptych

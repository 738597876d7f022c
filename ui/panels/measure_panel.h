#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "core/workspace/measure.h"
#include "ui/controls/plot.h"

class QLabel;
class QListWidget;
class QPushButton;

namespace diptych {

struct Workbench;

/// The marks by name, with the selected line's profile or the regions' statistics. Hidden while there are none.
class MeasurePanel : public QWidget {
 public:
  explicit MeasurePanel(Workbench& workbench);

 private:
  /// All that a measurement depends on.
  struct Question {
    Recipe recipe;
    BySide<std::string> layers;
    std::vector<Mark> marks;  ///< One line, or else all of them.
    std::int64_t frame = 0, wavelength = 0;
    bool operator==(const Question&) const = default;
  };

  QLayout* makeList();
  void refresh();
  void withhold();
  void forget();
  void listMarks();
  std::size_t selected() const;
  void measure();
  void showProfile();
  void showRegions();
  /// The lines of one side, and its curves if `content` is given.
  QStringList describe(const RegionTable& table, const QString& side, Plot::Content* content) const;
  void saveCsv();

  Workbench& workbench_;
  QListWidget* list_;
  QLabel* summary_;
  Plot* plot_;
  QPushButton* save_;
  std::optional<Question> asked_;
  std::uint64_t serial_ = 0;
  std::optional<Profile> profile_;
  std::optional<RegionTable> regions_;
  std::optional<RegionTable> regionsBefore_;  ///< If that side shows something else in the same world.
};

}  // namespace diptych

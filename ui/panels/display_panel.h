#pragma once

#include <QWidget>
#include <functional>

#include "core/view/frame.h"

class QComboBox;
class QLabel;
class QLayout;
class QMenu;
class QToolButton;

namespace diptych {

class HistogramView;
class ValueField;
struct Workbench;

/// The histogram, colour map and contrast of before or after.
class DisplayPanel : public QWidget {
 public:
  explicit DisplayPanel(Workbench& workbench);

 private:
  QLayout* makeHeader();
  QLayout* makeRangeRow();
  void fillContrastMenu(QMenu* menu);
  void refresh();
  void refreshHeader(const Frame& frame);
  /// Null until there is a frame.
  const Legend* legend() const;
  void editLook(const std::function<void(Look&)>& change);
  void enterEnd(double Interval::* end, const std::string& text);

  Workbench& workbench_;
  Side side_ = Side::after;
  BySide<QToolButton*> sideButtons_;
  QToolButton *link_ = nullptr, *contrast_ = nullptr;
  HistogramView* histogram_;
  QLabel* numbers_;
  QComboBox* colourMap_;
  ValueField *low_, *high_;
};

}  // namespace diptych

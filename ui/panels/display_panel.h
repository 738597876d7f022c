#pragma once

#include <QWidget>
#include <functional>

#include "core/view/frame.h"

class QLabel;
class QLayout;
class QMenu;
class QTabBar;
class QToolButton;

namespace diptych {

class ChoiceBox;
class HistogramView;
class ValueField;
struct Workbench;

/// The histogram, colour map and contrast of before or after, or of one channel of their composite.
class DisplayPanel : public QWidget {
 public:
  explicit DisplayPanel(Workbench& workbench);

  /// The choice of a side, for a header to hold.
  QWidget* sidePicker() const { return sidePicker_; }

 private:
  void makeSidePicker();
  QLayout* makeRangeRow();
  void fillContrastMenu(QMenu* menu);
  void refresh();
  void refreshSidePicker(const Frame& frame);
  void refreshChannels(const Legend& legend);
  void refreshColours(const Colouring& colouring);
  /// Nothing until there is a frame. Of a composite, it has the histogram and the range of the chosen channel.
  std::optional<Legend> legend() const;
  void editLook(const std::function<void(Look&)>& change);
  void editChannel(const std::function<void(ChannelLook&)>& change);
  void setRange(std::optional<Interval> range);
  void chooseColours(const QVariant& choice);
  void enterEnd(double Interval::* end, const std::string& text);

  Workbench& workbench_;
  Side side_ = Side::after;
  QWidget* sidePicker_;
  BySide<QToolButton*> sideButtons_;
  QToolButton *link_ = nullptr, *contrast_ = nullptr;
  QTabBar* channels_;
  HistogramView* histogram_;
  QLabel* numbers_;
  ChoiceBox* colourMap_;
  ValueField *low_, *high_;
};

}  // namespace diptych

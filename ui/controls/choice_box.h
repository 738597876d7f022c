#pragma once

#include <QComboBox>
#include <QWheelEvent>

namespace diptych {

/// A combo box that fits narrow panels, and that scrolling past does not change.
class ChoiceBox : public QComboBox {
 public:
  explicit ChoiceBox(const QString& name) {
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(4);
    setMaxVisibleItems(20);
  }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace diptych

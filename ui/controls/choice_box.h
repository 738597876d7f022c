#pragma once

#include <QComboBox>
#include <QWheelEvent>
#include <vector>

namespace diptych {

/// A combo box that fits narrow panels, and that scrolling past does not change.
class ChoiceBox : public QComboBox {
 public:
  struct Choice {
    QString text;
    QVariant data;
  };

  explicit ChoiceBox(const QString& name) {
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(4);
    setMaxVisibleItems(20);
  }

  /// Leaves the list alone if it holds them already, since it may be open.
  void setChoices(const std::vector<Choice>& choices) {
    bool same = count() == std::ssize(choices);
    for (int i = 0; same && i < count(); ++i) same = itemText(i) == choices[i].text && itemData(i) == choices[i].data;
    if (same) return;
    clear();
    for (const auto& [text, value] : choices) addItem(text, value);
  }

 protected:
  void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

}  // namespace diptych

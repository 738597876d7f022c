#include "ui/controls/value_field.h"

#include <QAbstractButton>
#include <QKeyEvent>
#include <QPainter>

#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {

ValueField::ValueField(const QString& name, Content content) {
  setAccessibleName(name);
  if (content == Content::number) setAlignment(Qt::AlignRight);
  connect(this, &QLineEdit::editingFinished, this, [this, content] {
    if (!isModified()) return;
    QString typed = text().trimmed();
    if (content == Content::number) typed.replace(',', '.').replace("−", "-").remove(' ');
    // Whoever takes the value sets it again, so one that is refused gives way to the old.
    setText(value_);
    Q_EMIT entered(typed.toStdString());
  });
}

void ValueField::setUnit(const QString& unit) {
  unit_ = unit;
  setTextMargins(0, 0, fontMetrics().horizontalAdvance(gapBefore(unit) + unit), 0);
}

void ValueField::setValue(const QString& value) {
  value_ = value;
  if (isModified() || text() == value) return;
  setText(value);
  if (!hasFocus()) setCursorPosition(0);
}

void ValueField::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  QPainter painter(this);
  painter.setPen(themed(isEnabled() ? colour::muted : colour::faint));
  painter.drawText(rect().adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter, unit_);
}

void ValueField::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && isModified()) return setText(value_);
  QLineEdit::keyPressEvent(event);
  // Undo should then mean the recipe's history, not this field's, so the keyboard steps back to the slider.
  if (!hasFocus() || (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)) return;
  while (qobject_cast<QLineEdit*>(window()->focusWidget()) != nullptr && focusPreviousChild()) {
  }
  // With no slider, that would be a button that the next key presses.
  if (qobject_cast<QAbstractButton*>(window()->focusWidget()) == nullptr) return;
  QWidget* holder = parentWidget();
  while (!holder->isWindow() && holder->focusPolicy() == Qt::NoFocus) holder = holder->parentWidget();
  holder->setFocus();
}

}  // namespace diptych

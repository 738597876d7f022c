#include "ui/controls/widgets.h"

#include <QStyle>

#include "ui/style/icons.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

template <class Layout>
Layout* tight(QWidget* parent, int spacing) {
  auto* layout = new Layout(parent);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  return layout;
}

}  // namespace

QLabel* makeLabel(const QString& text, const char* tone) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("tone", tone);
  return label;
}

QLabel* makeNote(const char* tone) {
  QLabel* note = makeLabel({}, tone);
  note->setWordWrap(true);
  note->setMinimumWidth(1);  // A long path must not widen the panel.
  note->hide();
  return note;
}

void setNote(QLabel* note, const QString& text) {
  note->setText(text);
  note->setVisible(!text.isEmpty());
}

QToolButton* makeIconButton(const QString& iconName, const QString& name) {
  auto* button = new QToolButton;
  button->setIcon(icon(iconName, colour::muted));
  button->setIconSize({16, 16});
  button->setToolTip(name);
  button->setAccessibleName(name);
  button->setProperty("small", true);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

QFrame* makeRule() {
  auto* rule = new QFrame;
  rule->setProperty("rule", true);
  return rule;
}

QHBoxLayout* makeRow(QWidget* parent, int spacing) { return tight<QHBoxLayout>(parent, spacing); }

QVBoxLayout* makeColumn(QWidget* parent, int spacing) { return tight<QVBoxLayout>(parent, spacing); }

void restyle(QWidget* widget, const char* property, const QVariant& value) {
  if (widget->property(property) == value) return;
  widget->setProperty(property, value);
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
  widget->update();
}

}  // namespace diptych

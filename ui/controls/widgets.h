#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

// Small widgets in the window's style. Their looks are in `resources/style.qss`.
namespace diptych {

/// A label that never reads its text as markup. `tone` is "heading", "muted", "warning", "error" or nothing.
QLabel* makeLabel(const QString& text = {}, const char* tone = "");
/// A label that wraps, and takes no room while it is empty; see `setNote`.
QLabel* makeNote(const char* tone);
void setNote(QLabel* note, const QString& text);
/// A quiet button that shows only an icon; `name` is its tooltip and its accessible name.
QToolButton* makeIconButton(const QString& iconName, const QString& name);
QFrame* makeRule();

/// A layout without margins.
QHBoxLayout* makeRow(QWidget* parent = nullptr, int spacing = 6);
QVBoxLayout* makeColumn(QWidget* parent = nullptr, int spacing = 6);

/// Sets a property that the style sheet selects on.
void restyle(QWidget* widget, const char* property, const QVariant& value);

}  // namespace diptych

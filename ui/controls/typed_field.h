#pragma once

#include <QWidget>

namespace diptych {

/// A field whose text takes effect only once it is entered.
class TypedField {
 public:
  virtual ~TypedField() = default;

  /// Enters what the user has typed, as leaving the field would.
  virtual void enter() = 0;
};

/// Enters the field of a window that has the keyboard, if any has.
inline void enterPending(const QWidget* window) {
  if (auto* field = dynamic_cast<TypedField*>(window->focusWidget())) field->enter();
}

}  // namespace diptych

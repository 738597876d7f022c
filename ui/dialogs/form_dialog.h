#pragma once

#include <QDialog>

class QDialogButtonBox;
class QFormLayout;
class QLineEdit;

namespace diptych {

/// A form over Cancel and one button that says what it does. It deletes itself when closed.
class FormDialog : public QDialog {
 public:
  FormDialog(QWidget* parent, const QString& title, const QString& verb);

  QFormLayout* form() const { return form_; }
  QDialogButtonBox* buttons() const { return buttons_; }
  QPushButton* goButton() const { return go_; }
  /// Adds a field for a path, with a button beside it that calls `browse`.
  QLineEdit* addPathRow(const QString& label, const std::function<void()>& browse);

 private:
  QFormLayout* form_;
  QDialogButtonBox* buttons_;
  QPushButton* go_;
};

}  // namespace diptych

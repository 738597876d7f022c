#pragma once

#include <QFileDialog>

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
  QLineEdit* addTextRow(const QString& label, const QString& placeholder = {});
  /// Adds a field for a path, with a button beside it that calls `browse`.
  QLineEdit* addPathRow(const QString& label, const std::function<void()>& browse);
  /// The same, for a file or a folder that exists.
  QLineEdit* addPathRow(const QString& label, QFileDialog::FileMode mode);
  /// The same, where either will do.
  QLineEdit* addFileOrFolderRow(const QString& label);

 protected:
  bool event(QEvent* event) override;
  void showEvent(QShowEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QFormLayout* form_;
  QDialogButtonBox* buttons_;
  QPushButton* go_;
};

/// Opens a dialog that only asks something.
FormDialog* ask(QWidget* parent, const QString& title, const QString& question, const QString& verb);

}  // namespace diptych

#pragma once

#include "core/view/as_shown.h"
#include "core/workspace/workspace.h"
#include "ui/dialogs/form_dialog.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace diptych {

struct Workbench;

/// Asks where and how to write the result that is shown, and then writes it in the background.
class ExportDialog : public FormDialog {
 public:
  ExportDialog(Workbench& workbench, QWidget* parent);

  void accept() override;
  /// Puts the `diptych apply` line for the present choices on the clipboard.
  void copyCommand();

 private:
  /// The path without the extension of any of the formats.
  QString stemOfPath() const;
  Output output() const;
  bool isAsShown() const;
  /// What is written, before any type or area is chosen.
  Description written() const;
  void listFormats();
  void refresh();
  /// Adds to the warnings, in the background, what the format and the type will lose.
  void foreseeLosses(const Output& chosen, const QStringList& warnings);

  Workbench& workbench_;
  // Copies, since a file that finishes loading changes the document behind a dialog.
  InputNames names_;
  Inputs inputs_;
  Recipe recipe_;
  Description result_;
  std::optional<Region> visible_;
  std::optional<detail::AsShown> shown_;  ///< If the view shows the result in colours of its own.
  std::vector<FileFormat> formats_;
  std::vector<std::filesystem::path> filesInUse_;  ///< For the warning. The export itself asks again.
  bool replaces_ = false;
  int serial_ = 0;

  QLineEdit* path_;
  QComboBox *format_, *type_;
  QCheckBox *onlyVisible_, *withLabels_;
  QPushButton* copy_;
  QLabel *size_, *warning_;
};

}  // namespace diptych

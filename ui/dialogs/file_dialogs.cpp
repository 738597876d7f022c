#include "ui/dialogs/file_dialogs.h"

#include <QTimer>

#include "ui/dialogs/form_dialog.h"
#include "ui/model/recent_files.h"
#include "ui/style/text.h"

namespace diptych {

namespace {

QFileDialog* makeFileDialog(QWidget* parent, const QString& title, const QString& start, const QString& filters) {
  auto* dialog = new QFileDialog(parent->window(), title, start, filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setViewMode(QFileDialog::List);  // The columns of the other mode are too narrow to read.
  return dialog;
}

}  // namespace

QString filtersFor(const std::vector<FileFormat>& formats) {
  QStringList filters, all;
  for (const FileFormat& format : formats) {
    QStringList patterns;
    for (const std::string& extension : format.extensions) patterns << "*" + toQt(extension);
    // DICOM files often have no extension, and are then numbered.
    if (patterns.contains("*.dcm")) patterns << "*.ima" << "*[0-9]";
    if (!patterns.isEmpty()) filters << toQt(format.name) + " (" + patterns.join(' ') + ")";
    all << patterns;
  }
  if (filters.size() > 1) filters.prepend("All known formats (" + all.join(' ') + ")");
  return (filters << "Any file (*)").join(";;");
}

void askForFiles(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const QString& filters,
                 const std::function<void(const QString&)>& chosen) {
  QFileDialog* dialog = makeFileDialog(parent, title, recentFolder(), filters);
  dialog->setFileMode(mode);
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, [chosen](const QStringList& paths) {
    for (const QString& path : paths) chosen(path);
  });
  dialog->open();
}

void browseForOutput(QWidget* parent, const QString& title, const QString& suggestion, const QString& filters,
                     const std::function<void(const QString&)>& chosen) {
  QFileDialog* dialog = makeFileDialog(parent, title, QDir(recentFolder()).absoluteFilePath(suggestion), filters);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
  dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion, const QString& filters,
                    const std::function<void(const QString&)>& chosen) {
  browseForOutput(
      parent, title, suggestion, filters, [=, extension = "." + QFileInfo(suggestion).suffix()](const QString& typed) {
        // Qt takes whatever follows a dot for the extension, as in "site v1.2".
        const QString path = typed.endsWith(extension, Qt::CaseInsensitive) ? typed : typed + extension;
        if (!QFileInfo::exists(path)) return chosen(path);
        // The file dialog is still on show until this returns.
        QTimer::singleShot(0, parent, [=] {
          QObject::connect(ask(parent, title, QFileInfo(path).fileName() + " exists. Replace it?", "Replace"),
                           &QDialog::accepted, parent, [=] { chosen(path); });
        });
      });
}

}  // namespace diptych

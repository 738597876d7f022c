#pragma once

#include <QFileDialog>
#include <functional>
#include <vector>

#include "core/io/file_format.h"

// None of these blocks: each calls back once the user has chosen.
namespace diptych {

/// Name filters: one for all the formats together, one for each, and one for any file.
QString filtersFor(const std::vector<FileFormat>& formats);

/// Calls `chosen` once for each existing file or folder that the user picks.
void askForFiles(QWidget* parent, const QString& title, QFileDialog::FileMode mode, const QString& filters,
                 const std::function<void(const QString&)>& chosen);

/// Only picks a name, and asks nothing about it. The suggestion's extension is the default.
void browseForOutput(QWidget* parent, const QString& title, const QString& suggestion, const QString& filters,
                     const std::function<void(const QString&)>& chosen);

/// The name ends in the suggestion's extension, and the user has agreed to replace the file if there is one.
void askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion, const QString& filters,
                    const std::function<void(const QString&)>& chosen);

}  // namespace diptych

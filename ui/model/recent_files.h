#pragma once

#include <QStringList>

namespace diptych {

/// Absolute paths, the latest first.
QStringList recentFiles();
void rememberFile(const QString& path);

/// Where file dialogs start: beside the file that was used last.
QString recentFolder();

}  // namespace diptych

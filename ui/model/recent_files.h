#pragma once

#include <QStringList>
#include <string>

namespace diptych {

/// Absolute paths, the latest first.
QStringList recentFiles();
void rememberFile(const QString& path);

/// Where file dialogs start: beside the file that was used last.
QString recentFolder();

/// An input's name in full, so that it means the same in a workspace or a command that is used from elsewhere.
std::string absoluteName(const std::string& name);

}  // namespace diptych

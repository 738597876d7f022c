#include "ui/model/recent_files.h"

#include <QDir>
#include <QFileInfo>
#include <QSettings>

#include "core/io/samples/samples.h"

namespace diptych {

QStringList recentFiles() { return QSettings().value("recent").toStringList(); }

void rememberFile(const QString& path) {
  constexpr int mostFiles = 10;
  const QString absolute = QDir::cleanPath(QFileInfo(path).absoluteFilePath());
  QStringList files = recentFiles();
  files.removeAll(absolute);
  files.prepend(absolute);
  QSettings().setValue("recent", files.mid(0, mostFiles));
}

QString recentFolder() { return recentFiles().isEmpty() ? QDir::currentPath() : QFileInfo(recentFiles()[0]).path(); }

std::string absoluteName(const std::string& name) {
  return name.empty() || isSampleName(name) ? name : std::filesystem::absolute(name).lexically_normal().string();
}

}  // namespace diptych

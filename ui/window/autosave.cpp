#include "ui/window/autosave.h"

#include <QStandardPaths>
#include <QUuid>

#include "core/io/write.h"
#include "core/workspace/workspace_file.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/window/opener.h"

namespace diptych {
namespace {

constexpr int daysKept = 7;

QDir allFolders() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/diptych/recovery";
}

QFileInfoList copiesIn(const QDir& folder) {
  return folder.entryInfoList({QString("*") + workspaceExtension}, QDir::Files);
}

bool isAbandoned(const QDir& folder) {
  QLockFile lock(folder.filePath("lock"));
  lock.setStaleLockTime(0);  // Only the end of its owner frees a lock, never its age.
  return lock.tryLock();
}

/// The days count from the first offer, since the next start may come long after the crash.
bool isStillOnOffer(const QDir& folder) {
  QFile mark(folder.filePath("offered"));
  return mark.open(QFile::NewOnly) || QFileInfo(mark).lastModified().daysTo(QDateTime::currentDateTime()) <= daysKept;
}

}  // namespace

Autosave::Autosave(Workbench& workbench)
    : workbench_(workbench),
      folder_(allFolders().filePath(QUuid::createUuid().toString(QUuid::Id128))),
      lock_(folder_.filePath("lock")) {
  delay_.setSingleShot(true);
  delay_.setInterval(std::chrono::seconds(2));
  connect(&delay_, &QTimer::timeout, this, &Autosave::save);
  connect(&workbench.document, &Document::changed, this, [this] {
    if (!delay_.isActive()) delay_.start();
  });
}

Autosave::~Autosave() {
  workbench_.jobs.waitForSaves();
  lock_.unlock();
  folder_.removeRecursively();
}

void Autosave::save() {
  const std::vector<Work>& works = workbench_.document.works();
  std::map<QString, Workspace> copies;
  for (std::size_t i = 0; i < works.size(); ++i) {
    if (works[i].isModified()) copies[QString::number(i) + workspaceExtension] = works[i].workspace;
  }
  workbench_.jobs.save(this, [this, copies] {
    write(copies);
    return Reply();
  });
}

void Autosave::write(const std::map<QString, Workspace>& copies) {
  for (const auto& [name, workspace] : copies) {
    if (!lock_.isLocked() && !(folder_.mkpath(".") && lock_.tryLock())) return;
    try {
      validate(workspace.edits.recipe);
      writeTextFile(toPath(folder_.filePath(name)), toJson(workspace, toPath(folder_.path())), {.overwrite = true});
    } catch (const Error& error) {
      // With a value half typed the last copy is the better one, and with a full disk it is the only one.
      if (error.code() != ErrorCode::usage) qWarning("diptych: cannot autosave: %s", error.what());
    }
  }
  for (const QFileInfo& copy : copiesIn(folder_.path())) {
    if (!copies.contains(copy.fileName())) QFile::remove(copy.filePath());
  }
}

void Autosave::offerRecovery(Opener& opener) {
  QStringList copies;
  for (const QFileInfo& entry : allFolders().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
    QDir folder(entry.filePath());
    if (!isAbandoned(folder)) continue;
    if (copiesIn(folder).isEmpty() || !isStillOnOffer(folder)) folder.removeRecursively();
    for (const QFileInfo& copy : copiesIn(entry.filePath())) copies << copy.filePath();
  }
  if (copies.isEmpty()) return;
  const auto recover = [&opener, copies] {
    for (const QString& copy : copies) opener.recover(copy);
  };
  Q_EMIT workbench_.notices.posted({Notice::Level::warning, "Diptych ended with work unsaved.", "Recover", recover});
}

}  // namespace diptych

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

/// Holds the path of the workspace that a copy is of, if it has one.
std::filesystem::path originalNoteOf(const QString& copy) { return toPath(copy + ".original"); }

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

struct Autosave::Copy {
  QString name;
  std::optional<Workspace> unsaved;
  std::filesystem::path original, recoveredFrom;
};

void Autosave::save() {
  std::vector<Copy> copies;
  for (const Work& work : workbench_.document.works()) {
    copies.push_back({QString::number(copies.size()) + workspaceExtension,
                      work.isModified() ? std::optional(work.workspace) : std::nullopt, work.file, work.recoveredFrom});
  }
  workbench_.jobs.save(this, [this, copies] {
    write(copies);
    return Reply();
  });
}

void Autosave::write(const std::vector<Copy>& copies) {
  QStringList kept;
  for (const auto& [name, unsaved, original, recoveredFrom] : copies) {
    if (unsaved) {
      if (!lock_.isLocked() && !(folder_.mkpath(".") && lock_.tryLock())) return;
      kept << name;
      try {
        writeTextFile(originalNoteOf(folder_.filePath(name)), original, {.overwrite = true});
        writeTextFile(toPath(folder_.filePath(name)), toJson(*unsaved, toPath(folder_.path())), {.overwrite = true});
      } catch (const Error& error) {
        qWarning("diptych: cannot autosave: %s", error.what());
        continue;  // With a full disk, the last copy is the only one.
      }
    }
    if (!recoveredFrom.empty()) QFile::remove(toQt(recoveredFrom));
  }
  for (const QFileInfo& copy : copiesIn(folder_.path())) {
    if (!kept.contains(copy.fileName())) QFile::remove(copy.filePath());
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
    for (const QString& copy : copies) {
      QFile note(originalNoteOf(copy));
      opener.recover(copy, note.open(QFile::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString());
    }
  };
  Q_EMIT workbench_.notices.posted({Notice::Level::warning, "Diptych ended with work unsaved.", "Recover", recover});
}

}  // namespace diptych

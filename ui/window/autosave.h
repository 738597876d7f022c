#pragma once

#include <QDir>
#include <QLockFile>
#include <QTimer>
#include <map>

namespace diptych {

class Opener;
struct Workbench;

/// Keeps a copy of each unsaved workspace in a folder of its own, which it removes when the program ends in order.
class Autosave : public QObject {
 public:
  explicit Autosave(Workbench& workbench);
  ~Autosave() override;

  /// Looks for copies that a program which is no longer running has left, and offers to open them.
  void offerRecovery(Opener& opener);

 private:
  struct Copy;

  void save();
  /// Leaves copies of these in the folder, and no others. Runs in the background.
  void write(const std::vector<Copy>& copies);

  Workbench& workbench_;
  QDir folder_;
  QLockFile lock_;
  QTimer delay_;
};

}  // namespace diptych

#pragma once

#include <QObject>
#include <optional>
#include <set>
#include <string>

#include "core/run/scheduler.h"

namespace diptych {

struct Workbench;

/// Takes the current work to other files of its folder, and has the next one read while this one is looked at.
class FolderBrowser : public QObject {
 public:
  FolderBrowser(Workbench& workbench, QObject* parent);

  /// 1 for the next file, -1 for the one before. At either end it does nothing.
  void step(int way);
  void goTo(std::size_t place);

 private:
  void readAhead();
  void tellOfSharedLayers();

  Workbench& workbench_;
  /// Where the user is headed. It runs ahead of the work while a file opens, and stays on one that would not.
  std::optional<std::size_t> wanted_;
  int way_ = 1;
  JobId opening_ = 0;
  std::uint64_t serial_ = 0;
  bool hasReadAhead_ = false;
  std::set<std::string> toldOf_;  ///< The files of layers that serve all.
};

}  // namespace diptych

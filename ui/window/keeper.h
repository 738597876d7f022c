#pragma once

#include <functional>

class QWidget;

namespace diptych {

struct Workbench;

/// Saves workspaces, and asks before anything unsaved or unfinished is dropped. Nothing here blocks: `then` is called
/// if and when the user has seen the matter through.
class Keeper {
 public:
  using Then = std::function<void()>;

  Keeper(Workbench& workbench, QWidget* window) : workbench_(workbench), window_(window) {}

  void save(const Then& then = {});
  void saveAs(const Then& then = {});
  void closeCurrent(const Then& then = {});
  /// False if quitting would lose something.
  bool isSafeToQuit() const;
  /// Deals with each thing that quitting would lose.
  void prepareToQuit(const Then& then);
  void ignoreUnsavedWork() { guardsWork_ = false; }

 private:
  /// Saves the unsaved works one after the other.
  void saveAll(const Then& then);
  void askAboutJobs(const Then& then);

  Workbench& workbench_;
  QWidget* window_;
  bool guardsWork_ = true;
};

}  // namespace diptych

#pragma once

#include <QMainWindow>

#include "ui/layers/layer_opener.h"
#include "ui/window/commands.h"
#include "ui/window/keeper.h"
#include "ui/window/opener.h"

class QSplitter;

namespace diptych {

class FolderBrowser;
class ViewArea;
struct Workbench;

/// Puts the views, the panels and the menus together.
class MainWindow : public QMainWindow {
 public:
  explicit MainWindow(Workbench& workbench);
  ~MainWindow() override;

  Opener& opener() { return opener_; }
  /// From now on, closing the window does not ask about unsaved steps.
  void closeWithoutSaving() { keeper_.ignoreUnsavedWork(); }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void keyReleaseEvent(QKeyEvent* event) override;
  void changeEvent(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  QSplitter* makeWorkPage(FolderBrowser& browser);
  void showFailures();
  void showTitle();

  Workbench& workbench_;
  Commands commands_;
  Opener opener_;
  LayerOpener layerOpener_;
  Keeper keeper_;
  ViewArea* views_;
  QSplitter* workPage_ = nullptr;
  bool quitAgreed_ = false;
};

}  // namespace diptych

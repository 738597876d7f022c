#pragma once

#include <QTimer>
#include <QWidget>

class QListWidget;

namespace diptych {

class TileList;
struct Workbench;

/// What the window shows while nothing is open: a place to drop a file, the samples, and the recent files.
class StartPage : public QWidget {
  Q_OBJECT

 public:
  StartPage(Workbench& workbench, QAction* open);

 Q_SIGNALS:
  /// A sample's name or a path.
  void chosen(const QString& name);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void listRecentFiles();
  void drawSamples();

  Workbench& workbench_;
  TileList* samples_;
  QWidget* recentHeading_;
  QListWidget* recent_;
  QTimer pause_;
  bool samplesDrawn_ = false;
};

}  // namespace diptych

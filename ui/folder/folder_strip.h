#pragma once

class QAction;
class QWidget;

namespace diptych {

class FolderBrowser;
struct Workbench;

/// A column of the folder's files with the steps applied. It is there while the work has a folder and `shown` is
/// checked, and computes only what is in sight, after the picture.
QWidget* makeFolderStrip(Workbench& workbench, FolderBrowser& browser, QAction* shown, QAction* batch);

}  // namespace diptych

#pragma once

class QMainWindow;

namespace diptych {

class Commands;
class Keeper;
class LayerOpener;
class Opener;
class ViewArea;
struct Workbench;

/// What commands work on.
struct WindowParts {
  QMainWindow* window;
  Workbench& workbench;
  Commands& commands;
  Opener& opener;
  LayerOpener& layerOpener;
  Keeper& keeper;
  ViewArea* views;
};

void addFileMenu(const WindowParts& parts);
void addEditMenu(const WindowParts& parts);
void addViewMenu(const WindowParts& parts);
void addMeasureMenu(const WindowParts& parts);
void addHelpMenu(const WindowParts& parts);
/// Shows commands of the menus, which must be there first.
void addTools(const WindowParts& parts);

}  // namespace diptych

#pragma once

#include <QAction>
#include <functional>
#include <map>

class QMainWindow;
class QMenu;

namespace diptych {

class Document;

/// The window's actions, by name. Menus make them; the tool bar and the panels show some of them again.
class Commands {
 public:
  using Condition = std::function<bool()>;

  struct Command {
    QString name;  ///< Also that of its icon, if there is one.
    QString text;
    QKeySequence shortcut;
    std::function<void()> run;
    Condition enabled;  ///< By default, while something is open.
    Condition checked;  ///< Makes it checkable.
  };

  Commands(QMainWindow* window, Document& document);

  QMenu* addMenu(const QString& title);
  QAction* add(QMenu* menu, Command command);
  QAction* operator[](const QString& name) const { return actions_.at(name); }
  /// Asks the conditions again, as happens after every change of the document and every command.
  void refresh();

  static bool always() { return true; }

 private:
  QMainWindow* window_;
  Document& document_;
  std::map<QString, QAction*> actions_;
  std::vector<Command> commands_;
};

}  // namespace diptych

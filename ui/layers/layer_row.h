#pragma once

#include <QFrame>
#include <optional>
#include <string>

class QLabel;
class QMenu;

namespace diptych {

class LayerOpener;
class ValueField;
struct Thumbnail;
struct Workbench;

/// One line of the list of layers: a thumbnail, the name, where the layer comes from, and its menu.
class LayerRow : public QFrame {
 public:
  static constexpr QSize thumbnailSize{44, 32};

  LayerRow(Workbench& workbench, LayerOpener& opener, std::string name);

  const std::string& name() const { return name_; }
  /// The step that makes the layer, unless it is an input.
  std::optional<std::size_t> step() const;
  void refresh();
  /// An empty one leaves the place blank.
  void setThumbnail(const Thumbnail& thumbnail);

 protected:
  void mouseReleaseEvent(QMouseEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool hasOwnName() const;
  QString origin() const;
  void fillMenu(QMenu* menu);
  void startRenaming();
  void rename(const std::string& newName);

  Workbench& workbench_;
  LayerOpener& opener_;
  std::string name_;
  class Picture;
  Picture* picture_;
  QLabel *title_, *origin_;
  ValueField* nameField_;
};

}  // namespace diptych

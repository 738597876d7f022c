#pragma once

#include <QWidget>
#include <functional>

#include "core/workspace/workspace.h"

namespace diptych {

struct Workbench;

/// Under the views, the controls that only some data needs: the sides' layers, frames, wavelengths, channel
/// and exaggeration.
class ViewBar : public QWidget {
 public:
  explicit ViewBar(Workbench& workbench);

 private:
  using Position = std::int64_t ViewSettings::*;

  /// A titled group that is shown whenever `refresh` returns true.
  void addGroup(const QString& title, const std::vector<QWidget*>& widgets, const std::function<bool()>& refresh);
  void addPlayer(const QString& title, Position position, std::int64_t Description::* count,
                 const std::function<QString(const Description&, std::int64_t)>& describe);
  void addLayerPicker(Side side);
  void addChannelPicker();
  void addAmount(const QString& title, double ViewSettings::* amount, Interval span,
                 const std::function<QString(double)>& describe, const std::function<bool()>& applies);
  void refresh();

  Workbench& workbench_;
  std::vector<std::pair<QWidget*, std::function<bool()>>> groups_;
};

}  // namespace diptych

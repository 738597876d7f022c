#pragma once

#include <QWidget>
#include <future>

#include "core/io/crs.h"

class QLabel;

namespace diptych {

struct Spot;
struct Workbench;

/// The position under the mouse and the exact values there; otherwise, what is open.
class CursorReadout : public QWidget {
 public:
  explicit CursorReadout(Workbench& workbench);

 private:
  void refresh();
  void askForValues(const Spot& spot);
  std::shared_future<GlobeLocator> globeFor(const Crs& crs);

  Workbench& workbench_;
  QLabel *position_, *values_;
  Crs globeCrs_;
  std::shared_future<GlobeLocator> globe_;  ///< Made by the first background job that needs it.
};

}  // namespace diptych

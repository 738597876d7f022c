#pragma once

#include <QTimer>

namespace diptych {

struct Workbench;

/// While a drag's frames come quickly, has the window wait for each and show it together with the moved control.
/// Presenting a large window twice for one move takes longer than computing the frame.
class PaintPacer : public QObject {
 public:
  PaintPacer(const Workbench& workbench, QWidget* window);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  bool awaitsQuickFrame() const;
  void release();

  const Workbench& workbench_;
  QTimer patience_;
  bool isHolding_ = false, mayPaint_ = false;
};

}  // namespace diptych

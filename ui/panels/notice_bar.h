#pragma once

#include <QFrame>
#include <QTimer>

#include "ui/model/notices.h"

class QLabel;
class QPushButton;

namespace diptych {

/// Shows the latest notice over the foot of `views`, or of its parent while they are hidden. Good news goes away by
/// itself; the rest waits to be read.
class NoticeBar : public QFrame {
 public:
  NoticeBar(Notices& notices, QWidget* parent, QWidget* views);

  /// Hides the bar if it still shows this text.
  void withdraw(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void present(const Notice& notice);
  void place();

  QWidget* views_;
  Notice notice_;
  QLabel* text_;
  QPushButton* action_;
  QTimer expiry_;
};

}  // namespace diptych

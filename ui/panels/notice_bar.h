#pragma once

#include <QFrame>
#include <QTimer>

#include "ui/model/notices.h"

class QLabel;
class QPushButton;

namespace diptych {

/// Shows the latest notice over the foot of `views`, or of its parent while they are hidden. Good news goes away by
/// itself; the rest waits to be read, and comes back after a later notice has gone.
class NoticeBar : public QFrame {
 public:
  NoticeBar(Notices& notices, QWidget* parent, QWidget* views);

  /// Takes back the notice with this text.
  void withdraw(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void add(const Notice& notice);
  void dismiss();
  void showLatest();
  void place();

  QWidget* views_;
  std::vector<Notice> notices_;
  QLabel* text_;
  QPushButton* action_;
  QTimer expiry_;
};

}  // namespace diptych

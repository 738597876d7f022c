#pragma once

#include <QWidget>
#include <map>

#include "core/run/scheduler.h"

class QBoxLayout;
class QToolButton;

namespace diptych {

class Jobs;
class TaskRow;

/// The oldest job with its progress and a way to cancel it, and a button that lists the others likewise.
class TaskList : public QWidget {
 public:
  explicit TaskList(Jobs& jobs);

 private:
  void refresh();

  Jobs& jobs_;
  QToolButton* more_;
  QWidget* others_;
  std::map<JobId, TaskRow*> rows_;
};

}  // namespace diptych

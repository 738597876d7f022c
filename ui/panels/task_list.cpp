#include "ui/panels/task_list.h"

#include <QProgressBar>

#include "ui/controls/widgets.h"
#include "ui/model/jobs.h"
#include "ui/style/text.h"

namespace diptych {

class TaskRow : public QWidget {
 public:
  TaskRow(Jobs& jobs, const JobStatus& status) : progress_(new QProgressBar), state_(makeLabel({}, "muted")) {
    const QString title = toQt(status.title);
    progress_->setTextVisible(false);
    progress_->setFixedWidth(90);
    progress_->setAccessibleName(title);
    state_->setFixedWidth(fontMetrics().horizontalAdvance("100%, 10 min left"));
    QToolButton* cancel = makeIconButton("close", "Cancel");
    connect(cancel, &QToolButton::clicked, this, [&jobs, id = status.id] { jobs.cancel(id); });
    QHBoxLayout* row = makeRow(this, 8);
    row->addWidget(makeLabel(fontMetrics().elidedText(title, Qt::ElideMiddle, 220)), 1);
    row->addWidget(progress_);
    row->addWidget(state_);
    row->addWidget(cancel);
  }

  void follow(const Task& task) {
    const int percent = static_cast<int>(task.status.fraction * 100);
    const bool waiting = task.status.state == JobState::waiting;
    progress_->setRange(0, waiting || task.status.fraction > 0 ? 100 : 0);
    progress_->setValue(percent);
    const std::optional<double> left = task.secondsLeft();
    const QString share = task.status.fraction > 0 ? QString("%1%").arg(percent) : "";
    state_->setText(waiting ? "Waiting" : left ? share + ", " + durationText(std::ceil(*left)) + " left" : share);
  }

 private:
  QProgressBar* progress_;
  QLabel* state_;
};

TaskList::TaskList(Jobs& jobs) : jobs_(jobs), more_(new QToolButton), others_(new QFrame(this, Qt::Popup)) {
  setObjectName("tasks");
  more_->setProperty("small", true);
  more_->hide();
  makeRow(this)->addWidget(more_);
  others_->setProperty("card", true);
  makeColumn(others_)->setContentsMargins(12, 8, 8, 8);
  others_->layout()->setSizeConstraint(QLayout::SetFixedSize);
  connect(&jobs, &Jobs::tasksChanged, this, &TaskList::refresh);
  connect(more_, &QToolButton::clicked, this, [this] {
    others_->adjustSize();
    others_->move(mapToGlobal(QPoint(0, -others_->height() - 6)));
    others_->show();
  });
}

void TaskList::refresh() {
  std::erase_if(rows_, [this](const auto& row) {
    if (jobs_.tasks().contains(row.first)) return false;
    row.second->hide();
    row.second->deleteLater();
    return true;
  });
  for (const auto& [id, task] : jobs_.tasks()) {
    TaskRow*& row = rows_[id];
    if (row == nullptr) row = new TaskRow(jobs_, task.status);
    QWidget* place = id == jobs_.tasks().begin()->first ? this : others_;
    if (row->parentWidget() != place) {
      static_cast<QBoxLayout*>(place->layout())->insertWidget(place == this ? 0 : -1, row);
    }
    row->follow(task);
  }
  more_->setText(QString("%1 more").arg(std::ssize(rows_) - 1));
  more_->setVisible(rows_.size() > 1);
  if (rows_.size() <= 1) others_->hide();
}

}  // namespace diptych

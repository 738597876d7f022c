#include "ui/window/opening_order.h"

namespace diptych {

OpeningOrder::OpeningOrder(Jobs& jobs, QObject* parent) : QObject(parent), jobs_(jobs) {
  connect(&jobs, &Jobs::tasksChanged, this, &OpeningOrder::takeTurns);
}

void OpeningOrder::load(const QString& title, const std::function<Reply(const Job&)>& work) {
  const auto reply = std::make_shared<Reply>();
  const JobId job = jobs_.load(
      title, this, [=](const Job& running) -> Reply { return [reply, made = work(running)] { *reply = made; }; });
  if (!std::exchange(isGathering_, true) || groups_.empty()) {
    groups_.emplace_back();
    QMetaObject::invokeMethod(this, [this] { isGathering_ = false; }, Qt::QueuedConnection);
  }
  groups_.back().push_back({job, reply});
}

void OpeningOrder::takeTurns() {
  std::vector<Reply> due;
  for (std::deque<Turn>& group : groups_) {
    for (; !group.empty() && !jobs_.tasks().contains(group.front().job); group.pop_front())
      due.push_back(*group.front().reply);
  }
  groups_.remove_if([](const std::deque<Turn>& group) { return group.empty(); });
  for (const Reply& reply : due) {
    if (reply) reply();
  }
}

}  // namespace diptych

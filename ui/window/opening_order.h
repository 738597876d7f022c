#pragma once

#include <QObject>
#include <deque>
#include <list>

#include "ui/model/jobs.h"

namespace diptych {

/// Loads files side by side, but acts on those that were asked for together in the order of the asking.
class OpeningOrder : public QObject {
 public:
  OpeningOrder(Jobs& jobs, QObject* parent);

  /// As `Jobs::load`.
  void load(const QString& title, const std::function<Reply(const Job&)>& work);

 private:
  struct Turn {
    JobId job = 0;
    std::shared_ptr<Reply> reply;  ///< Stays empty if the job fails or is cancelled.
  };

  void takeTurns();

  Jobs& jobs_;
  std::list<std::deque<Turn>> groups_;
  bool isGathering_ = false;  ///< The last group is of the event that is being handled.
};

}  // namespace diptych

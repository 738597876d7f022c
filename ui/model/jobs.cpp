#include "ui/model/jobs.h"

#include <QPointer>

#include "ui/style/messages.h"

namespace diptych {

std::optional<double> Task::secondsLeft() const {
  if (!running.isValid() || running.elapsed() < 1000 || status.fraction < 0.02 || status.fraction >= 1)
    return std::nullopt;
  return running.elapsed() / 1000.0 * (1 - status.fraction) / status.fraction;
}

Jobs::Jobs(const EngineOptions& options)
    : scheduler_(std::make_unique<Scheduler>(options)), memoryBytes_(options.memoryBytes) {
  saver_.setMaxThreadCount(1);
}

// The workers post to this object, so they must end before any of it does.
Jobs::~Jobs() {
  scheduler_.reset();
  waitForSaves();
}

void Jobs::findDevices(const std::string& preferred) {
  const auto find = [this, preferred, send = senderTo(this)](const Job&) {
    send([this, found = listDevices()] {
      devices_ = found;
      Q_EMIT deviceChanged();
    });
    send([this, chosen = findDevice(preferred)] { setDevice(chosen); });
  };
  scheduler_->load("Looking for devices", find, observer(this, {}));
}

Device Jobs::device() const { return scheduler_->device(); }

void Jobs::setDevice(Device device) {
  if (device == this->device()) return;
  scheduler_->setDevice(device);
  Q_EMIT deviceChanged();
}

void Jobs::ask(Channel channel, QObject* receiver, std::function<void(Engine&, const Job&, const Send&)> work,
               Failure failure) {
  if (channel > Channel::cursor) cancel(channel);
  const JobId id = scheduler_->preview(
      static_cast<int>(channel),
      [work = std::move(work), send = senderTo(receiver)](Engine& engine, const Job& job) { work(engine, job, send); },
      observer(receiver, std::move(failure)));
  asked_[id] = channel;
}

JobId Jobs::compute(const QString& title, QObject* receiver, std::function<Reply(Engine&, const Job&)> work) {
  const auto run = [work = std::move(work), send = senderTo(receiver)](Engine& engine, const Job& job) {
    send(work(engine, job));
  };
  return list(scheduler_->compute(title.toStdString(), run, observer(receiver, {})), title, true);
}

JobId Jobs::load(const QString& title, QObject* receiver, std::function<Reply(const Job&)> work, Failure failure) {
  const auto run = [work = std::move(work), send = senderTo(receiver)](const Job& job) {
    Reply reply = work(job);
    job.checkpoint();
    send(std::move(reply));
  };
  return list(scheduler_->load(title.toStdString(), run, observer(receiver, std::move(failure))), title, false);
}

void Jobs::save(QObject* receiver, std::function<Reply()> work) {
  ++unfinished_;
  saver_.start([this, work = std::move(work), send = senderTo(receiver), end = senderTo(this)] {
    send(work());
    end([this] { --unfinished_; });
  });
}

void Jobs::cancel(JobId id) { scheduler_->cancel(id); }

void Jobs::cancel(Channel channel) {
  for (const auto& [id, askedOn] : asked_) {
    if (askedOn == channel) cancel(id);
  }
}

Send Jobs::senderTo(QObject* receiver) {
  return [this, alive = QPointer(receiver)](Reply reply) {
    const auto deliver = [alive, reply = std::move(reply)] {
      if (alive && reply) reply();
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  };
}

Scheduler::Observer Jobs::observer(QObject* receiver, Failure failure) {
  ++unfinished_;
  const auto follow = [this, alive = QPointer(receiver), failure = std::move(failure)](const JobStatus& status) {
    const bool ended = status.state > JobState::running;
    if (const auto task = tasks_.find(status.id); task != tasks_.end()) {
      task->second.status = status;
      if (status.state == JobState::running && !task->second.running.isValid()) task->second.running.start();
      if (ended) tasks_.erase(task);
      Q_EMIT tasksChanged();
    }
    if (status.state == JobState::failed) {
      if (failure && alive) failure(sentence(status.failure));
      if (!failure || status.errorCode == ErrorCode::device) Q_EMIT failed(sentence(status.failure), status.errorCode);
    }
    if (!ended) return;
    asked_.erase(status.id);
    --unfinished_;
  };
  return [follow, send = senderTo(this)](const JobStatus& status) { send([follow, status] { follow(status); }); };
}

JobId Jobs::list(JobId id, const QString& title, bool writes) {
  tasks_[id] = {.status = {.id = id, .title = title.toStdString()}, .writes = writes};
  Q_EMIT tasksChanged();
  return id;
}

}  // namespace diptych

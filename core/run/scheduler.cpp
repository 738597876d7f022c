#include "core/run/scheduler.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "core/data/dataset.h"
#include "core/engine/engine.h"

namespace diptych {
namespace {

enum class Urgency { preview, compute, load };
constexpr int loadingThreads = 2;

struct Task {
  JobStatus status;
  Urgency urgency;
  std::function<void(const Job&)> work;
  Scheduler::Observer observer;
  std::stop_source stop, superseded;

  void tell(JobState state) {
    status.state = state;
    if (observer) observer(status);
  }
};
using TaskPtr = std::shared_ptr<Task>;

struct Queue {
  std::deque<TaskPtr> waiting;
  std::vector<TaskPtr> running;
  std::vector<std::jthread> threads;
};

/// Made on first use, by a worker: starting a GPU takes a moment.
class LazyEngine {
 public:
  Engine& get(const EngineOptions& options) {
    const std::scoped_lock lock(mutex_);
    if (!engine_) engine_.emplace(options);
    return *engine_;
  }

 private:
  std::mutex mutex_;
  std::optional<Engine> engine_;
};

}  // namespace

struct Scheduler::State {
  using QueueName = std::pair<Urgency, int>;

  mutable std::mutex mutex;
  std::condition_variable_any changed;
  EngineOptions options;
  std::shared_ptr<LazyEngine> engine = std::make_shared<LazyEngine>();
  JobId lastId = 0;
  int unfinished = 0, runningPreviews = 0;
  std::map<QueueName, Queue> queues;

  std::function<void(const Job&)> onDevice(Work work) const {
    const std::scoped_lock lock(mutex);
    return [lazy = engine, chosen = options, work = std::move(work)](const Job& job) { work(lazy->get(chosen), job); };
  }

  JobId submit(QueueName name, std::string title, std::function<void(const Job&)> work, Observer observer) {
    const auto task =
        std::make_shared<Task>(JobStatus{.title = std::move(title)}, name.first, std::move(work), std::move(observer));
    {
      const std::scoped_lock lock(mutex);
      task->status.id = ++lastId;
      ++unfinished;
    }
    const JobId id = task->status.id;
    task->tell(JobState::waiting);

    std::deque<TaskPtr> outdated;
    std::vector<TaskPtr> superseded;
    {
      const std::scoped_lock lock(mutex);
      Queue& queue = queues[name];
      if (name.first == Urgency::preview) {
        outdated = std::exchange(queue.waiting, {});
        superseded = queue.running;
      }
      queue.waiting.push_back(task);
      while (std::ssize(queue.threads) < (name.first == Urgency::load ? loadingThreads : 1)) {
        queue.threads.emplace_back([this, &queue](const std::stop_token& closing) { serve(queue, closing); });
      }
    }
    changed.notify_all();
    for (const TaskPtr& running : superseded) running->superseded.request_stop();
    for (const TaskPtr& old : outdated) finish(*old, JobState::cancelled);
    return id;
  }

  void finish(Task& task, JobState state) {
    task.work = {};
    task.tell(state);
    const std::scoped_lock lock(mutex);
    --unfinished;
    changed.notify_all();
  }

  void serve(Queue& queue, const std::stop_token& closing) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, closing, [&] { return !queue.waiting.empty(); })) {
      const TaskPtr task = queue.running.emplace_back(queue.waiting.front());
      queue.waiting.pop_front();
      const int previews = task->urgency == Urgency::preview ? 1 : 0;
      runningPreviews += previews;
      lock.unlock();
      finish(*task, run(*task));
      lock.lock();
      runningPreviews -= previews;
      std::erase(queue.running, task);
      changed.notify_all();
    }
  }

  JobState run(Task& task) {
    std::mutex telling;
    Job job{task.stop.get_token(), task.superseded.get_token(), [&](double fraction) {
              const std::scoped_lock lock(telling);
              task.status.fraction = fraction;
              task.tell(JobState::running);
            }};
    if (task.urgency == Urgency::compute) job.giveWay = [&] { waitForPreviews(job.stop); };
    try {
      task.tell(JobState::running);
      throwIfStopped(job.stop);
      task.work(job);
      task.status.fraction = 1;
      return JobState::done;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::cancelled) return JobState::cancelled;
      task.status.failure = error.message();
      task.status.errorCode = error.code();
    } catch (const std::bad_alloc&) {
      task.status.failure = {.cause = "there is not enough memory."};
      task.status.errorCode = ErrorCode::outOfMemory;
    } catch (const std::exception& error) {
      task.status.failure = {.cause = error.what()};
    }
    task.status.error = task.status.failure.text();
    return JobState::failed;
  }

  // Not for ever: a preview may itself be waiting for a reduction that the paused job has begun.
  void waitForPreviews(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    changed.wait_for(lock, stop, std::chrono::milliseconds(250), [&] { return runningPreviews == 0; });
  }

  void cancelIf(const std::function<bool(const Task&)>& chosen) {
    std::vector<TaskPtr> waiting, running;
    {
      const std::scoped_lock lock(mutex);
      const auto matches = [&](const TaskPtr& task) { return chosen(*task); };
      for (auto& [name, queue] : queues) {
        std::ranges::copy_if(queue.running, std::back_inserter(running), matches);
        std::ranges::copy_if(queue.waiting, std::back_inserter(waiting), matches);
        std::erase_if(queue.waiting, matches);
      }
    }
    for (const TaskPtr& task : running) task->stop.request_stop();
    for (const TaskPtr& task : waiting) finish(*task, JobState::cancelled);
  }
};

Scheduler::Scheduler(const EngineOptions& options) : state_(std::make_unique<State>()) { state_->options = options; }

Scheduler::~Scheduler() {
  state_->cancelIf([](const Task&) { return true; });
  waitUntilIdle();
  for (auto& [name, queue] : state_->queues) queue.threads.clear();
}

void Scheduler::setDevice(Device device) {
  auto other = std::make_shared<LazyEngine>();
  {
    const std::scoped_lock lock(state_->mutex);
    if (state_->options.device == device) return;
    state_->options.device = device;
    std::swap(state_->engine, other);
  }
  // The old device's caches are freed in the background, once its last job is done.
  load("", [old = std::move(other)](const Job&) {});
}

Device Scheduler::device() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->options.device;
}

JobId Scheduler::preview(int channel, Work work, Observer observer) {
  return state_->submit({Urgency::preview, channel}, "", state_->onDevice(std::move(work)), std::move(observer));
}

JobId Scheduler::compute(std::string title, Work work, Observer observer) {
  return state_->submit({Urgency::compute, device().cudaIndex}, std::move(title), state_->onDevice(std::move(work)),
                        std::move(observer));
}

JobId Scheduler::load(std::string title, std::function<void(const Job&)> work, Observer observer) {
  return state_->submit({Urgency::load, 0}, std::move(title), std::move(work), std::move(observer));
}

void Scheduler::cancel(JobId id) {
  state_->cancelIf([id](const Task& task) { return task.status.id == id; });
}

void Scheduler::waitUntilIdle() {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait(lock, [&] { return state_->unfinished == 0; });
}

}  // namespace diptych

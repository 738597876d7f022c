#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "core/run/scheduler.h"

namespace diptych {

/// Something for the interface thread to do with the result of background work.
using Reply = std::function<void()>;
/// Hands a reply over, from any thread. It is dropped if its receiver has gone by then.
using Send = std::function<void(Reply)>;

/// Who asks for urgent work. New work on the first two lets running work show something; on the others it cancels it.
/// `histograms` is the first of one channel for each step.
enum class Channel {
  slices,
  cursor,
  solids,
  thumbnails,
  measurements,
  layers,
  objects,
  labels,
  strip,
  neighbours,
  figure,
  histograms
};

/// A job that the user sees and can cancel.
struct Task {
  JobStatus status;
  bool writes = false;  ///< Closing the window would lose its result.
  QElapsedTimer running;

  std::optional<double> secondsLeft() const;
};

/// The scheduler, as the interface thread sees it.
class Jobs : public QObject {
  Q_OBJECT

 public:
  using Failure = std::function<void(const QString&)>;

  explicit Jobs(const EngineOptions& options);
  ~Jobs() override;

  /// Looks for devices in the background, and then takes the one named as `--device` names it.
  void findDevices(const std::string& preferred);
  /// Nothing until they are found.
  const std::optional<DeviceList>& devices() const { return devices_; }
  Device device() const;
  void setDevice(Device device);
  std::size_t memoryBytes() const { return memoryBytes_; }

  // A failure goes to `failure` if there is one, and else to the signal `failed`, as a device's failure always does.
  void ask(Channel channel, QObject* receiver, std::function<void(Engine&, const Job&, const Send&)> work,
           Failure failure = {});
  JobId compute(const QString& title, QObject* receiver, std::function<Reply(Engine&, const Job&)> work);
  JobId load(const QString& title, QObject* receiver, std::function<Reply(const Job&)> work, Failure failure = {});
  /// Writes small files, in order, on a thread of their own. They are never cancelled, and `work` must not throw.
  void save(QObject* receiver, std::function<Reply()> work);
  void waitForSaves() { saver_.waitForDone(); }
  void cancel(JobId id);
  void cancel(Channel channel);

  const std::map<JobId, Task>& tasks() const { return tasks_; }
  /// True once every job has ended and its replies have been acted on.
  bool isIdle() const { return unfinished_ == 0; }

 Q_SIGNALS:
  void tasksChanged();
  void deviceChanged();
  void failed(const QString& message, diptych::ErrorCode code);

 private:
  Send senderTo(QObject* receiver);
  Scheduler::Observer observer(QObject* receiver, Failure failure);
  JobId list(JobId id, const QString& title, bool writes);

  std::unique_ptr<Scheduler> scheduler_;
  QThreadPool saver_;
  std::size_t memoryBytes_;
  std::optional<DeviceList> devices_;
  std::map<JobId, Task> tasks_;
  std::map<JobId, Channel> asked_;  ///< Until they end.
  int unfinished_ = 0;
};

}  // namespace diptych

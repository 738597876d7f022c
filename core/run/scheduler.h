#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "core/data/job.h"
#include "core/engine/engine_options.h"
#include "kernels/runtime/error.h"

namespace diptych {

class Engine;

using JobId = std::uint64_t;
enum class JobState { waiting, running, done, failed, cancelled };

struct JobStatus {
  JobId id = 0;
  std::string title;
  JobState state = JobState::waiting;
  double fraction = 0;
  std::string error;                      ///< When failed.
  ErrorCode errorCode = ErrorCode::file;  ///< When failed.
  Message failure;                        ///< The fields of `error`.
};

/// Runs work in the background. Work takes its inputs by value. Observers are called on any thread, and last with
/// done, failed or cancelled; they must not call the scheduler.
class Scheduler {
 public:
  using Work = std::function<void(Engine&, const Job&)>;
  using Observer = std::function<void(const JobStatus&)>;

  explicit Scheduler(const EngineOptions& options = {});
  /// Cancels everything and waits for it.
  ~Scheduler();

  /// Later work runs on this device. Work already submitted stays where it is.
  void setDevice(Device device);
  Device device() const;

  /// Urgent work, for which `compute` jobs pause. Each channel (the view, the cursor, thumbnails) runs its work in
  /// order on a thread of its own, and keeps only the newest waiting. Running work is told that it is superseded.
  JobId preview(int channel, Work work, Observer observer = {});
  /// Long work such as an export, queued on the device's worker.
  JobId compute(std::string title, Work work, Observer observer = {});
  /// Work that needs no device, such as opening a file.
  JobId load(std::string title, std::function<void(const Job&)> work, Observer observer = {});

  void cancel(JobId id);
  void waitUntilIdle();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace diptych

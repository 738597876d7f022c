#pragma once

#include <functional>
#include <stop_token>

namespace diptych {

/// What running work knows about whoever asked for it. The default never stops and reports to nobody.
struct Job {
  std::stop_token stop;
  /// Requested when newer work waits. A preview heeds it only after it has shown something.
  std::stop_token superseded;
  /// Takes a fraction from 0 to 1, from any thread.
  std::function<void(double)> progress;
  /// Blocks while more urgent work runs.
  std::function<void()> giveWay;

  /// Called between pages: gives way, and throws if the job was cancelled.
  void checkpoint() const;
  void report(double fraction) const;
  /// The same job, with its progress mapped into a part of this one's.
  Job part(double from, double to) const;
};

}  // namespace diptych

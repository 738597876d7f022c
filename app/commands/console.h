#pragma once

#include <chrono>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "app/errors.h"
#include "core/engine/engine_options.h"
#include "core/io/write.h"

// What the commands show on a terminal.
namespace diptych {

void printWarnings(const std::vector<std::string>& warnings);
void printTimings(const Timings& timings, std::chrono::steady_clock::time_point start);

/// To a file, or to the standard output if `path` is "-".
void writeTable(const std::string& path, const std::string& csv, const WriteOptions& options);

/// Lines up rows of cells in columns, each line indented.
std::string columns(const std::vector<std::vector<std::string>>& rows, int indent = 0);

/// From the first call on, Ctrl-C and SIGTERM request this stop instead of ending the process. A second one ends it.
std::stop_token interruption();

/// Shows on standard error if that is a terminal and the work takes more than a moment, and is gone when destroyed.
class ProgressBar {
 public:
  /// With a count of `things`, it also shows their rate.
  explicit ProgressBar(bool quiet, std::int64_t things = 0);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// From any thread.
  void show(double fraction);
  /// Makes room for a message.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_, visible_ = false;
  std::int64_t things_;
  Clock::time_point start_ = Clock::now(), drawn_ = start_;
  std::mutex mutex_;
};

}  // namespace diptych

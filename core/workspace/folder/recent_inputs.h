#pragma once

#include <deque>
#include <mutex>

#include "core/data/key.h"
#include "core/io/open.h"

namespace diptych::detail {

/// Tells apart the ways to open a file.
std::string openingOf(const std::string& name, const OpenOptions& options);

/// Keeps the last few inputs open, so that what was decoded ahead is still there when it is wanted. Thread-safe.
class RecentInputs {
 public:
  /// As `openInputs`, but the same ones as before while their files have not changed. It keeps the latest `count`.
  Inputs open(const std::string& name, const std::string& labels, const OpenOptions& options, std::size_t count);

 private:
  struct Entry {
    std::string opening;
    Key stamp;
    Inputs inputs;
  };

  std::mutex mutex_;
  std::deque<Entry> entries_;  ///< The latest first.
};

}  // namespace diptych::detail

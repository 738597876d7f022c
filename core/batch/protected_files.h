#pragma once

#include <set>

#include "core/batch/stamps.h"

namespace diptych::detail {

/// Files that no output of a batch may replace. A mosaic has thousands, of which each output need only know a few.
class ProtectedFiles {
 public:
  void add(const Files& files);
  /// Those that writing an output could touch: its channels and side-car files all start as its own name does.
  Files near(const std::filesystem::path& output) const;

 private:
  std::set<std::string> places_;
};

}  // namespace diptych::detail

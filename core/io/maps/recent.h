#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/data/key.h"

namespace diptych::detail {

/// What `make` gave under this key a short while ago, or else what it gives now. An answer from PROJ takes
/// milliseconds, and every move of a slider asks for the same ones. Thread-safe.
template <class Make, class T = std::invoke_result_t<Make>>
std::shared_ptr<const T> recent(Key key, const Make& make) {
  constexpr std::size_t mostKept = 32;
  static std::mutex mutex;
  static std::map<Key, std::shared_ptr<const T>> kept;
  if (const std::scoped_lock lock(mutex); kept.contains(key)) return kept[key];
  auto made = std::make_shared<const T>(make());
  const std::scoped_lock lock(mutex);
  if (kept.size() >= mostKept) kept.clear();
  return kept[key] = made;
}

}  // namespace diptych::detail

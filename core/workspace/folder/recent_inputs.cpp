#include "core/workspace/folder/recent_inputs.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/storage/file_key.h"
#include "core/run/outline.h"
#include "core/workspace/command.h"

namespace diptych::detail {
namespace {

Key stampOf(const Inputs& inputs) {
  Key stamp;
  for (const std::filesystem::path& file : filesRead(inputs)) stamp = stamp.with(keyOfFile(file));
  return stamp;
}

}  // namespace

std::string openingOf(const std::string& name, const OpenOptions& options) {
  return name + "\n" + join(toWords(options), "\n");
}

Inputs RecentInputs::open(const std::string& name, const std::string& labels, const OpenOptions& options,
                          std::size_t count) {
  Entry entry{.opening = labels + "\n" + openingOf(name, options)};
  std::unique_lock lock(mutex_);
  if (const auto kept = std::ranges::find(entries_, entry.opening, &Entry::opening); kept != entries_.end())
    entry = *kept;
  lock.unlock();
  if (!entry.inputs.image.source || entry.stamp != stampOf(entry.inputs)) {
    entry.inputs = openInputs(name, labels, options);
    entry.stamp = stampOf(entry.inputs);
  }
  lock.lock();
  std::erase_if(entries_, [&](const Entry& other) { return other.opening == entry.opening; });
  entries_.push_front(entry);
  entries_.resize(std::min(entries_.size(), count));
  return entry.inputs;
}

}  // namespace diptych::detail

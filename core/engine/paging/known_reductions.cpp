#include "core/engine/paging/known_reductions.h"

#include <memory>
#include <utility>

namespace diptych::detail {
namespace {

thread_local KnownReductions* current = nullptr;

}  // namespace

void withKnownReductions(KnownReductions& known, const std::function<void()>& work) {
  const std::shared_ptr<void> restore(nullptr, [before = std::exchange(current, &known)](void*) { current = before; });
  work();
}

std::vector<double> knownOrFound(Key key, const std::function<std::vector<double>()>& find) {
  if (current == nullptr) return find();
  if (!current->contains(key.value())) current->emplace(key.value(), find());
  return current->at(key.value());
}

}  // namespace diptych::detail

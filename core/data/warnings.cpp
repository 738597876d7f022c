#include "core/data/warnings.h"

#include <algorithm>

namespace diptych {

void Warnings::add(const Message& message) {
  push_back(message.text());
  added_.push_back(message);
}

void Warnings::append(const Warnings& others) {
  for (const Message& message : others.messages()) add(message);
}

std::vector<Message> Warnings::messages() const {
  std::vector<Message> all;
  for (const std::string& text : *this) {
    const auto found = std::ranges::find(added_, text, &Message::text);
    all.push_back(found == added_.end() ? Message{.cause = text} : *found);
  }
  return all;
}

}  // namespace diptych

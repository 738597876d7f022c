#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "kernels/runtime/message.h"

namespace diptych {

/// Messages that can also be read and written as the plain list of their texts.
class Warnings : public std::vector<std::string> {
 public:
  using vector::vector;
  Warnings() = default;
  Warnings(std::initializer_list<std::string> texts) : vector(texts) {}
  Warnings(std::vector<std::string> texts) : vector(std::move(texts)) {}

  void add(const Message& message);
  void append(const Warnings& others);
  /// One for each text. A text that came in alone is all cause.
  std::vector<Message> messages() const;

 private:
  std::vector<Message> added_;
};

}  // namespace diptych

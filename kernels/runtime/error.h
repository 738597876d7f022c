#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "kernels/runtime/message.h"

namespace diptych {

enum class ErrorCode {
  usage,        ///< A wrong command, recipe or parameter.
  file,         ///< A file cannot be read or written.
  device,       ///< A device is missing or has failed.
  outOfMemory,  ///< A smaller piece of work may succeed.
  cancelled,
};

/// The project's one exception. `what` is its message as text.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : Error(Message{.cause = message}, code) {}
  Error(const Message& message, ErrorCode code)
      : std::runtime_error(message.text()), code_(code), message_(std::make_shared<Message>(message)) {}

  ErrorCode code() const { return code_; }
  const Message& message() const { return *message_; }
  Error within(const std::string& context) const { return {message_->within(context), code_}; }

 private:
  ErrorCode code_;
  std::shared_ptr<const Message> message_;  ///< Shared, since copying an exception must not throw.
};

inline Error usageError(const std::string& message) { return {ErrorCode::usage, message}; }
inline Error usageError(const std::string& cause, const Remedy& remedy) {
  return {{.cause = cause, .remedy = remedy}, ErrorCode::usage};
}

}  // namespace diptych

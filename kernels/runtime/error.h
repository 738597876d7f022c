#pragma once

#include <stdexcept>
#include <string>

namespace diptych {

enum class ErrorCode {
  usage,        ///< A wrong command, recipe or parameter.
  file,         ///< A file cannot be read or written.
  device,       ///< A device is missing or has failed.
  outOfMemory,  ///< A smaller piece of work may succeed.
  cancelled,
};

/// The project's one exception. Its message names the file or parameter, the cause and the remedy.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

inline Error usageError(const std::string& message) { return {ErrorCode::usage, message}; }

}  // namespace diptych

#include "app/errors.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <tuple>

#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// Some libraries print the failures that they also report, and have no switch for that.
void silenceLibraries() {
  std::cerr.rdbuf(nullptr);  // ITK, MetaIO and GDCM.
  const auto allButTiff = [](void* /*cookie*/, const char* line, std::size_t count) -> ssize_t {
    return std::string_view(line, count).starts_with("_tiff") ? count : write(STDERR_FILENO, line, count);
  };
  if (FILE* filtered = fopencookie(nullptr, "w", {.write = allButTiff})) {
    std::setvbuf(filtered, nullptr, _IOLBF, 0);
    stderr = filtered;
  }
}

/// The system has no other way to say that a mapped file has lost the bytes being read.
void leaveOverLostBytes(int /*signal*/) {
  constexpr std::string_view message = "diptych: a file was cut short, or its disk failed, while it was being read.\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return (byte < ' ' && byte != '\n') || byte == 127; }, '?');
  return text;
}

void printError(const std::string& message) { std::fputs(("diptych: " + printable(message) + "\n").c_str(), stderr); }

int runReportingErrors(const std::function<int()>& work) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk, and is cleaned up after.
  std::signal(SIGBUS, leaveOverLostBytes);
  silenceLibraries();
  try {
    return work();
  } catch (const Error& error) {
    printError(error.what());
    return error.code() == ErrorCode::usage ? 2 : error.code() == ErrorCode::cancelled ? 130 : 1;
  } catch (const std::bad_alloc&) {
    printError("out of memory. Pass a smaller --memory.");
  } catch (const std::exception& failure) {
    printError(failure.what());
  }
  return 1;
}

}  // namespace diptych

#include "core/io/storage/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/data/text.h"

namespace diptych {

std::string aboutFile(const std::filesystem::path& path, const std::string& rest) { return Message{path, rest}.text(); }

Error fileError(const std::filesystem::path& path, const std::string& rest) { return fileError(path, rest, {}); }

Error fileError(const std::filesystem::path& path, const std::string& cause, const Remedy& remedy) {
  return {Message{path, cause, remedy}, ErrorCode::file};
}

Error systemError(const std::filesystem::path& path, const std::string& participle) {
  const std::string cause = std::generic_category().message(errno);
  return fileError(path, "cannot be " + participle + ": " + cause + ".");
}

Error cutShortError(const std::filesystem::path& path, const std::string& detail) {
  std::string cause = trimmed(detail);
  if (cause.ends_with('.')) cause.pop_back();
  return fileError(path, "is cut short or damaged" + (cause.empty() ? "" : " (" + cause + ")") + ".",
                   {"Get a fresh copy."});
}

std::string extensionOf(const std::filesystem::path& path) {
  const std::string last = lowercase(path.extension());
  return last == ".gz" ? lowercase(path.stem().extension()) + last : last;
}

std::string stemOf(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.substr(0, name.size() - extensionOf(path).size());
}

File::File(std::filesystem::path path, Mode mode) : path_(std::move(path)) {
  // Without O_NONBLOCK a named pipe would hang the program.
  const int flags =
      mode == Mode::read ? O_RDONLY | O_NONBLOCK : O_RDWR | O_CREAT | (mode == Mode::create ? O_TRUNC : 0);
  descriptor_ = ::open(path_.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw systemError(path_, mode == Mode::read ? "read" : "written");
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::int64_t File::size() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) throw systemError(path_, "read");
  return status.st_size;
}

void File::read(std::int64_t offset, void* bytes, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got = pread(descriptor_, static_cast<char*>(bytes) + done, count - done, offset + done);
    if (got == 0) throw cutShortError(path_);
    if (got < 0 && errno != EINTR) throw systemError(path_, "read");
    done += std::max<ssize_t>(got, 0);
  }
}

std::string File::head(std::int64_t count) const {
  std::string bytes(std::min(count, size()), '\0');
  read(0, bytes.data(), bytes.size());
  return bytes;
}

void File::requireSize(double bytes) const {
  if (bytes <= size()) return;
  throw cutShortError(path_, "it has " + std::to_string(size()) + " bytes and should have " + toText(bytes));
}

void File::write(std::int64_t offset, const void* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t put = pwrite(descriptor_, static_cast<const char*>(bytes) + done, count - done, offset + done);
    if (put < 0 && errno != EINTR) throw systemError(path_, "written");
    done += std::max<ssize_t>(put, 0);
  }
}

void File::reserve(std::int64_t bytes) {
  errno = posix_fallocate(descriptor_, 0, bytes);
  if (errno != 0) throw systemError(path_, "written");
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw systemError(path_, "written");
}

}  // namespace diptych

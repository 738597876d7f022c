#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "kernels/runtime/error.h"

namespace diptych {

/// "'path' " and then the rest of a sentence.
std::string aboutFile(const std::filesystem::path& path, const std::string& rest);

/// An error with such a message.
Error fileError(const std::filesystem::path& path, const std::string& rest);
Error fileError(const std::filesystem::path& path, const std::string& cause, const Remedy& remedy);
/// The same for a failed system call, as in "'path' cannot be written: No space left on device."
Error systemError(const std::filesystem::path& path, const std::string& participle);
Error cutShortError(const std::filesystem::path& path, const std::string& detail = {});

/// In lower case, with its dot. A compressed file keeps both, as in ".nii.gz".
std::string extensionOf(const std::filesystem::path& path);
/// The file's name without `extensionOf` it.
std::string stemOf(const std::filesystem::path& path);

/// An open file that several threads may read and write at their own offsets.
class File {
 public:
  enum class Mode { read, create, update };

  explicit File(std::filesystem::path path, Mode mode = Mode::read);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  std::int64_t size() const;

  /// Throws unless all the bytes are there.
  void read(std::int64_t offset, void* bytes, std::size_t count) const;
  /// The first bytes, or all of a shorter file.
  std::string head(std::int64_t count) const;
  std::string contents() const { return head(size()); }
  /// Throws if the file is smaller than its header promises.
  void requireSize(double bytes) const;

  void write(std::int64_t offset, const void* bytes, std::size_t count);
  void append(std::string_view bytes) { write(size(), bytes.data(), bytes.size()); }
  /// Claims room on the disk for a file of this size.
  void reserve(std::int64_t bytes);
  /// Some file systems report a full disk only here.
  void close();

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
};

}  // namespace diptych

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/write.h"
#include "kernels/runtime/error.h"

namespace diptych {

/// A hidden folder beside an output, in which it and its side-car files are written under their final names.
/// The folder's name follows from the output's, so whatever a killed process left is cleared by the next attempt.
/// Its lock may hold on one host only, so each writer has a folder of its own within it.
class Staging {
 public:
  Staging(std::filesystem::path target, WriteOptions options);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  const std::filesystem::path& target() const { return target_; }
  /// Where to write.
  std::filesystem::path path() const { return folder_ / target_.filename(); }
  /// Rewrites a message about the staged files to speak of the final ones.
  std::string withFinalNames(const std::string& message) const;
  Error withFinalNames(const Error& error) const;

  /// Throws if any staged file may not take its name.
  void check() const;
  /// Throws if `commit` would remove a file that may be another's, such as the `.prj` of a shapefile, unasked.
  void checkObsolete(const std::vector<std::string>& obsolete) const;
  /// Moves the files into place: the main one last, or all in one step if they replace others. Side-car files named
  /// in `obsolete` would be taken to describe the new file, and go.
  void commit(const std::vector<std::string>& obsolete = {});

 private:
  std::vector<std::string> sideCars() const;

  std::filesystem::path target_, folder_;
  WriteOptions options_;
  int lock_ = -1;
};

}  // namespace diptych

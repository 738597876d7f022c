#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace diptych {

/// Replaces several files of one folder in a single step, so that a kill never leaves a header with another's data.
///
/// Each name first becomes a link to its old contents by way of one shared link. Renaming that link turns them all to
/// the new contents, and they then become ordinary files again.
class FileSwitch {
 public:
  /// `work` is a name of its own in the files' folder.
  explicit FileSwitch(std::filesystem::path work) : work_(std::move(work)) {}

  /// Gives each name the file of that name in `from`, or removes it if there is none. Returns false, and changes
  /// nothing, where the file system has no links.
  bool replace(const std::vector<std::string>& names, const std::filesystem::path& from) const;

  /// Makes ordinary files of the links that a switch has left, wherever it was stopped.
  void settle() const;

 private:
  bool prepare(const std::vector<std::string>& names, const std::filesystem::path& from) const;
  std::filesystem::path linkFor(const std::filesystem::path& name) const { return work_.filename() / "now" / name; }

  std::filesystem::path work_;
};

/// Renames a file over whatever has the name. Throws a file error.
void moveFile(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace diptych

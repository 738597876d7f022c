#pragma once

#include <map>

#include "tests/commands/support/program.h"

namespace diptych::test {

/// Starts with three pictures in the folder "in".
class BatchCommand : public Program {
 protected:
  BatchCommand() {
    for (const char* name : {"in/a.png", "in/cats/b.PNG", "in/cats/c d.png"}) writePicture(name);
    writeFile(folder / "in/notes.md", "not a picture");
  }

  void writePicture(const std::string& name, int bands = 3) const {
    std::filesystem::create_directories((folder / name).parent_path());
    writeRaster(folder / name, {.width = 20, .height = 16, .bands = bands, .type = GDT_Byte, .transform = {}}, {},
                "PNG");
  }

  /// Every file below a folder with its bytes, hidden ones too.
  std::map<std::string, std::string> contentsOf(const std::string& name) const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative(folder / name)] = readFile(entry.path());
    }
    return files;
  }

  std::vector<std::string> filesBelow(const std::string& name) const {
    std::vector<std::string> names;
    for (const auto& [file, bytes] : contentsOf(name)) names.push_back(file);
    return names;
  }

  const std::string steps = " --seed 5 -- rotate angle=-90..90";
};

}  // namespace diptych::test

#include <regex>

#include "core/data/text.h"
#include "tests/commands/support/program.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> pages() {
  std::vector<fs::path> found{DIPTYCH_DOCS_DIR "/../README.md"};
  for (const auto& entry : fs::directory_iterator(DIPTYCH_DOCS_DIR)) {
    if (entry.path().extension() == ".md") found.push_back(entry);
  }
  std::ranges::sort(found);
  return found;
}

/// The lines of a page's code blocks that call the program, also by way of `./run`. Blocks with no language hold
/// synopses, and what `./run` does itself is not the program's.
std::vector<std::string> commandsOf(const fs::path& page) {
  const std::regex call(R"(^ *(diptych|\./run(?! +(#|setup|build|test|lint|bench|package|install|help))) (.*))");
  std::vector<std::string> commands;
  bool inExample = false;
  for (const std::string& line : split(join(split(readFile(page), "\\\n"), ""), "\n")) {
    if (trimmed(line).starts_with("```")) inExample = trimmed(line) != "```";
    if (std::smatch parts; inExample && std::regex_match(line, parts, call))
      commands.push_back("diptych " + parts.str(3));
  }
  return commands;
}

class Manual : public Program {
 protected:
  /// In a folder that holds what the examples take for granted, and nothing else.
  int runExamplesOf(const fs::path& page) const {
    for (const std::string& name : namesIn(folder.path())) fs::remove_all(folder / name);
    for (const char* name : {"photos/cats", "imagesTr", "labelsTr", "tiles"}) fs::create_directories(folder / name);
    writeRaster(folder / "photos/cats/a.jpg",
                {.width = 32, .height = 24, .bands = 3, .type = GDT_Byte, .transform = {}}, {}, "JPEG");
    writeVolume(folder / "imagesTr/a_0000.nii.gz", {{4, 4, 4}, 1, "short", {}, counting(64)});
    writeVolume(folder / "labelsTr/a.nii.gz", {{4, 4, 4}, 1, "short", {}, counting(64, 2)});
    writeFile(folder / "patches.json", R"({"steps": [{"op": "object-crop", "size": [2, 2, 2]}]})");
    writeRaster(folder / "tiles/a.tif", {});
    if (readFile(page).find("-o dem.tif") == std::string::npos) writeRaster(folder / "dem.tif", {});

    const std::vector<std::string> commands = commandsOf(page);
    for (const std::string& command : commands) {
      const bool needsDisplay = command.find("--screenshot") != std::string::npos;
      EXPECT_THAT(runInShell((needsDisplay ? "xvfb-run -a -s '-screen 0 1920x1200x24' " : "") + command), succeeds())
          << page.filename() << ": " << command;
    }
    return std::ssize(commands);
  }
};

TEST_F(Manual, EveryExampleRuns) {
  int count = 0;
  for (const fs::path& page : pages()) count += runExamplesOf(page);
  EXPECT_GE(count, 18);
}

TEST_F(Manual, NoExampleHidesAmongTheSynopses) {
  const std::regex placeholder("[A-Z]{4}|   ");
  for (const fs::path& page : pages()) {
    const std::string examples = join(commandsOf(page), "\n");
    bool inBlock = false;
    for (const std::string& line : split(readFile(page), "\n")) {
      inBlock ^= trimmed(line).starts_with("```");
      if (!inBlock || !line.starts_with("diptych ") || std::regex_search(line, placeholder)) continue;
      EXPECT_THAT(examples, HasSubstr(line.substr(0, line.find('\\')))) << page.filename();
    }
  }
}

TEST_F(Manual, TheBatchPagesSampleIsTheOneThatItReproduces) {
  runExamplesOf(DIPTYCH_DOCS_DIR "/batch.md");
  EXPECT_EQ(readFile(folder / "a_3.jpg"), readFile(folder / "augmented/cats/a_3.jpg"));
}

}  // namespace
}  // namespace diptych::test

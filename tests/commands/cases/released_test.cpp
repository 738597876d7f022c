#include <nlohmann/json.hpp>

#include <set>

#include "core/data/text.h"
#include "core/steps/json.h"
#include "core/workspace/workspace_file.h"
#include "tests/commands/support/program.h"

// Each folder of `released` holds what one release offered and wrote. People depend on it, so it never changes.
namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

class Released : public Program, public testing::WithParamInterface<std::string> {
 protected:
  Released() { fs::copy(DIPTYCH_RELEASED_DIR "/" + GetParam(), folder.path(), fs::copy_options::recursive); }

  json stored(const std::string& name) const { return json::parse(readFile(folder / name)); }

  /// What may follow a command, a step or a preset, in the words of `interface.txt`.
  std::set<std::string> wordsFor(const std::string& kind, const std::string& name) const {
    std::set<std::string> words;
    if (kind == "command") {
      for (const std::string& line : split(run(name + " --help").out, "\n")) {
        if (line.starts_with("  -")) words.insert(split(trimmed(line), " ").front());
      }
      return words;
    }
    const json declared = json::parse(run("ops --json " + name).out);
    if (kind == "preset") return declared["words"];
    for (const json& parameter : declared["parameters"]) {
      const std::string key = parameter["name"];
      words.insert(key + "=" + (parameter["default"].is_null() ? "" : parameter["default"].get<std::string>()));
      for (const json& choice : parameter["choices"]) words.insert(key + ":" + choice.get<std::string>());
    }
    return words;
  }
};

INSTANTIATE_TEST_SUITE_P(, Released, testing::Values("0.1", "0.2"),
                         [](const auto& test) { return join(split(test.param, "."), "_"); });

/// Later releases may add names, and write a later format.
void expectAllOf(const json& old, const json& now) {
  const json flat = now.flatten(), wanted = old.flatten();
  for (const auto& [place, value] : wanted.items()) {
    if (place.ends_with("/format")) continue;
    const json found = flat.value(place, json());
    if (value.is_number_float() && found.is_number()) {
      EXPECT_NEAR(found.get<double>(), value.get<double>(), 1e-9) << place;
    } else {
      EXPECT_EQ(found, value) << place;
    }
  }
}

TEST_P(Released, OptionsStepsDefaultsAndPresetsRemain) {
  for (const std::string& line : split(trimmed(readFile(folder / "interface.txt")), "\n")) {
    const std::vector<std::string> words = split(line, " ");
    EXPECT_THAT(wordsFor(words[0], words[1]), testing::IsSupersetOf(std::set(words.begin() + 2, words.end())))
        << words[1];
  }
}

TEST_P(Released, ARecipeAndAWorkspaceOpenWhole) {
  expectAllOf(stored("recipe.json"), json::parse(toJson(loadRecipe(folder / "recipe.json"))));
  expectAllOf(stored("work.diptych"), json::parse(toJson(loadWorkspace(folder / "work.diptych"), folder.path())));
}

TEST_P(Released, ASeedDrawsWhatItDrew) {
  ASSERT_THAT(run("apply sample:photo --recipe recipe.json -o now.png --record now.json"), succeeds());
  expectAllOf(stored("record.json"), stored("now.json"));
  EXPECT_LE(largestDifference(readRaster(folder / "now.png").values, readRaster(folder / "result.png").values), 1);
}

TEST_P(Released, ABatchResumes) {
  EXPECT_EQ(
      run("batch sample:photo --out-dir batch --count 3 --seed 7 --format png --type uint8 -- resized-crop size=4").out,
      "1 written, 2 already there, 0 failed\n");
}

}  // namespace
}  // namespace diptych::test

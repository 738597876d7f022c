#include "app/arguments/command_line.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>

#include "app/arguments/options.h"
#include "core/data/text.h"

namespace diptych {
namespace {

const Option& findOption(const std::string& typed) {
  const std::string name = typed == "-h" ? "--help" : typed == "--output" ? "-o" : typed;
  std::vector<std::string> names;
  for (const Option& option : options()) {
    if (option.name == name) return option;
    names.push_back(option.name);
  }
  const std::string hint = suggestion(name, names);
  throw usageError("unknown option '" + name + "'." + (hint.empty() ? " See diptych --help." : hint));
}

/// Options may follow "--" too, so there only a word that is none can be a name.
bool isNameWithDash(const std::string& word) {
  std::error_code ignored;
  const std::string name = word.substr(0, word.find('='));
  const bool isOption = name == "-h" || name == "--output" || std::ranges::count(options(), name, &Option::name) > 0;
  return !isOption && (!word.starts_with("--") || std::filesystem::exists(word, ignored));
}

bool isPlain(const CommandLine::Word& word) { return word.option.empty(); }

}  // namespace

CommandLine::CommandLine(const std::vector<std::string>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--") {
      words_.push_back({*word});
    } else if (!word->starts_with('-') || (has("--") && isNameWithDash(*word))) {
      words_.push_back({"", *word});
    } else {
      const std::size_t equals = word->find('=');
      const std::string name = word->substr(0, equals);
      const Option& option = findOption(name);
      const bool attached = equals != std::string::npos;
      if (option.value.empty() && attached) throw usageError(option.name + " takes no value.");
      const bool follows = !option.value.empty() && !attached;
      if (follows && (word + 1 == words.end() || word[1].starts_with("--"))) {
        throw usageError(option.name + " needs a value: " + option.value + ".");
      }
      words_.push_back({option.name, attached ? word->substr(equals + 1) : follows ? *++word : ""});
    }
  }
  takeLayersOptions();
}

void CommandLine::takeLayersOptions() {
  constexpr std::array ofLayers{"--kind", "--crs",     "--nodata", "--series", "--exif",    "--layout",
                                "--band", "--heights", "--uneven", "--field",  "--variable"};
  const std::vector<std::string> layers = all("--with");
  for (Word& word : words_) {
    const std::size_t equals = word.value.find('=');
    if (equals == std::string::npos || std::ranges::count(ofLayers, word.option) == 0) continue;
    const std::string start = word.value.substr(0, equals + 1);
    if (std::ranges::none_of(layers, [&](const std::string& layer) { return layer.starts_with(start); })) continue;
    word = layersWords_.emplace_back(word.option, word.value.substr(equals + 1), word.value.substr(0, equals));
  }
  std::erase_if(words_, [](const Word& word) { return !word.layer.empty(); });
}

CommandLine CommandLine::ofLayer(const std::string& name) const {
  CommandLine line(std::vector<std::string>{});
  for (const Word& word : layersWords_) {
    if (word.layer == name) line.words_.push_back(word);
  }
  return line;
}

std::vector<std::string> CommandLine::plainWords() const { return all(""); }

std::string CommandLine::takeFirst(const std::string& what) {
  const auto first = std::ranges::find_if(words_, isPlain);
  if (first == words_.end()) throw usageError(what + " is missing. See diptych --help.");
  std::string value = first->value;
  words_.erase(first);
  return value;
}

std::vector<std::string> CommandLine::takeUntilSeparator() {
  const auto separator = std::ranges::find(words_, "--", &Word::option);
  std::vector<std::string> taken;
  for (auto word = words_.begin(); word != separator; ++word) {
    if (isPlain(*word)) taken.push_back(word->value);
  }
  words_.erase(std::remove_if(words_.begin(), separator, isPlain), separator);
  return taken;
}

void CommandLine::requireOptionsOf(const std::string& command) const {
  const auto wrong = std::ranges::find_if(words_, [&](const Word& word) {
    return !isPlain(word) && word.option != "--" && !findOption(word.option).appliesTo(command);
  });
  if (wrong == words_.end()) return;
  throw usageError(wrong->option + " does not apply to " + command + ". See diptych " + command + " --help.");
}

void CommandLine::requireNoMoreWords() const {
  if (has("")) throw usageError("unexpected word '" + plainWords().front() + "'. See diptych --help.");
}

std::vector<std::string> CommandLine::all(const std::string& option) const {
  std::vector<std::string> values;
  for (const Word& word : words_) {
    if (word.option == option) values.push_back(word.value);
  }
  return values;
}

std::string CommandLine::text(const std::string& option, const std::string& otherwise) const {
  return has(option) ? all(option).back() : otherwise;
}

std::optional<double> CommandLine::number(const std::string& option) const {
  if (!has(option)) return std::nullopt;
  const std::optional<double> value = toNumber(text(option));
  if (!value) throw usageError(option + " takes a number, not '" + text(option) + "'.");
  return value;
}

std::optional<std::uint64_t> CommandLine::whole(const std::string& option, std::uint64_t low,
                                                std::uint64_t high) const {
  if (!has(option)) return std::nullopt;
  const std::string word = text(option);
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (failure != std::errc{} || end != word.data() + word.size() || value < low || value > high) {
    throw usageError(option + " takes a whole number from " + std::to_string(low) + " to " + std::to_string(high) +
                     ", not '" + word + "'.");
  }
  return value;
}

std::string CommandLine::choice(const std::string& option) const {
  const std::vector<std::string> choices = split(findOption(option).value, "|");
  if (has(option) && std::ranges::count(choices, text(option)) == 0) {
    throw usageError(option + " takes one of " + join(choices, ", ") + ", not '" + text(option) + "'.");
  }
  return text(option);
}

}  // namespace diptych

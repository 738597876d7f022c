#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/runtime/error.h"

namespace diptych {

/// The words of a command line, kept in order because the place of `-o` among the steps has a meaning.
/// Every failure is a usage error.
class CommandLine {
 public:
  struct Word {
    std::string option;  ///< Empty for a plain word, and "--" for that separator.
    std::string value;
    std::string layer;  ///< Whose option it is, as in `--kind ct=labels`; empty for the input's.
  };

  explicit CommandLine(const std::vector<std::string>& words);

  const std::vector<Word>& words() const { return words_; }
  std::vector<std::string> plainWords() const;
  /// The options of one layer, as if they were the input's.
  CommandLine ofLayer(const std::string& name) const;

  /// Removes the first plain word and returns it. `what` names it if it is missing.
  std::string takeFirst(const std::string& what);
  /// Removes and returns the plain words before any "--".
  std::vector<std::string> takeUntilSeparator();
  /// Throws if an option does not apply to a command.
  void requireOptionsOf(const std::string& command) const;
  /// Throws if plain words are left.
  void requireNoMoreWords() const;

  bool has(const std::string& option) const { return !all(option).empty(); }
  std::vector<std::string> all(const std::string& option) const;
  /// These take the last value given.
  std::string text(const std::string& option, const std::string& otherwise = {}) const;
  std::optional<double> number(const std::string& option) const;
  std::optional<std::uint64_t> whole(const std::string& option, std::uint64_t low, std::uint64_t high) const;
  /// One of the words that the option's declaration lists, or empty.
  std::string choice(const std::string& option) const;

 private:
  void takeLayersOptions();

  std::vector<Word> words_, layersWords_;
};

}  // namespace diptych

#include "core/io/storage/number_table.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/text_file.h"
#include "core/io/storage/typed_numbers.h"

namespace diptych {
namespace {

using Cells = std::vector<std::string>;
/// Which cells of a line are numbers.
using Pattern = std::vector<bool>;

std::optional<double> numberIn(const std::string& cell) {
  const std::optional<double> number = typedNumber(cell);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

Pattern patternOf(const Cells& cells) {
  Pattern pattern;
  for (const std::string& cell : cells) pattern.push_back(numberIn(cell).has_value());
  return pattern;
}

bool isComment(std::string_view line) { return trimmed(line).starts_with('#'); }

struct Dialect {
  char separator = ',';
  Pattern pattern;
  std::size_t score = 0;
};

/// The separator under which most lines agree on two or more numbers and least is left over.
Dialect findDialect(const std::vector<std::string_view>& lines) {
  Dialect best;
  for (const char separator : {';', '\t', ' ', ','}) {
    std::map<Pattern, std::size_t> votes;
    for (const std::string_view line : lines) {
      if (line.empty() || isComment(line)) continue;
      const Cells cells = cellsOf(line, separator);
      // In "1, 2, 3" the commas are separators, though "1," alone would pass for a number.
      if (std::ranges::none_of(cells, [](const std::string& cell) { return cell.ends_with(','); }))
        ++votes[patternOf(cells)];
    }
    for (const auto& [pattern, count] : votes) {
      const std::size_t score = 2 * count + (std::ranges::count(pattern, false) == 0);
      if (std::ranges::count(pattern, true) >= 2 && score > best.score) best = {separator, pattern, score};
    }
  }
  return best;
}

/// The cells of a line above the rows, as they stand over the columns if they do.
Cells headingsOf(std::string_view line, const Cells& cells, const Dialect& dialect) {
  Cells headings;
  for (const std::string& cell : cells) {
    // Where blanks separate, they also part a name from its unit.
    const bool isUnit = dialect.separator == ' ' && !headings.empty() && cell.find_first_of("([") == 0 &&
                        headings.back().find_first_of("([") != 0;
    if (isUnit) {
      headings.back() += " " + cell;
    } else {
      headings.push_back(cell);
    }
  }
  // R quotes its headings, and has none for the rows' names.
  if (line.starts_with('"') && headings.size() + 1 == dialect.pattern.size()) headings.insert(headings.begin(), "");
  return headings;
}

Cells numericColumns(const Cells& cells, const Pattern& pattern) {
  Cells numeric;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (pattern[column]) numeric.push_back(cells[column]);
  }
  return numeric;
}

}  // namespace

NumberTable readNumberTable(const std::filesystem::path& path) {
  const std::string text = readShortTextFile(path);
  const std::vector<std::string_view> lines = linesOf(text);
  const Dialect dialect = findDialect(lines);
  if (dialect.score == 0) throw fileError(path, "holds no rows of two or more numbers.");

  NumberTable table;
  CommaEvidence commas;
  for (std::size_t number = 0; number < lines.size(); ++number) {
    const bool comment = isComment(lines[number]);
    const Cells cells = cellsOf(lines[number].substr(comment ? lines[number].find('#') + 1 : 0), dialect.separator);
    const Pattern pattern = patternOf(cells);
    if (cells.empty() || (comment && (!table.rows.empty() || pattern == dialect.pattern))) continue;
    const bool isRow = pattern == dialect.pattern;
    const bool isDamagedRow =
        !comment && 2 * std::ranges::count(pattern, true) > std::ssize(pattern) && pattern.size() > 1;
    if (!isRow && (!table.rows.empty() || isDamagedRow)) {
      throw fileError(path,
                      "has other columns in line " + std::to_string(number + 1) + " than in the rest: '" +
                          std::string(lines[number].substr(0, 60)) + "'.",
                      {"Mend or remove that line."});
    }
    if (isRow) {
      std::vector<double>& row = table.rows.emplace_back();
      for (const std::string& cell : numericColumns(cells, pattern)) {
        commas.see(cell);
        row.push_back(*numberIn(cell));
      }
    } else if (const Cells headings = headingsOf(lines[number], cells, dialect);
               headings.size() == dialect.pattern.size()) {
      table.headings.push_back(numericColumns(headings, dialect.pattern));
    } else {
      table.titles.emplace_back(lines[number]);
    }
  }
  // Semicolons are what spreadsheets with decimal commas separate by.
  if (dialect.separator != ';') commas.requireDecimal(path);
  return table;
}

}  // namespace diptych

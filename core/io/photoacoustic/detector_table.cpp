#include "core/io/photoacoustic/detector_table.h"

#include <algorithm>

#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "core/io/storage/number_table.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

/// By axis; -1 for one that the table lacks.
using Columns = std::array<int, 3>;

/// The words of a heading such as "Position X (mm)", in lower case.
std::vector<std::string> wordsOf(const std::string& heading) {
  std::string text = lowercase(heading);
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < 'a' || (letter > 'z' && letter < 128); }, ' ');
  std::vector<std::string> words = split(text, " ");
  std::erase(words, "");
  return words;
}

/// Which of some cells name each axis.
Columns namedColumns(const std::vector<std::string>& cells) {
  Columns columns{-1, -1, -1};
  for (int index = 0; index < std::ssize(cells); ++index) {
    const std::vector<std::string> words = wordsOf(cells[index]);
    for (int axis = 0; axis < 3; ++axis) {
      if (columns[axis] < 0 && std::ranges::count(words, std::string{"xyz"[axis]}) > 0) columns[axis] = index;
    }
  }
  return columns;
}

int namedAxes(const std::vector<std::string>& cells) { return 3 - std::ranges::count(namedColumns(cells), -1); }

std::optional<double> unitIn(const std::string& text) {
  for (const std::string& word : wordsOf(text)) {
    if (word == "in") continue;  // As in "x in mm".
    if (const std::optional<double> millimetres = millimetresPerUnit(word)) return millimetres;
  }
  return std::nullopt;
}

/// A heading that stands over no column cannot be followed, so it may say nothing that would change the reading.
void requireNoLooseHeading(const NumberTable& table, const fs::path& path) {
  for (const std::string& title : table.titles) {
    const int axes = namedAxes(wordsOf(title));
    if (axes < 2 || (axes == std::ssize(table.rows.front()) && unitIn(title).value_or(1) == 1)) continue;
    throw fileError(path, "has a heading that does not fit its columns: '" + title.substr(0, 60) + "'.",
                    {"Give each column one, such as x_mm."});
  }
}

}  // namespace

std::vector<Vec3> readDetectors(const fs::path& path) {
  const NumberTable table = readNumberTable(path);
  const std::size_t count = table.rows.front().size();
  const auto namesAxes = [](const std::vector<std::string>& line) { return namedAxes(line) >= 2; };
  const auto names = std::ranges::find_if(table.headings, namesAxes);
  const bool isNamed = names != table.headings.end();
  if (!isNamed) requireNoLooseHeading(table, path);
  if (!isNamed && count > 3) {
    throw fileError(path, "has " + std::to_string(count) + " columns of numbers.", {"Head three of them x, y and z."});
  }
  const Columns columns = isNamed ? namedColumns(*names) : Columns{0, 1, count == 3 ? 2 : -1};

  std::vector<Vec3> detectors(table.rows.size());
  for (int axis = 0; axis < 3; ++axis) {
    if (columns[axis] < 0) continue;
    // The unit is beside the name, or in a line below it.
    std::string heading;
    for (auto line = names; line != table.headings.end(); ++line) heading += (*line)[columns[axis]] + " ";
    if (!unitIn(heading) && heading.find_first_of("([") != std::string::npos) {
      throw fileError(path, "has no known unit in '" + trimmed(heading).substr(0, 60) + "'.", {"Use m, cm, mm or um."});
    }
    const double millimetres = unitIn(heading).value_or(1);
    for (std::size_t row = 0; row < detectors.size(); ++row)
      detectors[row][axis] = table.rows[row][columns[axis]] * millimetres;
  }
  return detectors;
}

}  // namespace diptych

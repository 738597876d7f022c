#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/terrain/cells.h"

// The lines of a colour file, as people and spreadsheets save them.
namespace diptych::detail {

using Fields = std::vector<std::string>;

/// In lower case, without a comment.
Fields colourFieldsOf(std::string_view text);

/// From a name, or from three or four levels. A label may follow the alpha, as QGIS writes it.
std::optional<kernels::Rgba> colourOf(std::span<const std::string> fields);

/// A cell such as #DIV/0!, which would pass for a comment. Empty if there is none.
std::string spreadsheetErrorIn(std::string_view line);

/// Where a table has its columns.
class ColourHeading {
 public:
  /// False unless the line names red, green, blue and one more column.
  bool read(std::string_view line);
  /// The height, red, green, blue and perhaps alpha of a row.
  Fields inUsualOrder(const Fields& row) const;

 private:
  std::vector<std::size_t> order_;
  std::size_t columns_ = 0;
};

}  // namespace diptych::detail

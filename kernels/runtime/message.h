#pragma once

#include <string>
#include <utility>

namespace diptych {

struct Remedy {
  /// What it asks the user to set. The window has its own words for each.
  enum class Setting { none, overwrite, startAfresh, mosaic, crs, crsInDegrees, exif, kind, labels, layers };

  std::string text;  ///< Whole sentences, in the command line's terms.
  Setting setting = Remedy::Setting::none;
  std::string parameter;  ///< Of the terrain steps, if giving it to them answers the warning.

  bool operator==(const Remedy&) const = default;
};

/// An error or a warning. Code looks at its fields, and only people at its `text`.
struct Message {
  std::string file;   ///< What it is about. May be empty.
  std::string cause;  ///< Continues a sentence that starts with the file's name, if there is one.
  Remedy remedy;
  std::string context;  ///< Where it arose: a step's id, or a recipe's file. May be empty.

  std::string text() const {
    return (context.empty() ? "" : context + ": ") + (file.empty() ? "" : "'" + file + "' ") + cause +
           (remedy.text.empty() ? "" : " " + remedy.text);
  }

  Message within(const std::string& outer) const {
    return {file, cause, remedy, context.empty() ? outer : outer + ": " + context};
  }

  bool operator==(const Message&) const = default;
};

}  // namespace diptych

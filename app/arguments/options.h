#pragma once

#include <string>
#include <vector>

namespace diptych {

/// The one declaration from which parsing and help are made.
struct Option {
  std::string name;      ///< With its dashes.
  std::string value;     ///< What it takes, as help shows it; empty for a switch.
  std::string commands;  ///< Those that take it, separated by spaces; empty for all.
  std::string help;

  bool appliesTo(const std::string& command) const;
};

const std::vector<Option>& options();

}  // namespace diptych

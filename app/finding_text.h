#pragma once

#include "core/data/text.h"
#include "core/steps/outcome.h"

namespace diptych {

/// As the commands print it: "speed = 1536 m/s".
inline std::string findingText(const Finding& finding) {
  return finding.parameter + " = " + toText(finding.value, 6) + " " + finding.unit;
}

}  // namespace diptych

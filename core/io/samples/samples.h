#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"

// Data that the program generates, so that there is always something to try.
namespace diptych {

struct Sample {
  std::string name;   ///< As typed: "sample:terrain".
  std::string title;  ///< As shown.
  Inputs (*make)();
};

const std::vector<Sample>& samples();

bool isSampleName(const std::string& name);
/// The values are generated when first read. The metadata has "synthetic". Throws a usage error for an unknown name.
Inputs openSample(const std::string& name);

}  // namespace diptych

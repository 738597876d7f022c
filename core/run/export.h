#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/data/job.h"
#include "core/data/warnings.h"
#include "core/io/write.h"
#include "core/run/outline.h"

namespace diptych {

class Engine;

/// One result to write. Empty paths are not written.
struct Output {
  Recipe recipe;
  std::filesystem::path path;
  std::optional<ValueType> type;
  std::optional<Region> region;  ///< Only this part of the result.
  std::filesystem::path labelsPath;
  std::filesystem::path displacementPath;
  std::filesystem::path recordPath;
};

struct ExportReport {
  Warnings warnings;  ///< From steps and formats, without the inputs' own.
  std::vector<Finding> findings;
  std::vector<Recipe> records;       ///< Each output's recipe with its draws filled in.
  std::vector<std::string> remarks;  ///< What steps measured on the way, for people.
};

/// Writes all outputs in one sweep over the input, and names them only when all are complete. The inputs' files are
/// protected. Throws `Error`.
ExportReport exportOutputs(Engine& engine, const Inputs& inputs, const std::vector<Output>& outputs,
                           const WriteOptions& options, const Job& job = {});

}  // namespace diptych

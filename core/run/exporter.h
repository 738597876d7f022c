#pragma once

#include <functional>
#include <list>

#include "core/engine/paging/sweep.h"
#include "core/run/export.h"
#include "core/run/output_file.h"

namespace diptych {
struct Plan;
}

namespace diptych::detail {

/// A file, and the pass that fills it.
struct ExportTarget {
  ExportTarget(PassPtr values, const std::filesystem::path& path, const Description& description, const Region& part,
               const WriteOptions& options)
      : pass(std::move(values)), file(path, description, part, options), region(file.region()) {}

  PassPtr pass;
  OutputFile file;
  Region region;                             ///< Of the pass.
  std::function<Tile(const Tile&)> convert;  ///< From the pass's tiles to the file's, if they differ.
  Turnstile turnstile;
};

/// Fills some files in one sweep, and names them only when all are complete.
class Exporter {
 public:
  Exporter(Engine& engine, WriteOptions options) : engine_(engine), options_(std::move(options)) {}

  /// Plans an output's recipe, and notes for the report what its steps have to say.
  Plan plan(const Inputs& inputs, const Output& output, const Job& job);
  ExportTarget& add(const std::filesystem::path& path, PassPtr pass, const Description& description,
                    const Region& part);
  void write(const Job& job);
  ExportReport commit();

  ExportReport report;

 private:
  void writeTogether(const Region& region, const std::vector<ExportTarget*>& targets, const Job& job);

  Engine& engine_;
  WriteOptions options_;
  std::list<ExportTarget> targets_;
};

}  // namespace diptych::detail

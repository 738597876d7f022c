#include "core/batch/store.h"

#include <list>

#include "core/run/output_file.h"
#include "kernels/runtime/error.h"

namespace diptych {

Warnings storeSample(const SampleResult& sample, const Output& output, const WriteOptions& options,
                     const std::stop_token& stop) {
  if (!sample.error.empty())
    throw Error(sample.failure.cause.empty() ? Message{.cause = sample.error} : sample.failure, ErrorCode::file);
  if (!output.labelsPath.empty() && !sample.labels) {
    throw usageError("there are no labels to write to '" + output.labelsPath.string() + "'.");
  }
  std::list<detail::OutputFile> files;
  const auto write = [&](const Dataset& dataset, const std::filesystem::path& path) {
    const Description& description = dataset.description;
    const Region whole = description.whole();
    const Buffer values(dataset.source, const_cast<std::byte*>(dataset.source->resident(stop)));
    detail::OutputFile& file = files.emplace_back(path, description, whole, options);
    file.write(file.encoded({values, whole, whole, description.channels, description.encoding}));
    file.finish(stop);
  };
  write(sample.image, output.path);
  if (!output.labelsPath.empty()) write(*sample.labels, output.labelsPath);

  Warnings warnings = sample.warnings;
  for (detail::OutputFile& file : files) file.commit(warnings);
  return warnings;
}

}  // namespace diptych

#include "core/batch/store.h"

#include "core/io/storage/file.h"
#include "kernels/runtime/error.h"
#include "kernels/runtime/rows.h"

namespace diptych {
namespace {

OpenSink writeUnnamed(const Dataset& dataset, const std::filesystem::path& path, const WriteOptions& options,
                      const std::stop_token& stop) {
  const Description& description = dataset.description;
  OpenSink open = createSink(path, description, options);
  const std::byte* values = dataset.source->resident(stop);
  std::vector<std::byte> converted;
  if (open.encoding != description.encoding) {
    const std::int64_t count = description.whole().cells() * description.channels;
    converted.resize(count * bytesOf(open.encoding.type));
    if (kernels::convertValues(values, description.encoding, converted.data(), open.encoding, count) > 0) {
      open.warnings.add({path, "cannot hold some of its values, which were saturated."});
    }
    values = converted.data();
  }
  open.sink->write(description.whole(), values);
  open.sink->finish(stop);
  return open;
}

}  // namespace

std::vector<std::string> storeSample(const SampleResult& sample, const Output& output, const WriteOptions& options,
                                     const std::stop_token& stop) {
  if (!sample.error.empty()) throw Error(ErrorCode::file, sample.error);
  std::vector<OpenSink> files;
  files.push_back(writeUnnamed(sample.image, output.path, options, stop));
  if (!output.labelsPath.empty()) {
    if (!sample.labels) throw usageError("there are no labels to write to '" + output.labelsPath.string() + "'.");
    files.push_back(writeUnnamed(*sample.labels, output.labelsPath, options, stop));
  }
  std::vector<std::string> warnings = sample.warnings;
  for (const OpenSink& file : files) {
    file.sink->commit();
    warnings.insert(warnings.end(), file.warnings.begin(), file.warnings.end());
  }
  return warnings;
}

}  // namespace diptych

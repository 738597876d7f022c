#pragma once

#include "core/batch/annotation_files.h"
#include "core/batch/stamps.h"

namespace diptych::detail {

/// What is known of a sample for training on it.
struct SampleTruth {
  std::optional<std::int64_t> classNumber;
  std::optional<AnnotatedOutput> annotated;
};

/// What a manifest says of one finished sample.
struct ManifestLine {
  std::vector<std::string> outputs;  ///< These two are relative to their folders.
  std::string labels;
  BatchItem source;  ///< With the layers that all inputs share.
  std::int64_t sample = 0;
  std::string settings;
  /// Release 0.1.0 wrote none of the rest.
  std::optional<InputStamps> stamps;
  std::uintmax_t bytes = 0;
  std::uint32_t checksum = 0;
  SampleTruth truth;
};

/// Nothing for a damaged line, whose sample is made again.
std::optional<ManifestLine> parseManifestLine(const std::string& text);
std::string toText(const ManifestLine& line, const Recipe& record);

/// Fills in the size and the checksum of the line's files.
void measureOutputs(const Batch& batch, ManifestLine& line);
/// True if the files are as they were written. Only those that have changed since their manifest did are read.
bool outputsAreIntact(const Batch& batch, const ManifestLine& line, const std::filesystem::path& manifest);
/// For a line without stamps.
bool isOlderThanInput(const Batch& batch, const ManifestLine& line, const BatchItem& item);

}  // namespace diptych::detail

#pragma once

#include <mutex>

#include "core/batch/annotation_files.h"
#include "core/batch/items.h"
#include "core/batch/protected_files.h"
#include "core/batch/tiles.h"
#include "core/run/export.h"

namespace diptych {

/// An input while its samples are being made. They share its decoded values, and the last one lets go of them.
struct OpenItem {
  const BatchItem& item;
  std::once_flag opening;
  Inputs inputs;
  std::optional<Region> region;  ///< Its part of a mosaic.
  std::exception_ptr failure;
  std::once_flag stamping;
  detail::InputStamps stamps;  ///< From before any value was read.
};

struct SampleTask {
  std::shared_ptr<OpenItem> open;
  std::int64_t sample = 0;
};

/// A sample whose input is open and whose files are named.
struct PlannedSample {
  std::shared_ptr<OpenItem> open;
  Output output;
  WriteOptions writing;
  std::vector<std::string> files;  ///< These two are relative to their folders.
  std::string labelsName;
  std::size_t bytes = 0;  ///< Of its input and its result.
};

/// Opens the inputs of a batch, and works out each sample's recipe and files. Thread-safe.
class SamplePlanner {
 public:
  /// Opens the layers that all inputs share, and the mosaic if the batch is of one.
  SamplePlanner(const Batch& batch, const std::vector<BatchItem>& items, Warn warn);
  SamplePlanner(const Batch& batch, const std::vector<BatchItem>& items, std::function<void(const Message&)> warn);

  /// Makes the folders for the sample's outputs. Throws what is wrong with its input or its recipe.
  PlannedSample plan(const SampleTask& task);
  /// Warns if any of the inputs that were opened are tiles that touch.
  void warnOfSeams();
  const std::optional<detail::AnnotationFiles>& annotations() const { return annotations_; }
  /// Of the files that are read for every input.
  const std::string& sharedStamp() const { return sharedStamp_; }

 private:
  void openTiles(const std::vector<BatchItem>& items);
  void openAnnotations(const std::vector<BatchItem>& items);
  void open(OpenItem& opened);
  void share(Dataset& dataset);
  void passOn(const Warnings& warnings) const;

  const Batch& batch_;
  std::function<void(const Message&)> warn_;
  std::map<std::string, Dataset> sharedLayers_;
  std::optional<Dataset> mosaic_;
  std::optional<detail::AnnotationFiles> annotations_;
  detail::ProtectedFiles protected_;
  std::string sharedStamp_;
  WriteOptions writing_;
  std::mutex mutex_;
  std::vector<Footprint> footprints_;
};

}  // namespace diptych

#pragma once

#include "core/feed/loader.h"
#include "core/run/output_pass.h"

namespace diptych::detail {

struct LoadedBatch {
  std::vector<Visit> visits;  ///< Of the samples that it holds, which are those that did not fail.
  std::optional<Tensor> images, labels, classes;
  std::vector<Annotations> annotations;  ///< One for each sample.
  Warnings warnings;
  std::vector<std::pair<Visit, Error>> failures;
};

/// One batch while several threads fill it, each its own samples.
class BatchInMaking {
 public:
  BatchInMaking(Loader& loader, std::vector<Visit> visits);

  struct Sample {
    Visit visit;
    std::optional<std::int64_t> classNumber;
    Annotations annotations;
    std::optional<Error> failure;
  };
  Sample& operator[](std::int64_t slot) { return samples_[slot]; }
  std::int64_t size() const { return std::ssize(samples_); }

  /// Makes room for the batch, if this is its first sample. Throws a usage error if an earlier one had another form.
  void admit(Stream& stream, std::int64_t slot, const Description& image, const Description* labels);
  /// After `admit`.
  const LoadedBatch& tensors() const { return loaded_; }
  void warn(const Message& warning);

  /// Counts some samples as made. With the last, it closes the gaps of those that failed, and adds the classes.
  void finish(Stream& stream, std::int64_t count);
  LoadedBatch take() { return std::move(loaded_); }

 private:
  struct Form {
    Region region;
    int channels;
    Element element;
    std::optional<Region> labels;
    bool operator==(const Form&) const = default;
  };

  Tensor allocate(Stream& stream, const Description& data, Element element, bool hasChannels) const;
  std::string describe(std::int64_t slot, const Form& form) const;
  void addClasses(Stream& stream);

  Loader& loader_;
  std::vector<Sample> samples_;
  std::mutex mutex_;  // For what follows.
  std::optional<std::pair<std::int64_t, Form>> first_;
  std::int64_t made_ = 0;
  LoadedBatch loaded_;
};

}  // namespace diptych::detail

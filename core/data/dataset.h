#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "core/data/description.h"
#include "core/data/warnings.h"

namespace diptych {

/// How a source can be read.
enum class Access {
  random,      ///< Any block at any time, from several threads at once.
  sequential,  ///< Blocks are cheap only in order, from one thread at a time.
  whole,       ///< Only all at once: `resident` holds the values.
};

/// The values of a dataset, in their stored type. Thread-safe. Failures and stop requests throw `Error`.
class Source {
 public:
  Source();
  virtual ~Source() = default;

  /// Tells sources apart in caches, which an address could not once it is reused.
  std::uint64_t serial() const { return serial_; }

  virtual Access access() const = 0;
  /// The unit in which values are decoded. The engine asks for whole blocks, and caches them.
  virtual Index block() const = 0;
  /// Fills a dense array of `region`.
  virtual void read(const Region& region, std::byte* values, std::stop_token stop) const = 0;
  /// For `Access::whole`: all values as one dense array, decoded on the first call, valid while the source lives.
  virtual const std::byte* resident(std::stop_token /*stop*/) const { return nullptr; }
  /// Approximate values on the grid coarsened by `factor` in x and y, if the file makes those cheaper than reading all.
  virtual std::shared_ptr<const Source> overview(std::int64_t /*factor*/) const { return nullptr; }

 private:
  std::uint64_t serial_;
};

/// Takes the values of one output. Calls come from any thread but one at a time, and cover each cell once.
/// Nothing appears under the final name until `commit`; a sink destroyed before that leaves nothing behind.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Regions are aligned to this whenever memory allows.
  virtual Index block() const = 0;
  virtual void write(const Region& region, const std::byte* values) = 0;
  /// Completes the file under its temporary name. All that is slow or likely to fail happens here.
  virtual void finish(std::stop_token stop) = 0;
  /// Gives the finished file its name.
  virtual void commit() = 0;
};

/// An immutable description and a source of values. Copies are cheap and share the source.
struct Dataset {
  Description description;
  std::shared_ptr<const Source> source;
  std::string name;                          ///< As the user gave it: a path, or "sample:terrain".
  std::vector<std::filesystem::path> files;  ///< Every file that it reads, none of which an output may replace.
  Warnings warnings;
};

/// What a recipe works on.
struct Inputs {
  Dataset image;
  std::optional<Dataset> labels;
  std::map<std::string, Dataset> layers;  ///< Further inputs, by the names that steps know them by.

  /// Of them all.
  Warnings warnings() const;
};

/// A dataset over a dense array in the description's encoding, which `values` keeps alive.
Dataset datasetInMemory(Description description, std::shared_ptr<const std::byte> values, std::string name = {});

template <class T>
Dataset datasetInMemory(Description description, std::vector<T> values, std::string name = {}) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return datasetInMemory(std::move(description), {owner, reinterpret_cast<const std::byte*>(owner->data())},
                         std::move(name));
}

/// Throws `ErrorCode::cancelled` if a stop was requested.
void throwIfStopped(const std::stop_token& stop);

}  // namespace diptych

#pragma once

#include <atomic>
#include <filesystem>

#include "core/engine/passes/tile.h"
#include "core/io/write.h"

namespace diptych::detail {

/// Puts dense tiles in host memory into another encoding, and counts what that loses. Thread-safe.
class Converter {
 public:
  explicit Converter(const Encoding& encoding, bool areLabels = false) : encoding_(encoding), areLabels_(areLabels) {}

  Tile operator()(const Tile& tile);
  /// Each has no file yet.
  std::vector<Message> losses() const;

 private:
  void noteFractions(const Tile& tile);

  Encoding encoding_;
  bool areLabels_;
  std::atomic<std::int64_t> values_ = 0, saturated_ = 0, zeroed_ = 0;
  std::atomic<bool> exceedsOne_ = false, hasFractions_ = false;
};

/// One file on its way out. All that `apply`, `batch` and the window write goes through here.
class OutputFile {
 public:
  /// For a part of some values. Throws if the part is empty, or the format cannot hold it.
  OutputFile(std::filesystem::path path, const Description& description, const Region& part,
             const WriteOptions& options);

  const Region& region() const { return region_; }
  Index block() const { return open_.sink->block(); }

  /// A dense tile in host memory as the file wants it. Thread-safe.
  Tile encoded(const Tile& tile) { return converter_(tile); }
  /// Takes what `encoded` gave, one call at a time.
  void write(const Tile& tile);
  void finish(const std::stop_token& stop) { open_.sink->finish(stop); }
  /// Gives the finished file its name, and says what it has lost.
  void commit(Warnings& warnings);

 private:
  std::filesystem::path path_;
  Region region_;
  OpenSink open_;
  Converter converter_;
};

}  // namespace diptych::detail

#pragma once

#include "core/io/open.h"

// LMDBs and tars of many inputs. A record goes by its archive's path and its own name, as in "train.tar/0001.jpg".
namespace diptych::detail {

class Archive {
 public:
  struct Entry {
    std::string name;
    std::string labels;  ///< The record that holds its label map, if one does.
  };

  virtual ~Archive() = default;

  /// Those that are inputs.
  virtual std::vector<Entry> entries(Warnings& warnings) const = 0;
  virtual bool holds(const std::string& record) const = 0;
  /// `name` is the record's in full.
  virtual Dataset open(const std::string& record, const std::string& name, const OpenOptions& options) const = 0;
  virtual std::optional<std::int64_t> classOf(const std::string& record) const = 0;
};

std::shared_ptr<const Archive> openLmdb(const std::filesystem::path& file);
std::shared_ptr<const Archive> openTar(const std::filesystem::path& file);

/// The file that holds an archive's records, or empty if the path is no archive.
std::filesystem::path archiveFileOf(const std::filesystem::path& path);
/// Its index is kept for as long as the file stays the same.
std::shared_ptr<const Archive> openArchive(const std::filesystem::path& file);

struct Record {
  std::filesystem::path file;
  std::shared_ptr<const Archive> archive;
  std::string name;
};

/// Nothing unless the path leads into an archive that holds such a record.
std::optional<Record> findRecord(const std::filesystem::path& path);
/// Nothing for an input that is no record, or has no class.
std::optional<std::int64_t> classOfRecord(const std::filesystem::path& path);

}  // namespace diptych::detail

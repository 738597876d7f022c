#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/io/dicom/elements.h"
#include "core/io/dicom/fields.h"

namespace diptych::detail::dicom {

/// The elements of a file or of a sequence's item. Copies are cheap, and valid while their `FileBody` lives.
class DataSet {
 public:
  DataSet() = default;
  DataSet(std::vector<Element> elements, Coding coding, const std::filesystem::path& path);

  /// Empty if it is missing.
  Element element(Field field) const;
  bool has(Field field) const { return !element(field).value.empty(); }
  bool bigEndian() const { return coding_.bigEndian; }

  std::string text(Field field) const;
  std::vector<std::string> words(Field field) const;
  /// None unless all are finite.
  std::vector<double> numbers(Field field) const;
  /// The first.
  std::optional<double> number(Field field) const;

  std::vector<DataSet> items(Field sequence) const;
  /// The first, or an empty one.
  DataSet item(Field sequence) const;

  /// A maker's field, such as 0x0019100A, in whichever block of its group the maker has reserved.
  Field privateField(std::string_view creator, Field field) const;

 private:
  std::shared_ptr<const std::vector<Element>> elements_;
  Coding coding_;
  const std::filesystem::path* path_ = nullptr;
};

/// The bytes that hold a file's data set, inflated if they need to be.
class FileBody {
 public:
  explicit FileBody(std::filesystem::path path);
  FileBody(const FileBody&) = delete;
  FileBody& operator=(const FileBody&) = delete;
  ~FileBody() = default;

  const std::filesystem::path& path() const { return path_; }
  std::string_view bytes() const { return bytes_; }
  /// The elements about the file itself.
  const DataSet& preface() const { return preface_; }
  DataSet parse() const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<const std::byte> mapped_;
  std::string inflated_;
  std::string_view bytes_;
  DataSet preface_;
};

/// What holds for one frame: its own functional groups, then those that all frames share, then the file's fields.
struct FrameFields {
  DataSet own, shared, top;

  /// The data set that has the last word on a field of a group.
  DataSet holderOf(Field group, Field field) const;
  std::string text(Field group, Field field) const { return holderOf(group, field).text(field); }
  std::vector<double> numbers(Field group, Field field) const { return holderOf(group, field).numbers(field); }
  std::optional<double> number(Field group, Field field) const { return holderOf(group, field).number(field); }
};

/// The standard's name for a UID, or else the UID.
std::string nameOfUid(const std::string& uid);

}  // namespace diptych::detail::dicom

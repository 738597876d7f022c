#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/data/description.h"

namespace HighFive {  // NOLINT(readability-identifier-naming)
class File;
}

namespace diptych {

/// A HighFive file that any thread may use: HDF5 is called by one at a time, and loads no plug-ins.
class Hdf5File {
 public:
  enum class Mode { read, create };
  using Shape = std::vector<std::int64_t>;

  explicit Hdf5File(std::filesystem::path path, Mode mode = Mode::read);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  const std::filesystem::path& path() const { return path_; }
  bool has(const std::string& name) const;
  std::vector<std::string> namesIn(const std::string& group) const;
  /// At any depth, and without their first slash. No link is followed.
  std::vector<std::string> numericDatasets() const;
  /// The same for records, which is how complex numbers are kept.
  std::vector<std::string> compoundDatasets() const;
  Shape shape(const std::string& dataset) const;
  /// The type in which to read an array of numbers. Throws for anything else.
  ValueType valueType(const std::string& dataset) const;
  /// Throws unless all values are in this file. HDF5 gives zeros for those that it cannot find.
  void requireStored(const std::string& dataset) const;

  /// All values of a small dataset. None if it is missing, or holds text such as "None".
  std::vector<double> numbers(const std::string& dataset) const;
  /// The same for an attribute.
  std::vector<double> attribute(const std::string& object, const std::string& name) const;
  void read(const std::string& dataset, const Shape& start, const Shape& count, ValueType type,
            std::byte* values) const;

  void writeNumbers(const std::string& dataset, const std::vector<double>& values, const Shape& shape = {});
  void writeNumber(const std::string& dataset, double value);
  void writeWholeNumbers(const std::string& dataset, const Shape& values);
  void writeText(const std::string& dataset, const std::string& text);
  /// Sets room aside for a dense array, and returns its offset in the file.
  std::int64_t reserve(const std::string& dataset, const Shape& shape, ValueType type);
  /// Throws if what was written is not complete.
  void close();

 private:
  /// Runs work under the library's lock, and turns HighFive's exceptions into ours.
  template <class Work>
  auto guarded(const std::string& name, Work work) const;
  template <class Fits>
  std::vector<std::string> datasetsOfType(Fits fits) const;
  template <class Work>
  auto withDataset(const std::string& name, Work work) const;

  std::filesystem::path path_;
  Mode mode_;
  std::unique_ptr<HighFive::File> file_;
};

}  // namespace diptych

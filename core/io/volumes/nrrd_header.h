#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace diptych {

/// The text of a NRRD header, for what has to be known before ITK sees it.
class NrrdHeader {
 public:
  explicit NrrdHeader(std::filesystem::path path);

  /// By its name in lower case and without spaces; empty if it is absent.
  std::string field(const std::string& name) const;
  /// None if the values follow the header.
  const std::vector<std::filesystem::path>& dataFiles() const { return dataFiles_; }
  /// With the blank line that ends it.
  std::int64_t bytes() const { return bytes_; }
  int axesWithoutSpacing() const;
  /// The first that it names for space; empty if none.
  std::string lengthUnit() const;

  /// The length of a fourth axis of time in a space of three, which ITK refuses; else 0.
  std::int64_t framesOutsideSpace() const;
  /// A detached header for the same values, with the frames stacked as further slices.
  std::string withFramesAsSlices() const;

  /// True for two axes in a space of three, which ITK refuses.
  bool isPlaneInSpace() const;
  /// A detached header for the same values, as one slice of a volume.
  std::string withPlaneAsSlice() const;

 private:
  std::string detached(const std::string& sizes, const std::string& directions) const;
  std::vector<std::int64_t> sizes() const;

  std::filesystem::path path_;
  std::map<std::string, std::string> fields_;
  std::vector<std::filesystem::path> dataFiles_;
  std::int64_t bytes_ = 0;
  std::int64_t lines_ = 0;  ///< With the blank one that ends it.
};

}  // namespace diptych

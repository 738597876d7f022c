#pragma once

#include "core/io/formats.h"
#include "core/io/image_io.h"
#include "core/io/storage/file.h"
#include "core/io/storage/scratch.h"

namespace diptych {

/// What a format makes of some data.
struct WritePlan {
  Encoding encoding;  ///< In which it wants the values.
  Index block{1, 1, 1, 1, 1};
  std::vector<std::string> losses;            ///< Each continues a sentence that starts with the file's name.
  std::vector<std::string> obsoleteSideCars;  ///< Names of files that would still describe a replaced output.
};

/// An ITK ImageIO that writes. A format supplies a plan, the storing of a region, and the file's completion.
class ImageWriter : public itk::ImageIOBase {
 public:
  /// Takes what ITK's header fields cannot hold. Throws if the format cannot hold the data.
  WritePlan prepare(const Description& description, const WriteOptions& options);

  /// `WriteImageInformation` comes first.
  virtual void writeRegion(const Region& region, const std::byte* values) = 0;
  virtual void finish(std::stop_token stop) = 0;

  bool CanWriteFile(const char* /*name*/) final { return true; }
  bool CanStreamWrite() final { return true; }
  void Write(const void* buffer) final;
  bool CanReadFile(const char* /*name*/) final { return false; }
  void ReadImageInformation() final {}
  void Read(void* /*buffer*/) final { throw fileError(path(), "is open for writing only."); }

 protected:
  virtual WritePlan plan() = 0;

  std::filesystem::path path() const { return m_FileName; }
  const WriteOptions& options() const { return options_; }
  /// In the plan's encoding, once there is a plan.
  const Description& description() const { return description_; }
  /// A usage error: the data does not suit the format.
  Error unsuitable(const std::string& rest) const { return usageError(aboutFile(path(), rest)); }

 private:
  Description description_;
  WriteOptions options_;
};

/// For formats that are encoded in one go: gathers the regions first.
class WholeImageWriter : public ImageWriter {
 public:
  void WriteImageInformation() final;
  void writeRegion(const Region& region, const std::byte* values) final;
  void finish(std::stop_token stop) final;

 protected:
  /// May change the values.
  virtual void encode(std::byte* values, std::stop_token stop) = 0;

 private:
  Bytes values_;
};

/// The plan of a format that stores plain numbers, with no scale, no nodata value and no CRS.
WritePlan planPlainNumbers(const Description& description);

/// For a format that has no place for the value that marks it.
void noteNodataLost(const Description& description, WritePlan& plan);

/// Adds what a format loses that holds values alone, and not where their cells lie.
void notePlaceLost(const Grid& grid, WritePlan& plan);

/// True for data with one slice, one frame and one wavelength.
bool isOnePlane(const Description& description);

namespace detail {
/// For a format that has no place for the names of labels and channels.
void noteNamesLost(const Description& description, WritePlan& plan);
}  // namespace detail

}  // namespace diptych

#pragma once

#include "core/data/warnings.h"
#include "core/io/formats.h"
#include "core/io/image_io.h"
#include "core/io/storage/file.h"
#include "core/io/storage/scratch.h"

namespace diptych {

/// What a file says about itself, which is more than ITK's header fields hold.
struct Header {
  Description description;
  Access access = Access::whole;
  Index block{1, 1, 1, 1, 1};
  std::vector<std::filesystem::path> otherFiles;  ///< Read besides the one that was named.
  Warnings warnings;
  bool bandChosen = false;  ///< The reader has applied `OpenOptions::band` itself.
};

/// An ITK ImageIO that reads. A format supplies the header and the values of a region, and the engine's `Source` gets
/// them through ITK's `Read`.
class ImageReader : public itk::ImageIOBase {
 public:
  void setOptions(const OpenOptions& options) { options_ = options; }
  const Header& header() const { return header_; }

  /// Thread-safe. With `Access::whole` the region is always all of the data.
  virtual void readRegion(const Region& region, std::byte* values, std::stop_token stop) const = 0;
  /// All values, for `Access::whole`.
  virtual Bytes readWhole(std::stop_token stop) const;
  /// As `Source::overview`. The result may not depend on the reader staying alive.
  virtual std::shared_ptr<const Source> overview(std::int64_t /*factor*/) const { return nullptr; }

  /// What `OpenOptions::series` chooses among. It needs the file's name, but no header.
  virtual std::vector<SeriesChoice> series() const { return {}; }

  bool CanReadFile(const char* name) final;
  bool CanStreamRead() final { return header_.access != Access::whole; }
  void ReadImageInformation() final;
  void Read(void* buffer) final;
  itk::ImageIORegion GenerateStreamableReadRegionFromRequestedRegion(const itk::ImageIORegion& asked) const final;
  bool CanWriteFile(const char* /*name*/) final { return false; }
  void WriteImageInformation() final {}
  void Write(const void* /*buffer*/) final { throw fileError(path(), "is open for reading only."); }

  /// An ImageIO holds the region that it is asked for, so each read has one of its own, which shares this one's header.
  itk::ImageIOBase::Pointer forOneRead(std::stop_token stop) const;

 protected:
  virtual Header readHeader() = 0;

  std::filesystem::path path() const { return m_FileName; }
  const OpenOptions& options() const { return options_; }
  const Description& description() const { return header_.description; }

 private:
  OpenOptions options_;
  Header header_;
};

Error badPlaceError(const std::filesystem::path& path);

/// Throws unless the sizes are within the limits and the cells have a place and an extent.
void checkDescription(const Description& description, const std::filesystem::path& path);

}  // namespace diptych

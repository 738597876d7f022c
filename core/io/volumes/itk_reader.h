#pragma once

#include <functional>
#include <mutex>

#include "core/io/image_reader.h"
#include "core/io/storage/raw_array.h"

namespace diptych::detail {

/// The libraries behind ITK's own classes keep their errors and settings in globals.
std::mutex& itkMutex();

/// A format that one of ITK's own classes serves. Those pass over a short file, which a subclass has to notice.
class ItkReader : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override;

 protected:
  explicit ItkReader(itk::ImageIOBase* io) : io_(io) {}

  itk::ImageIOBase& io() const { return *io_; }
  Description readItkHeader(const std::filesystem::path& file) const;
  /// Makes frames of what ITK takes for the components of a cell.
  void takeComponentsAsFrames(Description& data);
  /// Of the values as ITK gives them.
  RawLayout denseLayout(const Description& data, std::int64_t offset, bool bigEndian) const;
  /// An item of the header that ITK has no field for, or nothing.
  std::string item(const std::string& key) const;
  /// Those that an `ItkWriter` has put among the items.
  std::string notes() const;

 private:
  itk::ImageIOBase::Pointer io_;
  bool componentsAreFrames_ = false;
};

/// The key of a piece of our notes, which MetaIO can hold only in short lines.
inline std::string notesKey(int piece) { return "DiptychNotes" + std::to_string(piece); }

/// Takes a grid's lengths to be in a unit, and makes them millimetres.
void measureIn(const std::string& unit, Header& header, const std::filesystem::path& path);

}  // namespace diptych::detail

#include <itkMetaImageIO.h>

#include "core/io/notes.h"
#include "core/io/storage/gzip.h"
#include "core/io/volumes/itk_reader.h"
#include "core/io/volumes/itk_writer.h"
#include "core/io/volumes/meta_header.h"

namespace diptych {
namespace {

using namespace detail;

/// ITK reads the header. The values are read here where they can be: by region, and never short.
class MetaImageReader final : public ItkReader {
 public:
  MetaImageReader() : ItkReader(itk::MetaImageIO::New()) {}

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (!data_) return ItkReader::readRegion(region, values, stop);
    if (!compressed_) return readRaw(*data_, *layout_, region, values);
    const auto count = static_cast<std::size_t>(layout_->end);
    if (layout_->isNative()) return inflateAt(*data_, offset_, {values, count});
    const Bytes stored = allocateScratch(count, options().memoryBytes);
    inflateAt(*data_, offset_, {stored.get(), count});
    readRaw(stored.get(), path(), *layout_, region, values);
  }

 private:
  Header readHeader() override {
    const MetaHeader text = readMetaHeader(path());
    Header header{.description = readItkHeader(path()), .otherFiles = text.dataFiles};
    const MetaImage& meta = *static_cast<itk::MetaImageIO&>(io()).GetMetaImagePointer();
    Description& data = header.description;
    if (meta.DistanceUnits() != MET_DISTANCE_UNITS_UNKNOWN) measureIn(meta.DistanceUnitsName(), header, path());
    data.encoding.scale = meta.ElementToIntensityFunctionSlope();
    data.encoding.offset = meta.ElementToIntensityFunctionOffset();
    applyNotes(notes(), data);
    // MetaIO would leave the slices that a list lacks as it found the memory.
    double files = 1;
    for (int axis = text.axesPerFile; text.isList && axis < meta.NDims(); ++axis) files *= meta.DimSize(axis);
    if (text.isList && files > text.dataFiles.size()) throw cutShortError(path(), "it lists too few files");
    if (text.isList || !meta.BinaryData()) return header;

    const bool local = text.dataFiles.empty();
    data_.emplace(local ? path() : text.dataFiles.front());
    compressed_ = meta.CompressedData();
    const double bytes = denseLayout(header.description, 0, false).end;
    data_->requireSize(compressed_ ? std::floor(bytes / bestDeflateRatio) : bytes + (local ? text.bytes : 0));
    // A header size of -1 says that the values are at the end of their file.
    offset_ = meta.HeaderSize() > 0                   ? meta.HeaderSize()
              : meta.HeaderSize() < 0 && !compressed_ ? data_->size() - static_cast<std::int64_t>(bytes)
              : local                                 ? text.bytes
                                                      : 0;
    layout_ = denseLayout(header.description, compressed_ ? 0 : offset_, meta.BinaryDataByteOrderMSB());
    if (!compressed_) data_->requireSize(layout_->end);
    header.access = compressed_ ? Access::whole : Access::random;
    header.block = rawBlock(header.description);
    return header;
  }

  std::optional<File> data_;
  std::optional<RawLayout> layout_;
  std::int64_t offset_ = 0;
  bool compressed_ = false;
};

class MetaImageWriter final : public WholeImageWriter {
  WritePlan plan() override {
    requireReferable(path());
    return planPlainNumbers(description());
  }

  void encode(std::byte* values, std::stop_token /*stop*/) override {
    writeWithItk(*itk::MetaImageIO::New(), path(), description(), values, notesAsItems(description()));
    requireReadable(*newMetaImageReader(), path());
  }
};

}  // namespace

ReaderHandle newMetaImageReader() { return makeImageIO<MetaImageReader>(); }
WriterHandle newMetaImageWriter() { return makeImageIO<MetaImageWriter>(); }

}  // namespace diptych

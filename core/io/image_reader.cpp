#include "core/io/image_reader.h"

#include "core/data/text.h"
#include "core/io/itk_factory.h"
#include "core/io/storage/decoded_source.h"
#include "core/io/terrain/chosen_band.h"

namespace diptych {
namespace {

class OneRead final : public itk::ImageIOBase {
 public:
  OneRead(const ImageReader& reader, std::stop_token stop) : reader_(reader), stop_(std::move(stop)) {}

  bool CanStreamRead() override { return reader_.header().access != Access::whole; }
  void ReadImageInformation() override { describeToItk(reader_.header().description, *this); }
  void Read(void* buffer) override {
    reader_.readRegion(regionOf(*this, reader_.header().description), static_cast<std::byte*>(buffer), stop_);
  }

  bool CanReadFile(const char* /*name*/) override { return false; }
  bool CanWriteFile(const char* /*name*/) override { return false; }
  void WriteImageInformation() override {}
  void Write(const void* /*buffer*/) override { throw fileError(reader_.GetFileName(), "is open for reading only."); }

 private:
  const ImageReader& reader_;
  std::stop_token stop_;
};

void readThroughItk(const ImageReader& reader, const Region& region, std::byte* values, const std::stop_token& stop) {
  const itk::ImageIOBase::Pointer io = reader.forOneRead(stop);
  detail::selectRegion(*io, reader.header().description, region);
  io->Read(values);
}

class RegionSource final : public Source {
 public:
  explicit RegionSource(ReaderHandle reader) : reader_(std::move(reader)) {}

  Access access() const override { return reader_->header().access; }
  Index block() const override { return reader_->header().block; }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    throwIfStopped(stop);
    if (!region.empty()) readThroughItk(*reader_, region, values, stop);
  }
  std::shared_ptr<const Source> overview(std::int64_t factor) const override { return reader_->overview(factor); }

 private:
  ReaderHandle reader_;
};

/// Memory is claimed for a whole file or block before it is decoded, so a size that nothing compresses to is refused.
void requireCredibleSize(const Header& header, const std::vector<std::filesystem::path>& files) {
  constexpr double bestRatio = 1 << 15;
  const Region unit = header.access == Access::whole ? header.description.whole() : Region{.end = header.block};
  const double claimed = static_cast<double>(unit.cells()) * header.description.cellBytes();
  double credible = 256 << 20;
  for (const std::filesystem::path& file : files) {
    if (claimed <= credible) return;
    if (std::error_code ignored; is_regular_file(file, ignored)) credible += bestRatio * file_size(file);
  }
  if (claimed > credible) throw cutShortError(files.front(), "its header promises " + toText(claimed / 1e9, 3) + " GB");
}

}  // namespace

Error badPlaceError(const std::filesystem::path& path) {
  return fileError(path, "has a spacing or position that is zero or not finite.", {"Mend its header."});
}

void checkDescription(const Description& description, const std::filesystem::path& path) {
  constexpr std::int64_t longestAxis = std::numeric_limits<std::int32_t>::max();
  constexpr int mostChannels = 4096;
  constexpr double mostValues = 1e15;
  double values = description.channels;
  for (const std::int64_t size : description.whole().end) {
    if (size < 1) throw fileError(path, "has no values: one of its sizes is " + std::to_string(size) + ".");
    if (size > longestAxis) throw fileError(path, "claims an axis of " + std::to_string(size) + " cells; too many.");
    values *= size;
  }
  if (description.channels < 1 || description.channels > mostChannels) {
    throw fileError(path, "has " + std::to_string(description.channels) + " channels; 1 to 4096 can be read.");
  }
  if (values > mostValues) throw fileError(path, "claims " + toText(values, 3) + " values; the limit is 1e15.");

  const Affine& place = description.grid.indexToWorld;
  if (!std::isnormal(place.determinant()) || !std::isfinite(length(place.origin))) throw badPlaceError(path);
  const Encoding& encoding = description.encoding;
  if (!std::isnormal(encoding.scale) || !std::isfinite(encoding.offset)) {
    throw fileError(path, "has a scale or offset that is zero or not finite.", {"Mend its header."});
  }
}

Bytes ImageReader::readWhole(std::stop_token stop) const {
  const Region whole = description().whole();
  Bytes values = allocateScratch(whole.cells() * description().cellBytes(), options_.memoryBytes);
  readThroughItk(*this, whole, values.get(), stop);
  return values;
}

itk::ImageIOBase::Pointer ImageReader::forOneRead(std::stop_token stop) const {
  return makeImageIO<OneRead>(*this, std::move(stop)).get();
}

bool ImageReader::CanReadFile(const char* name) {
  SetFileName(name);
  try {
    ReadImageInformation();
    return true;
  } catch (const Error&) {
    return false;
  }
}

void ImageReader::ReadImageInformation() {
  header_ = readHeader();
  checkDescription(description(), path());
  describeToItk(description(), *this);
}

void ImageReader::Read(void* buffer) {
  readRegion(regionOf(*this, description()), static_cast<std::byte*>(buffer), {});
}

itk::ImageIORegion ImageReader::GenerateStreamableReadRegionFromRequestedRegion(const itk::ImageIORegion& asked) const {
  return header_.access == Access::whole ? ImageIOBase::GenerateStreamableReadRegionFromRequestedRegion(asked) : asked;
}

Dataset datasetOver(const ReaderHandle& reader, const std::filesystem::path& path, const OpenOptions& options) {
  detail::registerWithItk();
  reader->setOptions(options);
  reader->SetFileName(path.string());
  reader->ReadImageInformation();

  const Header& header = reader->header();
  Dataset dataset{.description = header.description, .name = path, .files = {path}, .warnings = header.warnings};
  dataset.files.insert(dataset.files.end(), header.otherFiles.begin(), header.otherFiles.end());
  if (header.bandChosen) dataset.description.metadata[detail::bandKey] = std::to_string(options.band);
  requireCredibleSize(header, dataset.files);
  if (header.access == Access::whole) {
    dataset.source =
        decodedOnce(header.description, [reader](std::stop_token stop) { return reader->readWhole(stop); });
  } else {
    dataset.source = std::make_shared<RegionSource>(reader);
  }
  return dataset;
}

}  // namespace diptych

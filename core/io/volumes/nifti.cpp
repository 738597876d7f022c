#include <cstring>

#include "core/io/image_reader.h"
#include "core/io/image_writer.h"
#include "core/io/storage/gzip.h"
#include "core/io/volumes/nifti_header.h"

// ITK's own NIfTI class fills a short file with zeros, reads a.nii when asked for a.nii.gz, refuses NIfTI-2 and a
// slightly skewed sform, and compresses on one thread.
namespace diptych {
namespace {

class NiftiReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (compressed_) {
      readRaw(decompress(stop).get(), path(), *layout_, region, values);
    } else {
      readRaw(*file_, *layout_, region, values);
    }
    if (!rasVectors_) return;
    withType(description().encoding.type, [&]<class T>(T) {
      for (std::int64_t cell = 0; cell < region.cells(); ++cell) {
        T* vector = reinterpret_cast<T*>(values) + cell * description().channels;
        for (const int axis : {0, 1}) vector[axis] = -vector[axis];
      }
    });
  }

  Bytes readWhole(std::stop_token stop) const override {
    if (!layout_->isNative() || layout_->offset % 8 != 0) return ImageReader::readWhole(stop);
    const Bytes file = decompress(stop);
    std::byte* values = file.get() + layout_->offset;
    return Bytes(values, [file](std::byte*) {});
  }

 private:
  Bytes decompress(const std::stop_token& stop) const {
    const auto count = static_cast<std::size_t>(layout_->end);
    Bytes all = allocateScratch(count, options().memoryBytes);
    gunzip(*file_, {all.get(), count}, stop);
    return all;
  }

  Header readHeader() override {
    file_.emplace(path());
    compressed_ = file_->head(2) == "\x1F\x8B";
    NiftiHeader nifti = parseNiftiHeader(
        compressed_ ? gunzipHead(path(), NiftiHeader::longest) : file_->head(NiftiHeader::longest), path());
    checkDescription(nifti.description, path());
    classifyByGrid(nifti.description);
    layout_ = nifti.layout();
    rasVectors_ = nifti.rasVectors;
    file_->requireSize(compressed_ ? std::floor(layout_->end / bestDeflateRatio) : layout_->end);
    return {.description = nifti.description,
            .access = compressed_ ? Access::whole : Access::random,
            .block = rawBlock(nifti.description),
            .warnings = nifti.warnings};
  }

  std::optional<File> file_;
  std::optional<RawLayout> layout_;
  bool compressed_ = false, rasVectors_ = false;
};

class NiftiWriter final : public ImageWriter {
 public:
  void WriteImageInformation() override {
    const std::string header = niftiHeaderBytes(description());
    layout_ = niftiLayout(description(), static_cast<std::int64_t>(header.size()));
    file_.emplace(path(), File::Mode::create);
    if (!extensionOf(path()).ends_with(".gz")) return file_->append(header);
    uncompressed_ = allocateScratch(static_cast<std::size_t>(layout_->end), options().memoryBytes);
    std::memcpy(uncompressed_.get(), header.data(), header.size());
  }

  void writeRegion(const Region& region, const std::byte* values) override {
    uncompressed_ ? writeRaw(uncompressed_.get(), *layout_, region, values)
                  : writeRaw(*file_, *layout_, region, values);
  }

  void finish(std::stop_token stop) override {
    if (uncompressed_) gzip(*file_, {uncompressed_.get(), static_cast<std::size_t>(layout_->end)}, stop);
    uncompressed_.reset();
    file_->close();
  }

 private:
  WritePlan plan() override { return planPlainNumbers(description()); }

  std::optional<File> file_;
  std::optional<RawLayout> layout_;
  Bytes uncompressed_;
};

}  // namespace

ReaderHandle newNiftiReader() { return makeImageIO<NiftiReader>(); }
WriterHandle newNiftiWriter() { return makeImageIO<NiftiWriter>(); }

}  // namespace diptych

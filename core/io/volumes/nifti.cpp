#include <algorithm>
#include <array>
#include <cstring>

#include "core/io/image_reader.h"
#include "core/io/image_writer.h"
#include "core/io/storage/gzip.h"
#include "core/io/volumes/nifti_header.h"

// ITK's own NIfTI class fills a short file with zeros, reads a.nii when asked for a.nii.gz, refuses NIfTI-2 and a
// slightly skewed sform, and compresses on one thread.
namespace diptych {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t mostExtensionBytes = 4 << 20;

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
    const bool isPair = extensionOf(path()).starts_with(".hdr") || extensionOf(path()).starts_with(".img");
    const fs::path headerPath = isPair ? detail::partOfPair(path(), ".hdr") : path();
    file_.emplace(isPair ? detail::partOfPair(path(), ".img") : path());
    // The values of a pair may start with any bytes.
    compressed_ = isPair ? extensionOf(file_->path()).ends_with(".gz") : file_->head(2) == "\x1F\x8B";
    NiftiHeader nifti = parseNiftiHeader(gunzipHead(headerPath, NiftiHeader::longest), headerPath);
    if (const std::int64_t end = isPair ? mostExtensionBytes : nifti.dataOffset; end > 352) {
      nifti = parseNiftiHeader(
          gunzipHead(headerPath, std::clamp<std::int64_t>(end, NiftiHeader::longest, mostExtensionBytes)), headerPath);
    }
    checkDescription(nifti.description, path());
    layout_ = nifti.layout();
    rasVectors_ = nifti.rasVectors;
    file_->requireSize(compressed_ ? std::floor(layout_->end / bestDeflateRatio) : layout_->end);
    return {.description = nifti.description,
            .access = compressed_ ? Access::whole : Access::random,
            .block = rawBlock(nifti.description),
            .otherFiles = isPair ? std::vector{headerPath, file_->path()} : std::vector<fs::path>{},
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

fs::path detail::partOfPair(const fs::path& path, const std::string& extension) {
  if (extensionOf(path).starts_with(extension)) return path;
  const std::string capitals = extension == ".hdr" ? ".HDR" : ".IMG";
  for (const std::string& each : {extension, extension + ".gz", capitals}) {
    const fs::path part = path.parent_path() / (stemOf(path) + each);
    if (std::error_code ignored; is_regular_file(part, ignored)) return part;
  }
  return path.parent_path() / (stemOf(path) + extension);
}

bool detail::isNiftiPair(const fs::path& path) {
  using namespace std::string_view_literals;
  const fs::path header = partOfPair(path, ".hdr");
  if (std::error_code ignored; !is_regular_file(header, ignored)) return false;
  // The header's own length, 348 or 540, in either byte order.
  constexpr std::array starts{"\x5C\1\0\0"sv, "\0\0\1\x5C"sv, "\x1C\2\0\0"sv, "\0\0\2\x1C"sv};
  return std::ranges::count(starts, gunzipHead(header, 4)) > 0;
}

}  // namespace diptych

#include <itkBMPImageIO.h>
#include <itkMetaImageIO.h>
#include <itkNrrdImageIO.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>

#include "core/data/length_unit.h"
#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/pictures/picture_writer.h"
#include "core/io/storage/gzip.h"
#include "core/io/storage/raw_array.h"
#include "core/io/volumes/meta_header.h"
#include "core/io/volumes/nrrd_header.h"

// Formats that ITK's own classes serve, with guards where those would pass over a short file or a full disk.
namespace diptych {
namespace fs = std::filesystem;
namespace {

/// The libraries behind these classes keep their errors and settings in globals.
std::mutex& itkMutex() {
  static std::mutex mutex;
  return mutex;
}

class ItkReader : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    const RawLayout layout = denseLayout(description(), 0, false);
    const Bytes wide = layout.isNative() ? nullptr : allocateScratch(layout.end, options().memoryBytes);
    guarded([&] {
      selectAll(*io_);
      io_->Read(wide ? wide.get() : values);
    });
    if (wide) readRaw(wide.get(), path(), layout, region, values);
  }

 protected:
  explicit ItkReader(itk::ImageIOBase* io) : io_(io) {}

  itk::ImageIOBase& io() const { return *io_; }

  Description readItkHeader(const fs::path& file) const {
    guarded([&] {
      io_->SetFileName(file.string());
      io_->ReadImageInformation();
    });
    Description data = describeFromItk(*io_);
    checkDescription(data, path());
    classifyByGrid(data);
    return data;
  }

  RawLayout denseLayout(const Description& data, std::int64_t offset, bool bigEndian) const {
    StoredType type = StoredType::of(data.encoding.type);
    type.bytes = static_cast<int>(io_->GetComponentSize());
    type.bigEndian = bigEndian;
    return {data, type, offset, {channelAxis, xAxis, yAxis, zAxis, wavelengthAxis, frameAxis}};
  }

 private:
  template <class Action>
  void guarded(Action action) const {
    const std::scoped_lock lock(itkMutex());
    try {
      action();
    } catch (const itk::ExceptionObject& failure) {
      // MetaIO's reason is whatever errno happens to hold.
      const std::string cause = causeOf(failure);
      throw cutShortError(path(), cause.starts_with("Reason:") ? "" : cause);
    }
  }

  itk::ImageIOBase::Pointer io_;
};

class NrrdReader final : public ItkReader {
 public:
  NrrdReader() : ItkReader(itk::NrrdImageIO::New()) {}

 private:
  Header readHeader() override {
    const NrrdHeader nrrd(path());
    Header header{.otherFiles = nrrd.dataFiles()};
    Description& data = header.description;
    if (const std::int64_t frames = nrrd.framesOutsideSpace()) {
      data = readItkHeader(inMemory(nrrd.withFramesAsSlices()));
      data.frames = frames;
      data.grid.size[2] /= frames;
    } else {
      data = readItkHeader(path());
    }
    if (const std::string unit = nrrd.lengthUnit(); !unit.empty()) {
      const std::optional<double> millimetres = millimetresPerUnit(unit);
      if (!millimetres) header.warnings.add({path(), "measures in '" + unit + "', which is taken as mm."});
      data.grid.indexToWorld = Affine::scaling(Vec3{1, 1, 1} * millimetres.value_or(1)) * data.grid.indexToWorld;
      classifyByGrid(data);
    }
    // ITK takes 1 for a spacing that is not a number, which only an axis outside space may have.
    if (nrrd.axesWithoutSpacing() > (data.channels > 1) + (data.wavelengths > 1) + (data.frames > 1)) {
      throw badPlaceError(path());
    }
    double stored = header.otherFiles.empty() ? File(path()).size() - nrrd.bytes() : 0;
    for (const fs::path& file : header.otherFiles) stored += File(file).size();
    if (denseLayout(data, 0, false).end >
        stored * (lowercase(nrrd.field("encoding")) == "raw" ? 1 : bestDeflateRatio)) {
      throw cutShortError(header.otherFiles.size() == 1 ? header.otherFiles.front() : path(),
                          "it has fewer values than the header says");
    }
    return header;
  }

  /// A name under which ITK can open a text for as long as this reader lives.
  fs::path inMemory(const std::string& text) {
    const auto nameOf = [](int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); };
    const int descriptor = memfd_create("header", MFD_CLOEXEC);
    const std::shared_ptr<void> closer(nullptr, [descriptor](void*) { close(descriptor); });
    rewritten_.emplace(nameOf(descriptor), File::Mode::update).append(text);
    return nameOf(rewritten_->descriptor());
  }

  std::optional<File> rewritten_;
};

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

template <class Io>
void writeWithItk(const fs::path& path, const Description& description, const std::byte* values) {
  // ITK goes by the extension, and knows it in lower case only. It would give a.nhdr the a.raw of a.mhd.
  const std::string extension = extensionOf(path);
  const fs::path lower = path.parent_path() / (stemOf(path) + (extension == ".nhdr" ? extension : "") + extension);
  {
    const std::scoped_lock lock(itkMutex());
    const auto io = Io::New();
    describeToItk(description, *io);
    selectAll(*io);
    io->SetFileName(lower.string());
    io->Write(values);
  }
  fs::rename(lower, path);
}

Error incompleteError(const fs::path& path) {
  return fileError(path, "cannot be written in full.", {"Is the disk full?"});
}

template <class Io, class Reader>
class VolumeWriter final : public WholeImageWriter {
  WritePlan plan() override {
    const bool detached = extensionOf(path()) == ".mhd" || extensionOf(path()) == ".nhdr";
    const std::string name = path().filename();
    if (detached && (name.find('%') != std::string::npos || name.starts_with(' ') || name.starts_with("LIST"))) {
      throw unsuitable("has a %, or starts with a blank or LIST, which a header cannot refer to. Use .mha or .nrrd.");
    }
    return planPlainNumbers(description());
  }
  void encode(std::byte* values, std::stop_token /*stop*/) override {
    writeWithItk<Io>(path(), description(), values);
    // Neither library notices if its last buffer finds no room.
    if (!makeImageIO<Reader>()->CanReadFile(path().c_str())) throw incompleteError(path());
  }
};

class BmpWriter final : public PictureWriter {
 public:
  BmpWriter() : PictureWriter({}) {}

 private:
  void encodePixels(const Pixels& pixels, std::stop_token /*stop*/) override {
    const Description plain{.grid = {.size = {pixels.width, pixels.height, 1}},
                            .channels = pixels.channels,
                            .encoding = {.type = pixels.type}};
    writeWithItk<itk::BMPImageIO>(path(), plain, pixels.values);
    const std::int64_t headerBytes = pixels.channels == 1 ? 54 + 1024 : 54;
    if (File(path()).size() < headerBytes + divideUp(pixels.rowBytes(), 4) * 4 * pixels.height)
      throw incompleteError(path());
  }
};

}  // namespace

ReaderHandle newNrrdReader() { return makeImageIO<NrrdReader>(); }
ReaderHandle newMetaImageReader() { return makeImageIO<MetaImageReader>(); }
WriterHandle newNrrdWriter() { return makeImageIO<VolumeWriter<itk::NrrdImageIO, NrrdReader>>(); }
WriterHandle newMetaImageWriter() { return makeImageIO<VolumeWriter<itk::MetaImageIO, MetaImageReader>>(); }
WriterHandle newBmpWriter() { return makeImageIO<BmpWriter>(); }

}  // namespace diptych

#include <csetjmp>
#include <cstdio>
// libjpeg's headers need <cstdio> first, and each other in this order.
#include <jpeglib.h>
// clang-format off
#include <jerror.h>
// clang-format on

#include "core/io/image_reader.h"
#include "core/io/pictures/exif.h"
#include "core/io/pictures/jpeg_bytes.h"
#include "core/io/pictures/picture_writer.h"
#include "core/io/storage/decoded_source.h"
#include "core/io/terrain/side_cars.h"

// ITK's own JPEG class fills a short file with grey, and knows nothing of EXIF.
namespace diptych {
namespace {

/// libjpeg reports failure by a long jump, and lost data by a mere warning.
template <class Codec>
class JpegSession {
 public:
  explicit JpegSession(std::filesystem::path path) : path_(std::move(path)) {
    codec.err = jpeg_std_error(&errors_);
    codec.client_data = &landing_;
    errors_.error_exit = [](j_common_ptr failed) { std::longjmp(*static_cast<std::jmp_buf*>(failed->client_data), 1); };
    errors_.emit_message = [](j_common_ptr warned, int /*level*/) {
      const int code = warned->err->msg_code;
      if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
        warned->err->error_exit(warned);
      }
    };
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy(common()); }

  /// `calls` may hold nothing that has a destructor.
  template <class Calls>
  void run(Calls calls) {
    if (setjmp(landing_) == 0) return calls();
    std::array<char, JMSG_LENGTH_MAX> cause{};
    errors_.format_message(common(), cause.data());
    if (codec.is_decompressor) throw cutShortError(path_, cause.data());
    throw fileError(path_, std::string("cannot be written: ") + cause.data());
  }

  Codec codec{};

 private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&codec); }

  std::filesystem::path path_;
  jpeg_error_mgr errors_{};
  std::jmp_buf landing_{};
};

using Decoder = JpegSession<jpeg_decompress_struct>;

/// Adobe's files, which are nearly all, store the inks inverted.
void inksToColours(const JSAMPLE* inks, bool inverted, std::int64_t width, JSAMPLE* colours) {
  const auto light = [&](std::int64_t at) { return inverted ? inks[at] : 255 - inks[at]; };
  for (std::int64_t x = 0; x < width; ++x) {
    for (int channel = 0; channel < 3; ++channel)
      colours[3 * x + channel] = (light(4 * x + channel) * light(4 * x + 3) + 127) / 255;
  }
}

/// A file whose header has been read.
class OpenJpeg {
 public:
  OpenJpeg(const std::filesystem::path& path, std::string_view bytes, bool turnsUpright) : decoder_(path) {
    if (!bytes.starts_with("\xFF\xD8")) throw fileError(path, "is not a JPEG file, despite its name.");
    jpeg_decompress_struct& jpeg = decoder_.codec;
    decoder_.run([&] {
      jpeg_create_decompress(&jpeg);
      jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      if (turnsUpright) jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
      jpeg_read_header(&jpeg, TRUE);
    });
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker; marker = marker->next)
      orientation_ =
          std::max(orientation_, exifOrientation({reinterpret_cast<char*>(marker->data), marker->data_length}));
    endsWell_ = bytes.ends_with("\xFF\xD9");
  }

  Description description() const {
    const jpeg_decompress_struct& jpeg = decoder_.codec;
    Description data{.grid = {.size = {jpeg.image_width, jpeg.image_height, 1}},
                     .channels = jpeg.num_components == 1 ? 1 : 3,
                     .encoding = {.type = ValueType::uint8}};
    if (isTransposed(orientation_)) std::swap(data.grid.size[0], data.grid.size[1]);
    if (orientation_ > 1) data.metadata[exifOrientationKey] = std::to_string(orientation_);
    return data;
  }

  /// Other decoders make the best of a file that is cut short, so such a one is not plain.
  bool isPlain() const {
    const jpeg_decompress_struct& jpeg = decoder_.codec;
    return jpeg.jpeg_color_space == JCS_YCbCr && jpeg.data_precision == 8 && !jpeg.progressive_mode &&
           !jpeg.arith_code && orientation_ == 1 && endsWell_;
  }

  void decode(std::byte* values, std::size_t memoryBytes, const std::stop_token& stop) {
    jpeg_decompress_struct& jpeg = decoder_.codec;
    const int channels = jpeg.num_components == 1 ? 1 : 3;
    const std::int64_t width = jpeg.image_width;
    const Bytes turned =
        orientation_ > 1 ? allocateScratch(width * jpeg.image_height * channels, memoryBytes) : nullptr;
    auto* rows = reinterpret_cast<JSAMPLE*>(turned ? turned.get() : values);
    std::vector<JSAMPLE> inks(jpeg.num_components == 4 ? 4 * width : 0);
    decoder_.run([&] {
      jpeg_start_decompress(&jpeg);
      if (jpeg.output_components != (inks.empty() ? channels : 4)) ERREXIT(&jpeg, JERR_CONVERSION_NOTIMPL);
      while (jpeg.output_scanline < jpeg.output_height) {
        throwIfStopped(stop);
        JSAMPROW row = rows + jpeg.output_scanline * width * channels;
        JSAMPROW target = inks.empty() ? row : inks.data();
        jpeg_read_scanlines(&jpeg, &target, 1);
        if (!inks.empty()) inksToColours(inks.data(), jpeg.saw_Adobe_marker, width, row);
      }
    });
    if (turned) turnUpright(orientation_, turned.get(), width, jpeg.image_height, channels, values);
  }

 private:
  Decoder decoder_;
  int orientation_ = 1;
  bool endsWell_ = false;
};

class JpegReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    const std::string bytes = File(path()).contents();
    OpenJpeg jpeg(path(), bytes, turnsUpright_);
    const Description now = jpeg.description();
    if (now.whole() != region || now.channels != description().channels) throw fileError(path(), "has changed.");
    jpeg.decode(values, options().memoryBytes, stop);
  }

 private:
  Header readHeader() override {
    Header header;
    // A world file places the cells as they are stored.
    const bool placed = detail::placeBeside(path(), header).has_value();
    const Grid grid = header.description.grid;
    turnsUpright_ = !placed && !options().ignoreExif;
    header.description = OpenJpeg(path(), File(path()).contents(), turnsUpright_).description();
    if (placed) header.description.grid = grid;
    return header;
  }

  bool turnsUpright_ = true;
};

class JpegInMemory final : public Source {
 public:
  JpegInMemory(std::shared_ptr<const Source> values, std::shared_ptr<const std::string> plain)
      : plainFile(std::move(plain)), values_(std::move(values)) {}

  Access access() const override { return Access::whole; }
  Index block() const override { return values_->block(); }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    values_->read(region, values, stop);
  }
  const std::byte* resident(std::stop_token stop) const override { return values_->resident(stop); }

  const std::shared_ptr<const std::string> plainFile;

 private:
  std::shared_ptr<const Source> values_;
};

class JpegWriter final : public PictureWriter {
 public:
  JpegWriter() : PictureWriter({.lossy = true}) {}

 private:
  void encodePixels(const Pixels& pixels, std::stop_token stop) override {
    std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path().c_str(), "wbe"), std::fclose);
    if (!file) throw systemError(path(), "written");
    JpegSession<jpeg_compress_struct> encoder(path());
    jpeg_compress_struct& jpeg = encoder.codec;
    encoder.run([&] {
      jpeg_create_compress(&jpeg);
      jpeg_stdio_dest(&jpeg, file.get());
      jpeg.image_width = pixels.width;
      jpeg.image_height = pixels.height;
      jpeg.input_components = pixels.channels;
      jpeg.in_color_space = pixels.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
      jpeg_set_defaults(&jpeg);
      jpeg_set_quality(&jpeg, options().quality, TRUE);
      jpeg_start_compress(&jpeg, TRUE);
      while (jpeg.next_scanline < jpeg.image_height) {
        throwIfStopped(stop);
        auto* row = reinterpret_cast<JSAMPROW>(pixels.values + jpeg.next_scanline * pixels.rowBytes());
        jpeg_write_scanlines(&jpeg, &row, 1);
      }
      jpeg_finish_compress(&jpeg);
    });
    if (std::fclose(file.release()) != 0) throw systemError(path(), "written");
  }
};

}  // namespace

Dataset detail::jpegInMemory(std::shared_ptr<const std::string> file, const std::string& name,
                             const OpenOptions& options) {
  const OpenJpeg jpeg(name, *file, !options.ignoreExif);
  Dataset dataset{.description = jpeg.description(), .name = name};
  const auto decode = [=, turnsUpright = !options.ignoreExif, memoryBytes = options.memoryBytes,
                       bytes = dataset.description.whole().cells() *
                               dataset.description.channels](const std::stop_token& stop) {
    Bytes values = allocateScratch(bytes, memoryBytes);
    OpenJpeg(name, *file, turnsUpright).decode(values.get(), memoryBytes, stop);
    return values;
  };
  dataset.source = std::make_shared<JpegInMemory>(decodedOnce(dataset.description, decode),
                                                  jpeg.isPlain() ? std::move(file) : nullptr);
  return dataset;
}

bool detail::hasJpegName(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return extension == ".jpg" || extension == ".jpeg";
}

std::shared_ptr<const std::string> detail::plainJpegOf(const Dataset& dataset) {
  if (const auto* inMemory = dynamic_cast<const JpegInMemory*>(dataset.source.get())) return inMemory->plainFile;
  const Description& data = dataset.description;
  if (dataset.files.size() != 1 || !hasJpegName(dataset.files.front()) || data.channels != 3 ||
      data.encoding.type != ValueType::uint8 || data.metadata.contains(exifOrientationKey))
    return nullptr;
  const auto file = std::make_shared<const std::string>(File(dataset.files.front()).contents());
  if (!file->starts_with(jpegSignature)) return nullptr;
  const OpenJpeg jpeg(dataset.name, *file, false);
  return jpeg.isPlain() && jpeg.description().whole() == data.whole() ? file : nullptr;
}

ReaderHandle newJpegReader() { return makeImageIO<JpegReader>(); }
WriterHandle newJpegWriter() { return makeImageIO<JpegWriter>(); }

}  // namespace diptych

#include <png.h>

#include <csetjmp>

#include "core/io/image_reader.h"
#include "core/io/pictures/exif.h"
#include "core/io/pictures/picture_writer.h"
#include "core/io/storage/gzip.h"
#include "core/io/terrain/chosen_band.h"
#include "core/io/terrain/side_cars.h"

// ITK's own PNG classes print libpng's complaints instead of returning them, darken files that declare their
// significant bits, and scale the indices of small grey masks.
namespace diptych {
namespace {

/// libpng reports failure by a long jump. C++ exceptions may not cross it, so the callbacks park theirs here.
class PngSession {
 public:
  PngSession(const std::filesystem::path& path, File::Mode mode)
      : file_(path, mode), reading_(mode == File::Mode::read) {
    const auto fail = [](png_structp failed, const char* message) {
      static_cast<PngSession*>(png_get_error_ptr(failed))->cause_ = message;
      png_longjmp(failed, 1);
    };
    const auto ignore = [](png_structp, const char*) {};
    png = (reading_ ? png_create_read_struct : png_create_write_struct)(PNG_LIBPNG_VER_STRING, this, fail, ignore);
    info = png_create_info_struct(png);
    if (!info) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    if (reading_) {
      png_set_read_fn(png, this, transfer);
    } else {
      png_set_write_fn(png, this, transfer, [](png_structp) {});
    }
  }
  PngSession(const PngSession&) = delete;
  PngSession& operator=(const PngSession&) = delete;
  ~PngSession() { reading_ ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info); }

  /// `calls` may hold nothing that has a destructor.
  template <class Calls>
  void run(Calls calls) {
    if (setjmp(png_jmpbuf(png)) == 0) return calls();
    if (failure_) std::rethrow_exception(failure_);
    throw reading_ ? cutShortError(file_.path(), cause_)
                   : fileError(file_.path(), "cannot be written: " + cause_ + ".");
  }

  File& file() { return file_; }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  static void transfer(png_structp caller, png_bytep bytes, std::size_t count) {
    auto& session = *static_cast<PngSession*>(png_get_io_ptr(caller));
    try {
      session.reading_ ? session.file_.read(session.offset_, bytes, count)
                       : session.file_.write(session.offset_, bytes, count);
      session.offset_ += static_cast<std::int64_t>(count);
      return;
    } catch (const Error&) {
      session.failure_ = std::current_exception();
    }
    png_longjmp(caller, 1);
  }

  File file_;
  bool reading_;
  std::int64_t offset_ = 0;
  std::string cause_;
  std::exception_ptr failure_;
};

class PngReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    PngSession session(path(), File::Mode::read);
    const int passes = start(session);
    const std::int64_t rowBytes = region.size(xAxis) * description().cellBytes();
    if (std::cmp_not_equal(png_get_rowbytes(session.png, session.info), rowBytes))
      throw fileError(path(), "has changed.");
    session.run([&] {
      for (std::int64_t row = 0; row < passes * region.size(yAxis); ++row) {
        throwIfStopped(stop);
        png_read_row(session.png, reinterpret_cast<png_bytep>(values + row % region.size(yAxis) * rowBytes), nullptr);
      }
      png_read_end(session.png, nullptr);
    });
  }

 private:
  /// Returns the number of interlaced passes.
  int start(PngSession& session) const {
    if (!session.file().head(4).starts_with("\x89PNG")) throw fileError(path(), "is not a PNG file, despite its name.");
    const bool asIndices = heights_ || detail::wantsIndices(options());
    int passes = 1;
    session.run([&] {
      png_set_keep_unknown_chunks(session.png, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("acTL"), 1);
      png_read_info(session.png, session.info);
      const double stored =
          1.0 * png_get_rowbytes(session.png, session.info) * png_get_image_height(session.png, session.info);
      session.file().requireSize(std::floor(stored / bestDeflateRatio));
      asIndices ? png_set_packing(session.png) : png_set_expand(session.png);
      png_set_swap(session.png);
      passes = png_set_interlace_handling(session.png);
      png_read_update_info(session.png, session.info);
    });
    return passes;
  }

  void warnOfSkippedChunks(const PngSession& session, Warnings& warnings) const {
    if (png_unknown_chunkp animation = nullptr; png_get_unknown_chunks(session.png, session.info, &animation) > 0)
      warnings.add({path(),
                    "is an animation, and only its first frame is read.",
                    {"Save the frames as pictures of their own."}});
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (options().ignoreExif || !png_get_eXIf_1(session.png, session.info, &size, &exif)) return;
    if (exifOrientation(std::string("Exif\0\0", 6).append(exif, exif + size)) > 1)
      warnings.add({path(), "has an EXIF orientation, but is read as it is stored."});
  }

  Header readHeader() override {
    Header header;
    Description& data = header.description;
    const std::optional<Description> placed = detail::placeBeside(path(), header);
    heights_ = placed && placed->kind == Kind::elevation && placed->encoding.type == ValueType::uint16;
    PngSession session(path(), File::Mode::read);
    start(session);
    warnOfSkippedChunks(session, header.warnings);
    data.grid.size = {png_get_image_width(session.png, session.info), png_get_image_height(session.png, session.info),
                      1};
    data.channels = png_get_channels(session.png, session.info);
    data.hasAlpha = data.channels % 2 == 0;
    data.encoding.type = png_get_bit_depth(session.png, session.info) == 16 ? ValueType::uint16 : ValueType::uint8;
    if (heights_ && data.channels == 1) {
      const Grid grid = data.grid;
      data = *placed;
      data.grid = grid;
    }
    return header;
  }

  bool heights_ = false;  ///< One channel of 16 bits with a place, whose transparent level is nodata.
};

class PngWriter final : public PictureWriter {
 public:
  PngWriter() : PictureWriter({.sixteenBits = true, .alpha = true}) {}

 private:
  void encodePixels(const Pixels& pixels, std::stop_token stop) override {
    constexpr std::array colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    PngSession session(path(), File::Mode::create);
    session.run([&] {
      png_set_IHDR(session.png, session.info, pixels.width, pixels.height, 8 * bytesOf(pixels.type),
                   colourTypes[pixels.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                   PNG_FILTER_TYPE_DEFAULT);
      png_set_compression_level(session.png, 3);  // Several times as fast as the default, for a few percent.
      png_set_compression_buffer_size(session.png, 1 << 16);
      png_write_info(session.png, session.info);
      png_set_swap(session.png);
      for (std::int64_t row = 0; row < pixels.height; ++row) {
        throwIfStopped(stop);
        png_write_row(session.png, reinterpret_cast<png_const_bytep>(pixels.values + row * pixels.rowBytes()));
      }
      png_write_end(session.png, nullptr);
    });
    session.file().close();
  }
};

}  // namespace

ReaderHandle newPngReader() { return makeImageIO<PngReader>(); }
WriterHandle newPngWriter() { return makeImageIO<PngWriter>(); }

}  // namespace diptych

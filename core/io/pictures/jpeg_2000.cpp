#include <openjpeg-2.5/openjpeg.h>  // ITK has an older one under the bare name.

#include <span>

#include "core/io/image_reader.h"
#include "core/io/volumes/more_formats.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

template <class T, auto Free>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

/// ITK's own class garbles 16-bit colours, passes over palettes, and makes the best of a short file.
class Decoder {
 public:
  explicit Decoder(const std::filesystem::path& path)
      : path_(path),
        codec_(opj_create_decompress(File(path).head(2) == "\xFF\x4F" ? OPJ_CODEC_J2K : OPJ_CODEC_JP2)),
        stream_(opj_stream_create_default_file_stream(path.c_str(), OPJ_TRUE)) {
    const auto note = [](const char* text, void* cause) {
      if (static_cast<std::string*>(cause)->empty()) *static_cast<std::string*>(cause) = text;
    };
    opj_set_error_handler(codec_.get(), note, &cause_);
    opj_dparameters_t parameters{};
    opj_set_default_decoder_parameters(&parameters);
    check(stream_ && opj_setup_decoder(codec_.get(), &parameters) &&
          opj_decoder_set_strict_mode(codec_.get(), OPJ_TRUE));
    opj_codec_set_threads(codec_.get(), cpuThreads());
    opj_image_t* image = nullptr;
    const bool succeeded = opj_read_header(stream_.get(), codec_.get(), &image);
    image_.reset(image);
    check(succeeded);
  }

  /// Palettes and the channels' roles show only in what is decoded, so a header is taken from the first cell.
  void keepToFirstCell() {
    const auto x = static_cast<std::int32_t>(image_->x0), y = static_cast<std::int32_t>(image_->y0);
    check(opj_set_decode_area(codec_.get(), image_.get(), x, y, x + 1, y + 1));
  }
  void decode() {
    check(opj_decode(codec_.get(), stream_.get(), image_.get()) && opj_end_decompress(codec_.get(), stream_.get()));
  }
  const opj_image_t& image() const { return *image_; }
  std::span<const opj_image_comp_t> components() const { return {image_->comps, image_->numcomps}; }

 private:
  void check(bool succeeded) const {
    if (!succeeded) throw cutShortError(path_, cause_);
  }

  std::filesystem::path path_;
  std::string cause_;
  Owned<opj_codec_t, opj_destroy_codec> codec_;
  Owned<opj_stream_t, opj_stream_destroy> stream_;
  Owned<opj_image_t, opj_image_destroy> image_;
};

ValueType typeOf(std::span<const opj_image_comp_t> components) {
  const bool isSigned = std::ranges::any_of(components, &opj_image_comp_t::sgnd);
  std::uint32_t bits = 0;
  for (const opj_image_comp_t& each : components)
    bits = std::max(bits, each.prec + (isSigned && each.sgnd == 0 ? 1 : 0));
  if (bits > 16) return ValueType::int32;
  if (bits > 8) return isSigned ? ValueType::int16 : ValueType::uint16;
  return isSigned ? ValueType::int8 : ValueType::uint8;
}

class Jpeg2000Reader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    Decoder decoder(path());
    decoder.decode();
    const int channels = description().channels;
    const auto components = decoder.components();
    const auto fits = [&](const opj_image_comp_t& each) {
      return each.data && std::int64_t{each.w} * each.h == region.cells();
    };
    if (std::ssize(components) != channels || !std::ranges::all_of(components, fits)) throw cutShortError(path());
    withType(description().encoding.type, [&]<class T>(T) {
      for (std::int64_t cell = 0; cell < region.cells(); ++cell) {
        for (int i = 0; i < channels; ++i)
          reinterpret_cast<T*>(values)[cell * channels + i] = static_cast<T>(components[i].data[cell]);
      }
    });
  }

 private:
  Header readHeader() override {
    Decoder decoder(path());
    const opj_image_t& image = decoder.image();
    Header header{.description = {.grid = {.size = {image.x1 - image.x0, image.y1 - image.y0, 1}}}};
    const bool subsampled =
        std::ranges::any_of(decoder.components(), [](const opj_image_comp_t& each) { return each.dx * each.dy != 1; });
    decoder.keepToFirstCell();
    if (!subsampled) decoder.decode();
    if (subsampled || image.color_space > OPJ_CLRSPC_GRAY) {
      throw fileError(path(), "has colours that are subsampled, or neither grey nor RGB.",
                      {"Convert it: opj_decompress -force-rgb -upsample -i IN -o OUT.tif."});
    }
    Description& data = header.description;
    data.channels = static_cast<int>(image.numcomps);
    data.hasAlpha = data.channels > 1 && decoder.components().back().alpha != 0;
    data.encoding.type = typeOf(decoder.components());
    const std::string head = File(path()).head(1 << 16);
    if (head.find("uuid\xB1\x4B\xF8\xBD") != std::string::npos || head.find("gml.root-instance") != std::string::npos) {
      header.warnings.add(
          {path(), "is georeferenced, and is read without its place.", {"Convert it: gdal_translate IN OUT.tif."}});
    }
    return header;
  }
};

}  // namespace

ReaderHandle newJpeg2000Reader() { return makeImageIO<Jpeg2000Reader>(); }

}  // namespace diptych::detail

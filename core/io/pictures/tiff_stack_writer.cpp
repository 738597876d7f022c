#include <tiffio.h>

#include "core/io/image_writer.h"
#include "core/io/pictures/tiff_stack.h"

// ITK's own TIFF class writes few types, and drops the slices' spacing, the origin and the frames.
namespace diptych {
namespace {

/// An upright plane under a line of detectors becomes one page. Its values keep their order.
Description laidFlat(Description description) {
  Grid& grid = description.grid;
  for (int axis = 0; axis < 2 && grid.space == Space::scanner && grid.size[2] > 1; ++axis) {
    if (grid.size[axis] > 1) continue;
    std::rotate(grid.size.begin() + axis, grid.size.begin() + axis + 1, grid.size.end());
    auto& axes = grid.indexToWorld.axes;
    std::rotate(axes.begin() + axis, axes.begin() + axis + 1, axes.end());
  }
  return description;
}

class TiffStackWriter final : public WholeImageWriter {
  WritePlan plan() override { return planPlainNumbers(description()); }

  void encode(std::byte* values, std::stop_token stop) override {
    const Description data = laidFlat(description());
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> quiet(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(
        quiet.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    const bool large = data.whole().cells() * data.cellBytes() > std::size_t{3} << 30;
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpenExt(path().c_str(), large ? "w8" : "w", quiet.get()),
                                                           TIFFClose);
    check(tiff != nullptr);
    TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, tiffStackText(data).c_str());
    for (std::int64_t frame = 0; frame < data.frames; ++frame) {
      for (std::int64_t z = 0; z < data.grid.size[2]; ++z) {
        for (std::int64_t wavelength = 0; wavelength < data.wavelengths; ++wavelength) {
          throwIfStopped(stop);
          writePage(tiff.get(), data, values + data.whole().offsetOf({0, 0, z, wavelength, frame}) * data.cellBytes());
        }
      }
    }
  }

  void writePage(TIFF* tiff, const Description& data, std::byte* plane) const {
    const ValueType type = data.encoding.type;
    const bool colour = data.colourChannels() == 3 && (data.kind == Kind::picture || type == ValueType::uint8);
    std::vector<std::uint16_t> extras(data.channels - (colour ? 3 : 1), EXTRASAMPLE_UNSPECIFIED);
    if (data.hasAlpha) extras.back() = EXTRASAMPLE_UNASSALPHA;

    const auto set = [&](std::uint32_t tag, auto... value) { check(TIFFSetField(tiff, tag, value...) == 1); };
    set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(data.grid.size[0]));
    set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(data.grid.size[1]));
    set(TIFFTAG_SAMPLESPERPIXEL, data.channels);
    set(TIFFTAG_BITSPERSAMPLE, 8 * bytesOf(type));
    set(TIFFTAG_SAMPLEFORMAT, !isInteger(type)        ? SAMPLEFORMAT_IEEEFP
                              : rangeOf(type).low < 0 ? SAMPLEFORMAT_INT
                                                      : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, colour ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (!extras.empty()) set(TIFFTAG_EXTRASAMPLES, static_cast<int>(extras.size()), extras.data());
    // ImageJ would take uncompressed pages to follow one another with no directories between.
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_ZIPQUALITY, 1);
    set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    set(TIFFTAG_XRESOLUTION, 1 / data.grid.spacing().x);
    set(TIFFTAG_YRESOLUTION, 1 / data.grid.spacing().y);

    const std::int64_t rowBytes = data.grid.size[0] * data.cellBytes();
    const std::int64_t rows = std::min(divideUp(1 << 18, rowBytes), data.grid.size[1]);
    set(TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(rows));
    for (std::int64_t y = 0; y < data.grid.size[1]; y += rows) {
      check(TIFFWriteEncodedStrip(tiff, y / rows, plane + y * rowBytes,
                                  std::min(rows, data.grid.size[1] - y) * rowBytes) >= 0);
    }
    check(TIFFWriteDirectory(tiff) == 1);
  }

  void check(bool succeeded) const {
    if (!succeeded) throw systemError(path(), "written");
  }
};

}  // namespace

WriterHandle newTiffStackWriter() { return makeImageIO<TiffStackWriter>(); }

}  // namespace diptych

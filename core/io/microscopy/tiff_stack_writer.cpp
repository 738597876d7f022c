#include <tiffio.h>

#include <cstring>

#include "core/data/text.h"
#include "core/io/image_writer.h"
#include "core/io/microscopy/imagej.h"
#include "core/io/microscopy/ome_fields.h"
#include "core/io/microscopy/tiff_file.h"
#include "core/io/microscopy/writers.h"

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

/// RGB stays in one page. ImageJ and OME want a page for each other channel.
int samplesOf(const Description& data) {
  const bool isColour = data.colourChannels() == 3 && data.channelNames.empty() && data.wavelengths == 1 &&
                        (data.kind == Kind::picture || data.encoding.type == ValueType::uint8) &&
                        bytesOf(data.encoding.type) == 1;
  return isColour ? data.channels : 1;
}

class TiffStackWriter final : public WholeImageWriter {
  bool isOme() const { return detail::namesOmeTiff(path()); }

  WritePlan plan() override {
    const Description& data = description();
    WritePlan plan = planPlainNumbers(data);
    if (!isOme() && plan.encoding.type == ValueType::int8)
      plan.encoding.type = ValueType::int16;  // ImageJ has no such type.
    if (!isOme() && plan.encoding.type == ValueType::float64)
      plan.losses.emplace_back("holds float64, which ImageJ does not open. For that, pass --type float32.");
    if (data.hasAlpha && samplesOf(data) == 1)
      plan.losses.emplace_back("holds the transparency as a channel like the others.");
    if (data.grid.space == Space::ground) notePlaceLost(data.grid, plan);
    if (!options().creationOptions.empty())
      plan.losses.emplace_back("is a stack, which GDAL does not write, so --co does not apply.");
    return plan;
  }

  void encode(std::byte* values, std::stop_token stop) override {
    const Description data = laidFlat(description());
    const int samples = samplesOf(data), parts = data.channels / samples;
    const bool large = data.whole().cells() * data.cellBytes() > std::size_t{3} << 30;
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(detail::openTiffToWrite(path(), large ? "w8" : "w"),
                                                           TIFFClose);
    check(tiff != nullptr);
    const std::string text =
        isOme() ? detail::omeText(data, samples) : detail::imageJText(data, parts * data.wavelengths);
    TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, text.c_str());
    const std::int64_t cells = data.grid.size[0] * data.grid.size[1], pageCell = data.cellBytes() / parts;
    std::vector<std::byte> apart(parts > 1 ? cells * pageCell : 0);
    for (std::int64_t slice = 0; slice < data.frames * data.grid.size[2]; ++slice) {
      for (std::int64_t page = 0; page < parts * data.wavelengths; ++page) {
        throwIfStopped(stop);
        const Index first{0, 0, slice % data.grid.size[2], page / parts, slice / data.grid.size[2]};
        std::byte* plane = values + data.whole().offsetOf(first) * data.cellBytes();
        for (std::int64_t cell = 0; cell < cells && parts > 1; ++cell) {
          std::memcpy(&apart[cell * pageCell], plane + (cell * parts + page % parts) * pageCell, pageCell);
        }
        writePage(tiff.get(), data, samples, parts > 1 ? apart.data() : plane);
      }
    }
  }

  void writePage(TIFF* tiff, const Description& data, int samples, std::byte* plane) const {
    const ValueType type = data.encoding.type;
    const auto set = [&](std::uint32_t tag, auto... value) { check(TIFFSetField(tiff, tag, value...) == 1); };
    set(TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(data.grid.size[0]));
    set(TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(data.grid.size[1]));
    set(TIFFTAG_SAMPLESPERPIXEL, samples);
    set(TIFFTAG_BITSPERSAMPLE, 8 * bytesOf(type));
    set(TIFFTAG_SAMPLEFORMAT, !isInteger(type)        ? SAMPLEFORMAT_IEEEFP
                              : rangeOf(type).low < 0 ? SAMPLEFORMAT_INT
                                                      : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; samples == 4) set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
    // ImageJ would take uncompressed pages to follow one another with no directories between.
    set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    set(TIFFTAG_ZIPQUALITY, 1);
    const bool inCentimetres = isOme() && data.grid.space == Space::patient && data.grid.spacing() != Vec3{1, 1, 1};
    const double unit = inCentimetres ? 10 : data.grid.space == Space::pixels ? 1 : detail::imageJUnitMillimetres(data);
    set(TIFFTAG_RESOLUTIONUNIT, inCentimetres ? RESUNIT_CENTIMETER : RESUNIT_NONE);
    set(TIFFTAG_XRESOLUTION, unit / data.grid.spacing().x);
    set(TIFFTAG_YRESOLUTION, unit / data.grid.spacing().y);

    const std::int64_t rowBytes = data.grid.size[0] * samples * bytesOf(type);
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

bool detail::namesOmeTiff(const std::filesystem::path& path) { return lowercase(stemOf(path)).ends_with(".ome"); }

}  // namespace diptych

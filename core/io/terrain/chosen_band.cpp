#include "core/io/terrain/chosen_band.h"

#include <cmath>
#include <cstring>

#include "core/io/storage/decoded_source.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

using ConvertCells = std::function<void(const std::byte* given, std::int64_t cells, std::byte* converted)>;

/// It has no overviews, because the mean of colours that spell heights is no height.
class ConvertedSource final : public Source {
 public:
  ConvertedSource(const Dataset& given, ConvertCells convert)
      : given_(given.source), cellBytes_(given.description.cellBytes()), convert_(std::move(convert)) {}

  Access access() const override { return given_->access(); }
  Index block() const override { return given_->block(); }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    const auto given = std::make_unique_for_overwrite<std::byte[]>(region.cells() * cellBytes_);
    given_->read(region, given.get(), stop);
    convert_(given.get(), region.cells(), values);
  }

 private:
  std::shared_ptr<const Source> given_;
  std::size_t cellBytes_;
  ConvertCells convert_;
};

void convert(Dataset& dataset, const Description& result, std::size_t memoryBytes, const ConvertCells& cells) {
  if (dataset.source->access() != Access::whole) {
    dataset.source = std::make_shared<ConvertedSource>(dataset, cells);
  } else {
    dataset.source = decodedOnce(result, [=, given = dataset.source](const std::stop_token& stop) mutable {
      Bytes values = allocateScratch(result.whole().cells() * result.cellBytes(), memoryBytes);
      cells(given->resident(stop), result.whole().cells(), values.get());
      given.reset();
      return values;
    });
  }
  dataset.description = result;
}

Description withOneChannel(Description description) {
  description.channels = 1;
  description.hasAlpha = false;
  description.channelNames.clear();
  return description;
}

void takeChannel(Dataset& dataset, int channel, std::size_t memoryBytes) {
  const Description& given = dataset.description;
  Description one = withOneChannel(given);
  if (channel < std::ssize(given.channelNames)) one.channelNames = {given.channelNames[channel]};
  if (one.grid.space == Space::ground && one.kind == Kind::picture) one.kind = Kind::elevation;
  convert(dataset, one, memoryBytes,
          [channel, stride = given.cellBytes(), size = one.cellBytes()](const std::byte* all, std::int64_t cells,
                                                                        std::byte* chosen) {
            for (std::int64_t i = 0; i < cells; ++i)
              std::memcpy(chosen + i * size, all + i * stride + channel * size, size);
          });
}

/// Mapbox counts tenths of a metre from -10000, and Mapzen's Terrarium 256ths from -32768.
double metresOf(HeightColours colours, double red, double green, double blue) {
  const double number = (red * 256 + green) * 256 + blue;
  return colours == HeightColours::terrainRgb ? (number - 100000) / 10 : number / 256 - 32768;
}

void decodeHeights(Dataset& dataset, HeightColours colours, std::size_t memoryBytes) {
  const Description given = dataset.description;
  const bool levels = given.encoding.type == ValueType::uint8 || given.display.range == Interval{0, 255};
  if (given.colourChannels() != 3 || !levels || given.encoding.isScaled() || given.dimensions() != 2) {
    throw Error({dataset.name, "is no picture of 8-bit red, green and blue, so --heights does not apply."},
                ErrorCode::usage);
  }
  Description heights = withOneChannel(given);
  heights.kind = Kind::elevation;
  heights.encoding = {};
  heights.display = {};
  heights.unit = "m";
  heights.metresPerValue = 1;
  convert(dataset, heights, memoryBytes, [given, colours](const std::byte* all, std::int64_t cells, std::byte* metres) {
    withType(given.encoding.type, [&]<class T>(T) {
      const double blank = given.encoding.hasNodata ? given.encoding.nodata : NAN;
      for (std::int64_t i = 0; i < cells; ++i) {
        const T* rgb = reinterpret_cast<const T*>(all) + i * given.channels;
        const bool missing = (given.hasAlpha && rgb[3] == 0) || (rgb[0] == blank && rgb[1] == blank && rgb[2] == blank);
        reinterpret_cast<float*>(metres)[i] = missing ? NAN : metresOf(colours, rgb[0], rgb[1], rgb[2]);
      }
    });
  });
}

}  // namespace

void requireBand(int band, int count, const std::filesystem::path& path) {
  if (band >= 0 && band <= count) return;
  throw Error({path, "has " + std::to_string(count) + (count == 1 ? " band" : " bands") + ", so there is no --band " +
                         std::to_string(band) + "."},
              ErrorCode::usage);
}

void chooseBand(Dataset& dataset, const OpenOptions& options) {
  std::map<std::string, std::string>& applied = dataset.description.metadata;
  const bool inColours = options.heightColours != HeightColours::none;
  if (options.band != 0 && inColours) throw usageError("give --band or --heights, not both.");
  if (options.band != 0 && !applied.contains(bandKey)) {
    requireBand(options.band, dataset.description.channels, dataset.name);
    if (dataset.description.channels > 1) takeChannel(dataset, options.band - 1, options.memoryBytes);
    applied[bandKey] = std::to_string(options.band);
  }
  if (inColours && !applied.contains(heightColoursKey)) {
    decodeHeights(dataset, options.heightColours, options.memoryBytes);
    applied[heightColoursKey] = toText(options.heightColours);
  }
}

}  // namespace diptych::detail

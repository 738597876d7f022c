#include "core/io/pictures/picture_writer.h"

#include <cpl_string.h>

#include <algorithm>
#include <cstring>

#include "core/data/upright.h"
#include "core/io/pictures/exif.h"
#include "core/io/pictures/proportions.h"
#include "core/io/terrain/side_cars.h"

namespace diptych {
namespace {

/// True for levels that have only become reals on the way, as those of a photograph after a mask or a formula.
bool holdsLevels(const Description& data) { return data.display.range == Interval{0, 255}; }

/// Maps the colours' range onto 0..255 and opacity's 0..largest likewise, in place. Nodata becomes 0.
void stretchToBytes(const Description& description, const WriteOptions& options, std::byte* values) {
  const std::int64_t count = description.whole().cells() * description.channels;
  const auto valueAt = [&](std::int64_t i) {
    float value = 0;
    std::memcpy(&value, values + i * sizeof value, sizeof value);
    return value;
  };
  const auto isAlpha = [&](std::int64_t i) { return i % description.channels == description.colourChannels(); };

  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::array<Interval, 2> ranges{{{infinity, -infinity}, {0, 1}}};
  for (std::int64_t i = 0; i < count; ++i) {
    const double value = valueAt(i);
    Interval& range = ranges[isAlpha(i)];
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  if (holdsLevels(description)) {
    ranges.front() = {0, 255};
  } else if (options.rangeToStretch) {
    ranges.front() = options.rangeToStretch();
  }
  for (std::int64_t i = 0; i < count; ++i) {
    const Interval& range = ranges[isAlpha(i)];
    const double level = 255 * (valueAt(i) - range.low) / (range.high - range.low);
    values[i] = static_cast<std::byte>(std::isnan(level) ? 0 : std::lround(std::clamp(level, 0.0, 255.0)));
  }
}

void dropAlpha(std::byte* values, std::int64_t cells, int channels) {
  const int colours = channels - 1;
  for (std::int64_t i = 0; i < cells; ++i) std::memmove(values + i * colours, values + i * channels, colours);
}

/// How a plane with rows along one of the grid's axes and columns along another is stored, as an EXIF orientation.
int orientationOf(const Description& data, int rowAxis, int columnAxis) {
  const Vec3 spacing = data.grid.spacing();
  const Vec3 row = data.grid.indexToWorld.axes[rowAxis] * (1 / spacing[rowAxis]);
  const Vec3 column = data.grid.indexToWorld.axes[columnAxis] * (1 / spacing[columnAxis]);
  const auto [right, down] = uprightOf(data, facingAxis(row, column));
  if (std::abs(dot(row, right)) >= std::abs(dot(column, right))) {
    return dot(column, down) >= 0 ? (dot(row, right) >= 0 ? 1 : 2) : (dot(row, right) >= 0 ? 4 : 3);
  }
  return dot(row, down) >= 0 ? (dot(column, right) >= 0 ? 5 : 6) : (dot(column, right) >= 0 ? 8 : 7);
}

}  // namespace

bool PictureWriter::writesWorldFile() const {
  return description().grid.space == Space::ground && description().dimensions() == 2 &&
         CPLStringList(options().creationOptions).FetchBool("WORLDFILE", false);
}

WritePlan PictureWriter::plan() {
  const Description& data = description();
  const auto& size = data.grid.size;
  if (data.frames > 1 || data.wavelengths > 1 || std::ranges::count(size, 1) == 0) {
    throw unsuitable(
        "can hold one plane only, and this has several. Crop or select one, or use .nii.gz, .tif or .npy.");
  }
  if (data.colourChannels() != 1 && data.colourChannels() != 3) {
    throw unsuitable("can hold grey or RGB, not " + std::to_string(data.channels) + " channels. Use .tif or .npy.");
  }

  if (data.kind == Kind::labels && abilities_.lossy) throw unsuitable("is lossy, and would invent labels. Use .png.");

  const ValueType type = data.encoding.type;
  const bool fits = type == ValueType::uint8 || (type == ValueType::uint16 && abilities_.sixteenBits);
  WritePlan plan{.obsoleteSideCars = detail::placeFilesOf(path())};
  // This one may serve a picture of another format as well.
  const std::string sharedWorldFile = stemOf(path()) + ".wld";
  std::erase(plan.obsoleteSideCars, sharedWorldFile);
  if (std::error_code ignored; !writesWorldFile() && exists(path().parent_path() / sharedWorldFile, ignored))
    plan.losses.push_back("will be read as lying where '" + sharedWorldFile + "' beside it says.");
  if (fits && !data.encoding.isScaled()) {
    plan.encoding = data.encoding;
    // Black is as expected.
    if (data.encoding.hasNodata && data.encoding.nodata != 0 && !writesWorldFile()) noteNodataLost(data, plan);
  } else if (data.kind == Kind::labels) {
    plan.encoding.type = abilities_.sixteenBits ? ValueType::uint16 : ValueType::uint8;
  } else if (holdsLevels(data)) {
    plan.losses.emplace_back("holds only whole levels from 0 to 255, and nodata as black. Use .tif or .npy for more.");
  } else {
    plan.losses.push_back("cannot hold " + toText(type) +
                          " values, so their range is stretched to 0..255. Use .tif or .npy to keep them, or --type "
                          "uint8 to round them.");
  }
  if (data.kind == Kind::labels && data.grid.space == Space::ground && !writesWorldFile())
    plan.losses.emplace_back("holds the labels' numbers, which look black. For a picture, add colorize.");
  if (data.hasAlpha && !abilities_.alpha) plan.losses.emplace_back("loses the transparency. Use .png to keep it.");
  if (!writesWorldFile()) notePlaceLost(data.grid, plan);
  if (!writesWorldFile() && detail::inTrueProportions(data.grid) != data.grid.size)
    plan.losses.emplace_back(
        "is stretched to the proportions of the ground. Use --co WORLDFILE=YES to keep the cells.");
  return plan;
}

void PictureWriter::encode(std::byte* values, std::stop_token stop) {
  const Description& data = description();
  // A plane may lie across any two axes; its values are in the same order whichever they are.
  const auto& size = data.grid.size;
  const int columnAxis = size[2] > 1 ? zAxis : yAxis;
  const int rowAxis = size[2] > 1 && size[1] > 1 ? yAxis : xAxis;
  Pixels pixels{size[rowAxis], size[columnAxis], data.channels, data.encoding.type, values};
  if (pixels.type == ValueType::float32) {
    stretchToBytes(data, options(), values);
    pixels.type = ValueType::uint8;
  }
  if (data.hasAlpha && !abilities_.alpha) dropAlpha(values, data.whole().cells(), pixels.channels--);

  if (writesWorldFile()) detail::writePlaceBeside(path(), data);
  Bytes stretched;
  if (const auto shown = detail::inTrueProportions(data.grid); shown != size && !writesWorldFile()) {
    Description levels = data;
    levels.channels = pixels.channels;
    levels.encoding.type = pixels.type;
    stretched = detail::stretchedTo(shown, levels, values, options().memoryBytes);
    pixels = {shown[xAxis], shown[yAxis], pixels.channels, pixels.type, stretched.get()};
  }
  // Without that the file cannot say where its cells lie, so they are put as the window shows them.
  const int orientation = writesWorldFile() ? 1 : orientationOf(data, rowAxis, columnAxis);
  const Bytes turned =
      orientation > 1 ? allocateScratch(pixels.rowBytes() * pixels.height, options().memoryBytes) : nullptr;
  if (turned) {
    turnUpright(orientation, pixels.values, pixels.width, pixels.height, pixels.channels * bytesOf(pixels.type),
                turned.get());
    pixels.values = turned.get();
    if (isTransposed(orientation)) std::swap(pixels.width, pixels.height);
  }
  encodePixels(pixels, stop);
}

}  // namespace diptych

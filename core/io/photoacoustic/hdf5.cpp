#include "core/io/arrays/hdf5_arrays.h"
#include "core/io/image_reader.h"
#include "core/io/image_writer.h"
#include "core/io/photoacoustic/hdf5_layouts.h"
#include "core/io/storage/raw_array.h"
#include "core/io/terrain/unread_formats.h"

namespace diptych {
namespace {

constexpr const char* imageArray = "/image";

std::vector<int> imageAxes() { return {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis}; }

/// An image that `Hdf5Writer` wrote.
Traces describeImage(const Hdf5File& file) {
  const Hdf5File::Shape shape = file.shape(imageArray);
  const std::vector<double> matrix = file.numbers("/index_to_millimetres");
  if (shape.size() != axisCount || matrix.size() != 12)
    throw fileError(file.path(), "lacks five axes in /image, or /index_to_millimetres.");
  Traces image{
      {.kind = Kind::volume, .grid = {.space = Space::scanner}, .encoding = {.type = file.valueType(imageArray)}},
      imageAxes()};
  Description& description = image.description;
  for (int i = 0; i < axisCount; ++i) setSize(description, image.axes[i], shape[i]);
  Affine& place = description.grid.indexToWorld;
  for (int i = 0; i < 12; ++i) (i % 4 < 3 ? place.axes[i % 4] : place.origin)[i / 4] = matrix[i];
  description.frameSeconds = perFrame(file.numbers("/frame_seconds"), description);
  description.frameZMillimetres = perFrame(file.numbers("/frame_z_millimetres"), description);
  attachWavelengths(image, file.numbers("/wavelengths_nanometres"), file.path());
  return image;
}

class Hdf5Reader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    Hdf5File::Shape start;
    Hdf5File::Shape count;
    Description part{.encoding = description().encoding};
    for (const int axis : axes_) {
      start.push_back(axis == channelAxis ? 0 : region.begin[axis]);
      count.push_back(axis == channelAxis ? description().channels : region.size(axis));
      setSize(part, axis, count.back());
    }
    const ValueType type = part.encoding.type;
    const auto slowness = [](int axis) { return axis == channelAxis ? -1 : axis; };
    if (std::ranges::is_sorted(axes_, std::greater(), slowness)) return file_->read(array_, start, count, type, values);
    std::vector<std::byte> stored(region.cells() * part.cellBytes());
    file_->read(array_, start, count, type, stored.data());
    readRaw(stored.data(), path(), {part, StoredType::of(type), 0, {axes_.rbegin(), axes_.rend()}}, part.whole(),
            values);
  }

 private:
  Header readHeader() override {
    file_.emplace(path());
    array_ = file_->has(ipascArray) ? ipascArray : file_->has(patatoArray) ? patatoArray : imageArray;
    // Anybody may call an array that.
    const bool isKnown = array_ == ipascArray ? file_->has("/meta_data") || file_->has("/meta_data_device")
                         : array_ == patatoArray
                             ? file_->has("/GEOMETRY") || !file_->attribute(patatoArray, "fs").empty()
                             : file_->has("/index_to_millimetres");
    if (!isKnown || !options().variable.empty()) return readBareHeader();
    const Traces traces = array_ == ipascArray    ? describeIpasc(*file_)
                          : array_ == patatoArray ? describePatato(*file_)
                                                  : describeImage(*file_);
    axes_ = traces.axes;
    const Description& data = traces.description;
    checkDescription(data, path());
    file_->requireStored(array_);
    return {.description = data, .access = Access::random, .block = blockOfPulses(data), .warnings = traces.warnings};
  }

  Header readBareHeader() {
    if (extensionOf(path()).starts_with(".nc")) throw detail::netCdfError(path());
    if (options().variable.empty() && (file_->has("/meta_data_device") || file_->has("/GEOMETRY"))) {
      throw fileError(path(),
                      "has neither /binary_time_series_data (IPASC) nor /raw_data (PATATO), so it holds no signals.",
                      {"--variable opens any other of its arrays."});
    }
    const auto [dataset, array] = detail::describeHdf5Array(*file_, options());
    array_ = dataset;
    axes_ = array.axes;
    file_->requireStored(array_);
    const Description& data = array.description;
    const bool isSignals = data.kind == Kind::signals;
    const bool rowsAreDense =
        axes_.back() == xAxis || (axes_.back() == channelAxis && axes_[axes_.size() - 2] == xAxis);
    return {data, isSignals || rowsAreDense ? Access::random : Access::whole,
            isSignals ? blockOfPulses(data) : rawBlock(data), array.otherFiles, array.warnings};
  }

  Index blockOfPulses(const Description& data) const {
    // Where pulses are the fastest axes, reading one passes over all the others, so several are taken at once.
    Index block{data.grid.size[0], data.grid.size[1], 1, 1, 1};
    if (axes_.back() > yAxis) {
      const double bytes = std::min<double>(32 << 20, fileBudget(options().memoryBytes) / 4.0);
      const double pulses = std::max(bytes / block[xAxis] / block[yAxis] / data.cellBytes(), 1.0);
      block[wavelengthAxis] = std::min<std::int64_t>(pulses, data.wavelengths);
      block[frameAxis] = std::clamp<std::int64_t>(pulses / data.wavelengths, 1, data.frames);
    }
    return block;
  }

  std::optional<Hdf5File> file_;
  std::string array_;
  std::vector<int> axes_;
};

/// HDF5 lays the file out, and the values then go straight to their place in it.
class Hdf5Writer final : public ImageWriter {
 public:
  void WriteImageInformation() override {
    const Description& data = description();
    Hdf5File file(path(), Hdf5File::Mode::create);
    const std::string recipe = data.metadata.contains("recipe") ? data.metadata.at("recipe") : "";
    // HDF5 crashes some time after a write has failed, so the room is claimed first; closing gives back what is left.
    values_.emplace(path(), File::Mode::update)
        .reserve(data.whole().cells() * data.cellBytes() + 8 * (2 * data.frames + data.wavelengths) + recipe.size() +
                 (1 << 16));
    const Affine& place = data.grid.indexToWorld;
    std::vector<double> matrix(12);
    for (int i = 0; i < 12; ++i) matrix[i] = (i % 4 < 3 ? place.axes[i % 4] : place.origin)[i / 4];
    file.writeNumbers("/index_to_millimetres", matrix, {3, 4});
    file.writeNumbers("/wavelengths_nanometres", data.wavelengthsNanometres);
    file.writeNumbers("/frame_seconds", data.frameSeconds);
    file.writeNumbers("/frame_z_millimetres", data.frameZMillimetres);
    if (!recipe.empty()) file.writeText("/recipe", recipe);

    Hdf5File::Shape shape;
    for (const int axis : imageAxes()) shape.push_back(data.whole().size(axis));
    const std::int64_t offset = file.reserve(imageArray, shape, data.encoding.type);
    file.close();
    layout_.emplace(data, StoredType::of(data.encoding.type), offset,
                    std::vector<int>{xAxis, yAxis, zAxis, wavelengthAxis, frameAxis});
  }

  void writeRegion(const Region& region, const std::byte* values) override {
    writeRaw(*values_, *layout_, region, values);
  }
  void finish(std::stop_token /*stop*/) override { values_->close(); }

 private:
  WritePlan plan() override {
    if (description().grid.space != Space::scanner || description().channels > 1) {
      throw unsuitable("can hold photoacoustic signals, and images of one channel only. Use .npy or .nii.gz.");
    }
    Description unrecorded = description();
    unrecorded.wavelengthsNanometres.clear();
    return planPlainNumbers(unrecorded);
  }

  std::optional<File> values_;
  std::optional<RawLayout> layout_;
};

}  // namespace

ReaderHandle newHdf5Reader() { return makeImageIO<Hdf5Reader>(); }
WriterHandle newHdf5Writer() { return makeImageIO<Hdf5Writer>(); }

}  // namespace diptych

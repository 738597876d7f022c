#include "core/io/arrays/npy_header.h"
#include "core/io/image_reader.h"
#include "core/io/image_writer.h"
#include "core/io/photoacoustic/detector_table.h"
#include "core/io/photoacoustic/signals.h"

namespace diptych {
namespace {

/// An array does not say what its axes are, so a short one at either end is taken for channels.
std::vector<int> guessAxes(const std::vector<std::int64_t>& shape, const OpenOptions& options) {
  constexpr std::int64_t mostChannels = 4;
  const std::size_t rank = shape.size();
  const bool slices = rank == 3 && (options.kind == Kind::volume || options.kind == Kind::labels);
  const bool last = rank > 2 && !slices && shape.back() <= mostChannels;
  const bool asked = options.layout == Layout::channelsFirst && rank < 5;
  const bool first =
      rank > 2 && !slices && !last && shape[0] <= mostChannels && (asked || options.kind == Kind::picture);

  const std::vector<std::vector<int>> byRank{{xAxis},
                                             {yAxis, xAxis},
                                             {zAxis, yAxis, xAxis},
                                             {frameAxis, zAxis, yAxis, xAxis},
                                             {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis}};
  std::vector<int> axes = byRank[rank - 1 - (first || last)];
  if (first || last) axes.insert(first ? axes.begin() : axes.end(), channelAxis);
  return axes;
}

Traces describeArray(const NpyHeader& array, const OpenOptions& options) {
  Traces plain{{.encoding = {.type = *array.type.valueType()}}, guessAxes(array.shape, options)};
  for (std::size_t i = 0; i < array.shape.size(); ++i) setSize(plain.description, plain.axes[i], array.shape[i]);
  classifyByGrid(plain.description);
  return plain;
}

Traces describeSignals(const NpyHeader& array, const OpenOptions& options, const std::filesystem::path& path) {
  if (options.detectors.empty() || options.samplingHertz == 0) {
    throw usageError("'" + path.string() + "' needs both --detectors and --sampling-rate to be read as traces.");
  }
  Acquisition acquisition{.samplingHertz = options.samplingHertz,
                          .detectorsMillimetres = readDetectors(options.detectors)};
  Traces traces{.axes = findTraceAxes(array.shape, std::ssize(acquisition.detectorsMillimetres), path)};
  if (array.shape.size() == 3) std::ranges::replace(traces.axes, wavelengthAxis, frameAxis);
  traces.description = describeTraces(array.shape, traces.axes, *array.type.valueType());
  attachAcquisition(traces, std::move(acquisition), path);
  return traces;
}

class NpyReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    if (header().access == Access::random) return readRaw(*file_, *layout_, region, values);
    readRaw(mapFile(*file_).get(), path(), *layout_, region, values);
  }

 private:
  Header readHeader() override {
    file_.emplace(path());
    const NpyHeader array = readNpyHeader(*file_);
    if (array.shape.empty() || array.shape.size() > axisCount) {
      throw fileError(path(), "has " + std::to_string(array.shape.size()) + " axes; 1 to 5 can be read.");
    }
    const bool signals = !options().detectors.empty() || options().samplingHertz != 0;
    const auto [data, axes, warnings] =
        signals ? describeSignals(array, options(), path()) : describeArray(array, options());
    checkDescription(data, path());
    layout_ = array.layout(data, axes);
    file_->requireSize(layout_->end);
    const bool rowsAreDense = layout_->strides[xAxis] <= data.channels;
    Header header{data, rowsAreDense ? Access::random : Access::whole, rawBlock(data), {}, warnings};
    if (signals) header.otherFiles.push_back(options().detectors);
    return header;
  }

  std::optional<File> file_;
  std::optional<RawLayout> layout_;
};

class NpyWriter final : public ImageWriter {
 public:
  void WriteImageInformation() override {
    const Description& data = description();
    const bool allFive = data.grid.space == Space::scanner;
    std::vector<int> axes;
    for (const int axis : {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis}) {
      if (axis == zAxis && data.channels > 1 && options().layout == Layout::channelsFirst) axes.push_back(channelAxis);
      if (allFive || axis <= yAxis || data.whole().size(axis) > 1) axes.push_back(axis);
    }
    if (data.channels > 1 && options().layout == Layout::channelsLast) axes.push_back(channelAxis);

    NpyHeader array{.type = StoredType::of(data.encoding.type)};
    for (const int axis : axes) array.shape.push_back(axis == channelAxis ? data.channels : data.whole().size(axis));
    const std::string bytes = npyHeaderBytes(array.type, array.shape);
    array.dataOffset = static_cast<std::int64_t>(bytes.size());
    layout_ = array.layout(data, axes);
    file_.emplace(path(), File::Mode::create).append(bytes);
  }

  void writeRegion(const Region& region, const std::byte* values) override {
    writeRaw(*file_, *layout_, region, values);
  }

  void finish(std::stop_token /*stop*/) override { file_->close(); }

 private:
  WritePlan plan() override {
    WritePlan plan = planPlainNumbers(description());
    detail::noteNamesLost(description(), plan);
    plan.block = {rawBlock(description())[xAxis], 1, 1, 1, 1};
    notePlaceLost(description().grid, plan);
    return plan;
  }

  std::optional<File> file_;
  std::optional<RawLayout> layout_;
};

}  // namespace

ReaderHandle newNpyReader() { return makeImageIO<NpyReader>(); }
WriterHandle newNpyWriter() { return makeImageIO<NpyWriter>(); }

}  // namespace diptych

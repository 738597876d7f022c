#include "core/io/arrays/array_axes.h"
#include "core/io/arrays/npy_header.h"
#include "core/io/image_reader.h"
#include "core/io/image_writer.h"

namespace diptych {
namespace {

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
    const auto [data, axes, warnings, otherFiles] =
        detail::describeArray(array.shape, *array.type.valueType(), options(), path());
    layout_ = array.layout(data, axes);
    file_->requireSize(layout_->end);
    const bool rowsAreDense = layout_->strides[xAxis] <= data.channels;
    return {data, rowsAreDense ? Access::random : Access::whole, rawBlock(data), otherFiles, warnings};
  }

  std::optional<File> file_;
  std::optional<RawLayout> layout_;
};

class NpyWriter final : public ImageWriter {
 public:
  void WriteImageInformation() override {
    const Description& data = description();
    const std::vector<int> axes = detail::axesOfArray(data, options().layout);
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

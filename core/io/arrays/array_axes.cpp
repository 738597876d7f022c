#include "core/io/arrays/array_axes.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/photoacoustic/bare_traces.h"
#include "core/io/photoacoustic/detector_pattern.h"
#include "core/io/storage/raw_array.h"

namespace diptych::detail {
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

}  // namespace

std::string shapeText(const std::vector<std::int64_t>& shape) {
  std::vector<std::string> sizes(shape.size());
  std::ranges::transform(shape, sizes.begin(), [](std::int64_t size) { return std::to_string(size); });
  return join(sizes, " x ");
}

DescribedArray describeArray(const std::vector<std::int64_t>& shape, ValueType type, const OpenOptions& options,
                             const std::string& name, std::vector<int> axes) {
  if (shape.empty() || shape.size() > axisCount + (axes.empty() ? 0U : 1U))
    throw fileError(name, "has " + std::to_string(shape.size()) + " axes; 1 to 5 can be read.");
  DescribedArray array{{.encoding = {.type = type}}, axes.empty() ? guessAxes(shape, options) : std::move(axes)};
  if (!options.detectors.empty() || options.samplingHertz != 0) {
    const auto [description, traceAxes, warnings] = describeBareTraces(shape, type, options, name);
    array = {description, traceAxes, warnings};
    if (!namesPattern(options.detectors)) array.otherFiles = {options.detectors};
  } else {
    for (std::size_t i = 0; i < shape.size(); ++i) setSize(array.description, array.axes[i], shape[i]);
    classifyByGrid(array.description);
  }
  checkDescription(array.description, name);
  return array;
}

std::vector<int> axesOfArray(const Description& data, Layout layout) {
  const bool allFive = data.grid.space == Space::scanner;
  std::vector<int> axes;
  for (const int axis : {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis}) {
    if (axis == zAxis && data.channels > 1 && layout == Layout::channelsFirst) axes.push_back(channelAxis);
    if (allFive || axis <= yAxis || data.whole().size(axis) > 1) axes.push_back(axis);
  }
  if (data.channels > 1 && layout == Layout::channelsLast) axes.push_back(channelAxis);
  return axes;
}

}  // namespace diptych::detail

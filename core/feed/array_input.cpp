#include "core/feed/array_input.h"

#include <algorithm>
#include <set>

#include "core/engine/passes/sources.h"
#include "core/io/arrays/array_axes.h"
#include "core/io/overrides.h"

namespace diptych::detail {
namespace {

void gather(Stream& stream, const Tensor& array, const Tile& tile) {
  Copies copies;
  forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
    const kernels::View view = tile.view(wavelength, frame);
    const auto [x, y, z] = view.box.begin;
    copies.push_back({array.at({x, y, z, wavelength, frame}, {}),
                      {view.data,
                       kernels::detail::elementOf(tile.encoding.type),
                       {view.channels, view.rowPitch, view.slicePitch, 1}},
                      {view.box.size(0), view.box.size(1), view.box.size(2)},
                      view.channels});
  });
  if (!kernels::detail::rearrange(stream, copies))
    throw usageError("the array has whole numbers beyond 32 bits.", {"Give it as float64."});
}

class StridedSource final : public Source {
 public:
  StridedSource(Tensor array, const Description& data)
      : array_(std::move(array)), block_(rawBlock(data)), channels_(data.channels) {}

  Access access() const override { return Access::random; }
  Index block() const override { return block_; }
  void read(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    Stream cpu({});
    gather(cpu, array_, {Buffer(Buffer(), values), region, region, channels_, {valueTypeFor(array_.element)}});
  }

 private:
  Tensor array_;
  Index block_;
  int channels_;
};

bool isLaidOutAsTile(const Tensor& array, const Description& data) {
  const Tensor tile = Tensor::dense({}, array.element, {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis, channelAxis},
                                    data.whole(), data.channels);
  for (std::size_t i = 0; i < array.axes.size(); ++i) {
    if (array.shape[i] > 1 && array.strides[i] != tile.strideOf(array.axes[i])) return false;
  }
  return array.element < Element::int64;
}

Dataset withValuesOf(const Tensor& array, Dataset dataset) {
  const Description& data = dataset.description;
  if (isLaidOutAsTile(array, data)) return withValuesOn(array.device, array.memory, std::move(dataset));
  if (!array.device.isGpu()) {
    dataset.source = std::make_shared<StridedSource>(array, data);
    return dataset;
  }
  Stream stream(array.device);
  const Tile tile{stream.allocate(data.whole().cells() * data.cellBytes()), data.whole(), data.whole(), data.channels,
                  data.encoding};
  gather(stream, array, tile);
  return withValuesOn(array.device, tile.memory, std::move(dataset));
}

std::vector<int> axesNamed(const std::string& letters, std::size_t rank) {
  constexpr std::string_view byAxis = "xyzwtc";
  std::vector<int> axes;
  for (const char letter : letters) axes.push_back(static_cast<int>(std::min(byAxis.find(letter), byAxis.size())));
  const std::set distinct(axes.begin(), axes.end());
  if (!axes.empty() && (axes.size() != rank || distinct.size() != rank || distinct.contains(byAxis.size())))
    throw usageError("axes must name each of the array's " + std::to_string(rank) +
                     " axes with its own letter of 'twzyxc'.");
  return axes;
}

Vec3 perAxis(const std::vector<double>& numbers, const std::string& name, const Description& data, double otherwise) {
  Vec3 each{otherwise, otherwise, otherwise};
  if (numbers.empty()) return each;
  if (std::ssize(numbers) != data.dimensions() ||
      !std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); }))
    throw usageError(name + " needs " + std::to_string(data.dimensions()) +
                     " numbers for this array, in x, y, z order.");
  for (int axis = 0; axis < data.dimensions(); ++axis) each[axis] = numbers[axis];
  return each;
}

void place(Description& data, const ArrayOptions& options) {
  if (options.spacing.empty() && options.origin.empty()) return;
  if (data.kind == Kind::signals) throw usageError("traces take no spacing or origin; their detectors place them.");
  const Vec3 spacing = perAxis(options.spacing, "spacing", data, 1),
             origin = perAxis(options.origin, "origin", data, 0);
  if (std::min({spacing.x, spacing.y, spacing.z}) <= 0) throw usageError("spacing must be above 0.");
  Grid& grid = data.grid;
  if (options.open.kind == Kind::elevation || !options.open.crs.empty()) {
    const Vec3 corner = options.origin.empty() ? Vec3{0, grid.size[1] * spacing.y, 0} : origin;
    grid.indexToWorld =
        Affine::translation(corner) * Affine::scaling({spacing.x, -spacing.y, 1}) * Affine::translation({0.5, 0.5, 0});
    grid.space = Space::ground;
    return;
  }
  grid.indexToWorld = Affine::translation(origin) * Affine::scaling(spacing);
  grid.space = Space::patient;
  data.kind = Kind::volume;
  data.hasAlpha &= options.open.kind == Kind::picture;
}

}  // namespace

Dataset datasetOver(Tensor array, const ArrayOptions& options) {
  // One with no place is laid on another's cells as a .npy is.
  const std::string name = options.spacing.empty() && options.origin.empty() ? "array.npy" : "array";
  DescribedArray described = describeArray(array.shape, valueTypeFor(array.element), options.open, name,
                                           axesNamed(options.axes, array.shape.size()));
  array.axes = described.axes;
  place(described.description, options);
  Dataset dataset = withValuesOf(
      array, {.description = std::move(described.description), .name = name, .warnings = described.warnings});
  applyOverrides(dataset, options.open);
  return dataset;
}

}  // namespace diptych::detail

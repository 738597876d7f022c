#include "core/feed/tensor.h"

#include <algorithm>

#include "core/data/text.h"

namespace diptych::detail {
namespace {

constexpr std::array elementNames{"uint8",   "int8",    "uint16", "int16",   "uint32",  "int32",
                                  "float32", "float64", "int64",  "float16", "bfloat16"};

}  // namespace

Tensor Tensor::dense(Device device, Element element, std::vector<int> axes, const Region& region, int channels,
                     std::int64_t samples) {
  Tensor tensor{.device = device, .element = element, .axes = std::move(axes)};
  for (const int axis : tensor.axes)
    tensor.shape.push_back(axis == sampleAxis ? samples : axis == channelAxis ? channels : region.size(axis));
  tensor.strides.assign(tensor.axes.size(), 1);
  for (std::size_t i = tensor.axes.size() - 1; i > 0; --i) tensor.strides[i - 1] = tensor.strides[i] * tensor.shape[i];
  return tensor;
}

std::size_t Tensor::denseBytes() const { return shape.front() * strides.front() * bytesOf(element); }

std::int64_t Tensor::strideOf(int axis) const {
  const auto found = std::ranges::find(axes, axis);
  return found == axes.end() ? 0 : strides[found - axes.begin()];
}

Tensor Tensor::operator[](std::int64_t index) const {
  return {Buffer(memory, memory.get() + index * strides.front() * bytesOf(element)),
          device,
          element,
          {axes.begin() + 1, axes.end()},
          {shape.begin() + 1, shape.end()},
          {strides.begin() + 1, strides.end()}};
}

kernels::detail::Strided Tensor::at(const Index& cell, const Encoding& encoding) const {
  std::int64_t offset = 0;
  for (int axis = 0; axis < axisCount; ++axis) offset += cell[axis] * strideOf(axis);
  return {memory.get() + offset * bytesOf(element),
          element,
          {strideOf(xAxis), strideOf(yAxis), strideOf(zAxis), strideOf(channelAxis)},
          kernels::Codec(encoding)};
}

void addCopies(const Tile& from, const Tensor& to, const Index& origin, const Encoding& stored, Copies& copies) {
  forEachImage(from.region, [&](std::int64_t wavelength, std::int64_t frame) {
    const kernels::View view = from.view(wavelength, frame);
    Index first{from.region.begin[xAxis], from.region.begin[yAxis], from.region.begin[zAxis], wavelength, frame};
    std::ranges::transform(first, origin, first.begin(), std::minus{});
    copies.push_back({{view.data,
                       kernels::detail::elementOf(from.encoding.type),
                       {view.channels, view.rowPitch, view.slicePitch, 1},
                       view.codec},
                      to.at(first, stored),
                      {view.box.size(0), view.box.size(1), view.box.size(2)},
                      view.channels});
  });
}

std::string toText(Element element) { return elementNames[static_cast<int>(element)]; }

Element parseElement(const std::string& name) {
  const auto* const found = std::ranges::find(elementNames, name);
  if (found != elementNames.end()) return static_cast<Element>(found - elementNames.begin());
  throw usageError("'" + name + "' is none of the types " + join({elementNames.begin(), elementNames.end()}, ", ") +
                   ".");
}

ValueType valueTypeFor(Element element) {
  if (element == Element::int64) return ValueType::int32;
  return element > Element::int64 ? ValueType::float32 : static_cast<ValueType>(element);
}

}  // namespace diptych::detail

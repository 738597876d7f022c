#pragma once

#include <vector>

#include "core/engine/passes/tile.h"
#include "core/io/storage/raw_array.h"
#include "kernels/tensor/rearrange.h"

namespace diptych::detail {

using kernels::detail::Element;

/// Stands for the samples of a batch in an order of axes.
constexpr int sampleAxis = channelAxis + 1;

/// An array as other programs have it, on the host or on a GPU.
struct Tensor {
  Buffer memory;
  Device device;
  Element element = Element::float32;
  std::vector<int> axes;                     ///< The slowest first.
  std::vector<std::int64_t> shape, strides;  ///< By those axes, in elements.

  /// Without memory yet.
  static Tensor dense(Device device, Element element, std::vector<int> axes, const Region& region, int channels,
                      std::int64_t samples = 1);

  std::size_t denseBytes() const;
  /// 0 for an axis that it lacks.
  std::int64_t strideOf(int axis) const;
  /// Without its first axis.
  Tensor operator[](std::int64_t index) const;
  /// From a cell on, with values that mean what an encoding says.
  kernels::detail::Strided at(const Index& cell, const Encoding& encoding) const;
};

using Copies = std::vector<kernels::detail::Rearrangement>;

/// Adds the copying of a tile into a tensor that begins at `origin`, in which `stored` says what marks nodata.
void addCopies(const Tile& from, const Tensor& to, const Index& origin, const Encoding& stored, Copies& copies);

std::string toText(Element element);
/// Throws a usage error for an unknown name.
Element parseElement(const std::string& name);
/// The type that holds an element's values; for int64, those that fit.
ValueType valueTypeFor(Element element);

}  // namespace diptych::detail

#include "app/python/tensors.h"

#include <algorithm>

#include "kernels/runtime/error.h"

namespace diptych::python {
namespace {

using Code = nb::dlpack::dtype_code;

constexpr nb::dlpack::dtype typeOf(Code code, std::uint8_t bits) { return {static_cast<std::uint8_t>(code), bits, 1}; }

/// By `Element`.
constexpr std::array dlpackTypes{typeOf(Code::UInt, 8),   typeOf(Code::Int, 8),    typeOf(Code::UInt, 16),
                                 typeOf(Code::Int, 16),   typeOf(Code::UInt, 32),  typeOf(Code::Int, 32),
                                 typeOf(Code::Float, 32), typeOf(Code::Float, 64), typeOf(Code::Int, 64),
                                 typeOf(Code::Float, 16), typeOf(Code::Bfloat, 16)};

}  // namespace

nb::object lent(const detail::Tensor& tensor) {
  const nb::capsule owner(new Buffer(tensor.memory), [](void* share) noexcept { delete static_cast<Buffer*>(share); });
  const std::vector<std::size_t> shape(tensor.shape.begin(), tensor.shape.end());
  const bool onGpu = tensor.device.isGpu();
  return nb::ndarray<nb::array_api>(tensor.memory.get(), shape.size(), shape.data(), owner, tensor.strides.data(),
                                    dlpackTypes[static_cast<int>(tensor.element)],
                                    onGpu ? nb::device::cuda::value : nb::device::cpu::value,
                                    onGpu ? tensor.device.cudaIndex : 0)
      .cast();
}

detail::Tensor borrowed(const Array& array) {
  const auto* const type =
      std::ranges::find(dlpackTypes, array.dtype() == typeOf(Code::Bool, 8) ? dlpackTypes.front() : array.dtype());
  if (type == dlpackTypes.end())
    throw usageError("the array's type is none of the integers up to int64, or of the reals.");
  const bool onGpu = array.device_type() == nb::device::cuda::value;
  if (!onGpu && array.device_type() != nb::device::cpu::value && array.device_type() != nb::device::cuda_host::value)
    throw usageError("the array lies neither on the host nor on a CUDA device.");
  return {.memory = Buffer(Buffer(), static_cast<std::byte*>(const_cast<void*>(array.data()))),
          .device = {onGpu ? array.device_id() : -1},
          .element = static_cast<detail::Element>(type - dlpackTypes.begin()),
          .shape = {array.shape_ptr(), array.shape_ptr() + array.ndim()},
          .strides = {array.stride_ptr(), array.stride_ptr() + array.ndim()}};
}

}  // namespace diptych::python

#pragma once

#include "app/python/binding.h"

namespace diptych::python {

using Array = nb::ndarray<nb::ro>;

/// An object that speaks DLPack, and owns its share of the memory.
nb::object lent(const detail::Tensor& tensor);

/// It owns nothing, so no thread of ours ever needs the GIL to let go of it. It has no `axes`.
detail::Tensor borrowed(const Array& array);

}  // namespace diptych::python

#pragma once

#include "app/python/binding.h"
#include "core/feed/item_store.h"

namespace diptych::python {

using Items = std::vector<detail::LoaderItem>;

}  // namespace diptych::python

NB_MAKE_OPAQUE(diptych::python::Items)

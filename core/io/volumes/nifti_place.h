#pragma once

#include "core/data/warnings.h"
#include "core/io/volumes/nifti_fields.h"

namespace diptych::detail::nifti {

/// Sets where the cells lie, and notes the spaces that the two forms name. The warnings are causes alone.
void readPlace(const Fields& fields, Description& description, Warnings& warnings);
void writePlace(Fields& fields, const Description& description);

}  // namespace diptych::detail::nifti

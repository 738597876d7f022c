#pragma once

#include "core/io/volumes/nifti_fields.h"

namespace diptych::detail::nifti {

/// Takes the table of labels and our own notes from the description field and the extensions, which stop at `end`.
void readNotes(const Fields& fields, std::size_t end, Description& description);
/// May append extensions to the header.
void writeNotes(Fields& fields, const Description& description);

}  // namespace diptych::detail::nifti

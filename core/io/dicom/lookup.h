#pragma once

#include "core/io/dicom/pixels.h"

namespace diptych::detail::dicom {

/// A palette or a modality LUT. Stored values beyond its ends take the nearest entry.
struct Lookup {
  std::int64_t first = 0;
  int channels = 1;
  ValueType type = ValueType::uint16;
  std::vector<std::uint16_t> entries;  ///< Interleaved; empty if the file has no table.
};

Lookup lookupOf(const DataSet& top, const Pixels& pixels, const std::filesystem::path& path);

}  // namespace diptych::detail::dicom

#pragma once

#include <string>
#include <vector>

#include "core/io/storage/raw_array.h"

namespace diptych {

/// The start of a file in NumPy's format, versions 1 to 3.
struct NpyHeader {
  StoredType type;
  std::vector<std::int64_t> shape;  ///< As NumPy lists it.
  bool fortranOrder = false;
  std::int64_t dataOffset = 0;

  /// `axes` names each axis of the shape.
  RawLayout layout(const Description& description, std::vector<int> axes) const;
};

NpyHeader readNpyHeader(const File& file);
std::string npyHeaderBytes(StoredType type, const std::vector<std::int64_t>& shape);

}  // namespace diptych

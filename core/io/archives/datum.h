#pragma once

#include "core/io/open.h"

namespace diptych::detail {

/// Caffe's record of one picture. It points into the bytes that it was read from.
struct Datum {
  std::int64_t channels = 0, height = 0, width = 0;
  std::string_view data;
  std::vector<float> floats;
  std::optional<std::int64_t> label;
  bool isEncoded = false;
};

/// Throws an error about `name` for bytes that are no Datum.
Datum parseDatum(std::string_view bytes, const std::string& name);
Dataset datasetOf(const Datum& datum, const std::string& name, const OpenOptions& options);

}  // namespace diptych::detail

#pragma once

#include "core/io/open.h"

namespace diptych::detail {

constexpr std::string_view jpegSignature = "\xFF\xD8\xFF";

bool hasJpegName(const std::filesystem::path& path);

/// It is decoded when a value is first needed. `name` is for errors.
Dataset jpegInMemory(std::shared_ptr<const std::string> file, const std::string& name, const OpenOptions& options);

/// The file behind a dataset, if that is an upright baseline JPEG in colour, which any decoder reads. Else null.
std::shared_ptr<const std::string> plainJpegOf(const Dataset& dataset);

}  // namespace diptych::detail

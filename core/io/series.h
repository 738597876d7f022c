#pragma once

#include <cstddef>

#include "core/io/open.h"

namespace diptych::detail {

/// The place of the series that `choice` names by its id or its number. Without a choice there must be only one.
/// Throws a usage error that lists them.
std::size_t chooseSeries(const std::vector<SeriesChoice>& all, const std::string& choice,
                         const std::filesystem::path& path);

}  // namespace diptych::detail

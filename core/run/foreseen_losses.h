#pragma once

#include <optional>

#include "core/io/write.h"

namespace diptych::detail {

/// What writing a result to a file would lose, as far as that is known without its values. It writes nothing. Throws
/// if the format cannot hold the result at all.
std::vector<Message> foreseenLosses(const std::filesystem::path& path, const Description& result,
                                    std::optional<ValueType> type, const WriteOptions& options);

}  // namespace diptych::detail

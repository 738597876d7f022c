#pragma once

#include "core/io/open.h"

// One channel made of the several of any dataset.
namespace diptych::detail {

/// In the metadata of data to which `OpenOptions::band`, or `OpenOptions::heightColours`, has been applied.
constexpr const char *bandKey = "band", *heightColoursKey = "heights";

/// True if a palette's indices are the values, and not its colours.
inline bool wantsIndices(const OpenOptions& options) {
  return options.kind == Kind::labels ||
         (options.kind == Kind::elevation && options.heightColours == HeightColours::none);
}

/// Throws a usage error if `band` is beyond `count`.
void requireBand(int band, int count, const std::filesystem::path& path);

/// Applies `OpenOptions::band` and `OpenOptions::heightColours` unless that has been done, or throws a usage error.
void chooseBand(Dataset& dataset, const OpenOptions& options);

}  // namespace diptych::detail

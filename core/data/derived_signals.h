#pragma once

namespace diptych::detail {

/// In the metadata: the step after which traces are no longer the pressure as it was recorded.
constexpr const char* derivedKey = "derived by";

}  // namespace diptych::detail

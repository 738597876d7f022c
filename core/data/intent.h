#pragma once

namespace diptych::detail {

/// In the metadata: NIfTI's code and parameters for what the values are, such as a t statistic or a tensor. Steps drop
/// it when they change the values, or turn the data under components that have directions.
constexpr const char* intentKey = "nifti intent";

}  // namespace diptych::detail

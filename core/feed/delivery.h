#pragma once

#include "core/feed/tensor.h"
#include "core/run/output_pass.h"

namespace diptych::detail {

/// How an array holds some data: as a .npy does, in which the nodata of reals is NaN.
Encoding arrayEncodingOf(const Description& data);

/// Computes a region page by page into a tensor, which lies on the host or on the engine's GPU. False if some value did
/// not fit `stored`.
bool computeInto(Engine& engine, const PassPtr& pass, const Region& region, const Tensor& tensor,
                 const Encoding& stored, const Job& job);

/// A result as the input of further steps, with the values that a file of it would hold. They are computed as needed.
Dataset datasetOver(std::shared_ptr<Engine> engine, const OutputPass& output);

Message misfitWarning(Element element);

}  // namespace diptych::detail

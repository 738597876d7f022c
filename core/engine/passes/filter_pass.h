#pragma once

#include "core/engine/passes/pass.h"
#include "kernels/filter/separable.h"

namespace diptych {

/// A separable filter over the whole of an input, which decides its treatment of nodata and alpha.
Pass filterPass(const Description& input, kernels::SeparableFilter filter);

/// A Gaussian blur. With `rowSigma`, each row has its own sigma along x, of which `sigmaCells.x` is the largest.
Pass blurPass(const Description& input, Vec3 sigmaCells, std::function<double(std::int64_t row)> rowSigma = {});

namespace detail {

/// A source blurred so that it can be sampled more coarsely.
PassPtr antialiased(const PassPtr& source, Vec3 sigmaCells);

}  // namespace detail
}  // namespace diptych

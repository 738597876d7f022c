#include "core/engine/passes/pass.h"

#include "core/data/description_key.h"
#include "core/data/thin_lines.h"
#include "core/engine/passes/sources.h"
#include "kernels/filter/shrink.h"
#include "kernels/runtime/error.h"
#include "kernels/water/cells.h"

namespace diptych {

Region Pass::neededOf(std::size_t input, const Region& region) const {
  return intersection(needs ? needs(input, region) : region, inputs[input]->whole());
}

PassPtr sourcePass(const Dataset& dataset) {
  const Description& description = dataset.description;
  for (const std::int64_t size : description.whole().end) {
    if (size < 1 || size >= 1 << 29) {
      throw Error(ErrorCode::file, dataset.name + ": each axis must have between 1 and 2^29 cells.");
    }
  }
  // One source may be described in several ways.
  const auto* named = dynamic_cast<const detail::NamedSource*>(dataset.source.get());
  const Key key = detail::keyOf(description).with(named ? named->key.value() : dataset.source->serial());
  return std::make_shared<Pass>(Pass{key, description, description.encoding, dataset.source});
}

PassPtr withInput(const PassPtr& input, Key key, Pass pass) {
  pass.key = key;
  pass.inputs.insert(pass.inputs.begin(), input);
  return std::make_shared<Pass>(std::move(pass));
}

PassPtr rounded(const PassPtr& pass) {
  if (pass->source || pass->encoding == pass->description.encoding) return pass;
  auto result = std::make_shared<Pass>(*pass);
  result->encoding = pass->description.encoding;
  result->key = pass->key.with(detail::keyOf(result->encoding));
  return result;
}

PassPtr shrunk(const PassPtr& pass, const std::array<std::int64_t, 3>& factors) {
  Pass result{.key = pass->key.with("shrunk", factors), .description = pass->description, .inputs = {pass}};
  result.description.grid = pass->description.grid.coarsened(factors);
  result.needs = [factors](std::size_t, Region region) {
    for (int axis = 0; axis < 3; ++axis) {
      region = region.with(axis, region.begin[axis] * factors[axis], region.end[axis] * factors[axis]);
    }
    return region;
  };
  const kernels::Int3 narrow{static_cast<int>(factors[0]), static_cast<int>(factors[1]), static_cast<int>(factors[2])};
  const bool picks = pass->description.kind == Kind::labels || pass->description.display.cyclic;
  const bool keepsLines =
      detail::holdsThinLines(pass->description) && pass->encoding == Encoding{ValueType::uint8, true, UINT8_MAX};
  result.run = eachImage([=](Stream& stream, const kernels::View& input, const kernels::View& output) {
    if (keepsLines) return forEachStrip(stream, output.box, kernels::detail::ShrinkToHighest{input, output, narrow});
    kernels::shrink(stream, input, output, narrow, picks);
  });
  return std::make_shared<Pass>(std::move(result));
}

PassPtr plainFloats(const PassPtr& pass) { return pass->encoding.isPlainFloat() ? pass : shrunk(pass, {1, 1, 1}); }

decltype(Pass::run) eachImage(ImageKernel kernel) {
  return [kernel = std::move(kernel)](Stream& stream, const Tiles& inputs, const Tile& output) {
    forEachImage(output.region, [&](std::int64_t wavelength, std::int64_t frame) {
      kernel(stream, inputs.front().view(wavelength, frame), output.view(wavelength, frame));
    });
  };
}

decltype(Pass::needs) around(std::int64_t x, std::int64_t y, std::int64_t z) {
  return [x, y, z](std::size_t, const Region& region) { return region.grown(x, y, z); };
}

}  // namespace diptych

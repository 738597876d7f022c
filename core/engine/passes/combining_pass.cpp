#include "core/engine/passes/combining_pass.h"

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

void requireFit(std::int64_t count, std::int64_t other, const std::string& what) {
  if (count == other || count == 1 || other == 1) return;
  throw usageError("its layers have " + toText(count) + " and " + toText(other) + " " + what + ".",
                   {"They need as many, or one that serves for all."});
}

void takeFramesAndWavelengths(const Description& input, Description& output) {
  requireFit(output.frames, input.frames, "frames");
  requireFit(output.wavelengths, input.wavelengths, "wavelengths");
  if (input.frames > output.frames) {
    output.frames = input.frames;
    output.frameSeconds = input.frameSeconds;
    output.frameZMillimetres = input.frameZMillimetres;
  }
  if (input.wavelengths > output.wavelengths) {
    output.wavelengths = input.wavelengths;
    output.wavelengthsNanometres = input.wavelengthsNanometres;
  }
}

}  // namespace

Pass combiningPass(std::vector<PassPtr> inputs, Description output, CombiningKernel kernel,
                   const std::array<std::int64_t, 3>& margin) {
  std::vector<Region> wholes;
  for (const PassPtr& input : inputs) {
    takeFramesAndWavelengths(input->description, output);
    wholes.push_back(input->whole());
  }
  Pass pass{.description = std::move(output), .inputs = std::move(inputs)};
  pass.needs = [wholes, margin](std::size_t input, Region region) {
    for (const int axis : {wavelengthAxis, frameAxis}) {
      if (wholes[input].size(axis) == 1) region = region.with(axis, 0, 1);
    }
    return region.grown(margin[0], margin[1], margin[2]);
  };
  pass.run = [kernel = std::move(kernel)](Stream& stream, const Tiles& tiles, const Tile& result) {
    std::vector<kernels::View> views(tiles.size());
    forEachImage(result.region, [&](std::int64_t wavelength, std::int64_t frame) {
      for (std::size_t i = 0; i < tiles.size(); ++i) {
        const Index& end = tiles[i].region.end;
        views[i] = tiles[i].view(std::min(wavelength, end[wavelengthAxis] - 1), std::min(frame, end[frameAxis] - 1));
      }
      kernel(stream, views, result.view(wavelength, frame));
    });
  };
  return pass;
}

Encoding losslessEncoding(const Description& output) {
  return output.kind == Kind::labels || kernels::Codec(output.encoding).isWide() ? output.encoding : Encoding{};
}

}  // namespace diptych::detail

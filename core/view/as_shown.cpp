#include "core/view/as_shown.h"

#include <algorithm>
#include <cstring>

#include "core/run/exporter.h"
#include "core/run/output_pass.h"
#include "core/run/view_window.h"
#include "core/view/picture.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

void requireFit(const AsShown& shown, const Description& result) {
  const auto require = [](bool holds, const std::string& why) {
    if (!holds) throw usageError("--as-shown: " + why);
  };
  const Colouring& colouring = shown.colouring;
  require(result.kind != Kind::labels, "labels have no contrast. For their colours, add colorize.");
  require(shown.frame < result.frames, "the result has no such frame.");
  require(shown.wavelength < result.wavelengths, "the result has no such wavelength.");
  require(colouring.channel < result.channels && std::ssize(colouring.channels) <= result.channels,
          "the result has no such channel.");
  require(colouring.method != Colouring::Method::colours || isColour(result),
          "the result has no colours of its own. Give a map=.");
  require(colouring.method != Colouring::Method::composite || std::ssize(colouring.channels) >= result.colourChannels(),
          "give a tint= for each channel.");
}

/// In runs, so that the copy of the values that a patch holds stays small beside the page.
Tile coloured(const Tile& values, const Description& result, const Colouring& colouring, const Description& picture) {
  constexpr std::int64_t run = 1 << 16;
  const std::int64_t cells = values.region.cells();
  const Region region = values.region.with(wavelengthAxis, 0, 1).with(frameAxis, 0, 1);
  Tile tile{allocateOnHost(cells * picture.channels), region, region, picture.channels, picture.encoding};
  Patch patch{.description = result, .full = result};
  std::vector<std::uint32_t> pixels(std::min(run, cells));
  for (std::int64_t first = 0; first < cells; first += run) {
    const std::int64_t count = std::min(run, cells - first);
    const float* begin = reinterpret_cast<const float*>(values.memory.get()) + first * result.channels;
    patch.values.assign(begin, begin + count * result.channels);
    colourCells(patch, colouring, pixels.data());
    for (std::int64_t i = 0; i < count; ++i)
      std::memcpy(tile.memory.get() + (first + i) * picture.channels, &pixels[i], picture.channels);
  }
  return tile;
}

}  // namespace

Description describeAsShown(const Description& result) {
  const bool mayHaveGaps = result.encoding.hasNodata || (!isInteger(result.encoding.type) && result.dimensions() == 2);
  const bool hasAlpha = result.hasAlpha || mayHaveGaps;
  return {.kind = Kind::picture,
          .grid = result.grid,
          .channels = hasAlpha ? 4 : 3,
          .hasAlpha = hasAlpha,
          .encoding = {.type = ValueType::uint8},
          // It says which way is up.
          .acquisition = result.kind == Kind::signals ? nullptr : result.acquisition};
}

ExportReport exportAsShown(Engine& engine, const Inputs& inputs, const Output& output, const AsShown& shown,
                           WriteOptions options, const Job& job) {
  if (output.type || !output.labelsPath.empty() || !output.displacementPath.empty() || !output.recordPath.empty())
    throw usageError("--as-shown writes one 8-bit picture. Leave out --type and the further outputs.");
  const Outline planned = outline(inputs, output.recipe);
  if (!planned.error.empty()) throw Error(planned.mistake, ErrorCode::usage);
  requireFit(shown, planned.output);
  options.protect(filesRead(inputs, planned.steps));
  checkWritable(output.path, options);

  Exporter exporter(engine, options);
  const Plan plan = exporter.plan(inputs, output, job);
  const PassPtr result = passOf(plan, Side::after, Layer::values);
  const Description picture = describeAsShown(plan.output);
  ExportTarget& target =
      exporter.add(output.path, plainFloats(result), picture, output.region.value_or(picture.whole()));
  target.region = target.region.with(wavelengthAxis, shown.wavelength, shown.wavelength + 1)
                      .with(frameAxis, shown.frame, shown.frame + 1);
  target.convert = [&](const Tile& values) { return coloured(values, result->description, shown.colouring, picture); };
  exporter.write(job);
  if (plan.output.contours) exporter.report.warnings.add({output.path, "does not hold the contours."});
  return exporter.commit();
}

}  // namespace diptych::detail

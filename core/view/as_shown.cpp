#include "core/view/as_shown.h"

#include <algorithm>
#include <cstring>

#include "core/engine/paging/restaging.h"
#include "core/engine/paging/sweep.h"
#include "core/engine/passes/whole_raster.h"
#include "core/run/output_file.h"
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

  const Plan plan = makePlan(engine, inputs, output.recipe, job.part(0, 0));
  const PassPtr result = passOf(plan, Side::after, Layer::values);
  const Description picture = describeAsShown(plan.output);
  OutputFile file(output.path, picture, output.region.value_or(picture.whole()), options);
  const Region region = file.region()
                            .with(wavelengthAxis, shown.wavelength, shown.wavelength + 1)
                            .with(frameAxis, shown.frame, shown.frame + 1);
  const Lattice lattice{.step = file.block(), .origin = region.begin};
  PassPtr pass = plainFloats(result);
  if (region == pass->whole()) pass = withStores(engine, pass);
  pass = withRestagedSources(engine, pass, region, lattice);
  const Job rest = makeWholeRasters(engine, {pass.get()}, job);
  const std::vector<Region> pages = splitIntoPages(engine.state(), {pass}, region, lattice);
  Turnstile turnstile;
  sweep(engine, Purpose::sweep, pages.size(), rest, [&](Evaluator& evaluator, std::size_t page) {
    const Tile values = evaluator.onHost(*pass, pages[page]);
    const Tile tile = file.encoded(coloured(values, result->description, shown.colouring, picture));
    turnstile.pass(page, evaluator.stop(), [&] { file.write(tile); });
  });
  file.finish(job.stop);
  job.checkpoint();

  ExportReport report{.warnings = warningsOf(plan, output.recipe), .records = {plan.record}};
  for (const StepOutcome& step : plan.steps) {
    std::ranges::copy(step.findings, std::back_inserter(report.findings));
    std::ranges::copy(step.remarks, std::back_inserter(report.remarks));
  }
  file.commit(report.warnings);
  if (plan.output.contours) report.warnings.add({output.path, "does not hold the contours."});
  return report;
}

}  // namespace diptych::detail

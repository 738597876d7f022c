#include "core/steps/photoacoustic/model_passes.h"

#include <algorithm>

#include "core/engine/passes/long_work.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/photoacoustic/signals.h"
#include "kernels/filter/shrink.h"
#include "kernels/photoacoustic/solver.h"

namespace diptych::detail {
namespace {

using kernels::detail::AcousticModel;

bool arrayMoves(const ModelSettings& settings) {
  return !arrayShiftsOf(settings.reconstruction.signals->description).empty();
}

Description onePerImage(std::int64_t frames, std::int64_t wavelengths) {
  return {.frames = frames, .wavelengths = wavelengths};
}

/// Whole planes of each input, for the region's images. An input with one frame or wavelength serves for all.
decltype(Pass::needs) planesOf(const std::vector<PassPtr>& inputs) {
  std::vector<Region> wholes(inputs.size());
  std::ranges::transform(inputs, wholes.begin(), &Pass::whole);
  return [wholes](std::size_t input, const Region& region) {
    Region needed = wholes[input];
    for (const int axis : {wavelengthAxis, frameAxis}) {
      if (needed.size(axis) > 1) needed = needed.with(axis, region.begin[axis], region.end[axis]);
    }
    return needed;
  };
}

/// Calls `visit(model, region)` for the parts of a region that share a model.
template <class Visit>
void forEachModel(const ModelSettings& settings, const Region& region, const Visit& visit) {
  const std::int64_t together = arrayMoves(settings) ? 1 : region.size(frameAxis);
  for (std::int64_t first = region.begin[frameAxis]; first < region.end[frameAxis]; first += together)
    visit(modelOf(settings, first), region.with(frameAxis, first, first + together));
}

/// Makes a `Pass::run` for any region of one that needs whole planes to write into.
decltype(Pass::run) onWholePlanes(const Description& output, decltype(Pass::run) run) {
  return [whole = output.whole(), run = std::move(run)](Stream& stream, const Tiles& inputs, const Tile& part) {
    Region planes = part.region;
    for (int axis = 0; axis < 3; ++axis) planes = planes.with(axis, 0, whole.end[axis]);
    if (planes == part.layout) return run(stream, inputs, part);
    const Tile all{stream.allocate(planes.cells() * sizeof(float)), planes, planes};
    run(stream, inputs, all);
    copyCommon(stream, all, part);
    stream.wait();
  };
}

void store(Stream& stream, const kernels::View& cell, float value) {
  stream.copy(cell.data, &value, sizeof value);
  stream.wait();
}

PassPtr normPass(ModelSettings settings) {
  settings.phaseDegrees = 0;  // It turns the gains, and leaves their size.
  const Description& signals = settings.reconstruction.signals->description;
  Pass pass{.key = settings.key().with("norm"),
            .description = onePerImage(arrayMoves(settings) ? signals.frames : 1, 1)};
  pass.run = [settings](Stream& stream, const Tiles&, const Tile& output) {
    forEachModel(settings, output.region, [&](const AcousticModel& model, const Region& part) {
      store(stream, output.within(part).firstView(), kernels::detail::normOf(stream, model, checkpointOf(stream)));
    });
  };
  // Layers that go together share their delays. As work that each page pays once, this keeps several in a page.
  constexpr double pulsesWorth = 16;
  pass.effortPerCell = pulsesWorth * sizeof(float) * signals.grid.size[xAxis] * signals.grid.size[yAxis];
  return std::make_shared<Pass>(std::move(pass));
}

/// Without its description.
Pass comparingPass(ModelSettings settings, const PassPtr& solution, bool asTraces) {
  settings.isFlattened = false;
  Pass pass{.key = solution->key.with("compared", asTraces), .inputs = {settings.reconstruction.signals, solution}};
  pass.needs = planesOf(pass.inputs);
  pass.run = [settings, asTraces](Stream& stream, const Tiles& inputs, const Tile& output) {
    forEachModel(settings, output.region, [&](const AcousticModel& model, const Region& part) {
      forEachImage(part, [&](std::int64_t wavelength, std::int64_t frame) {
        checkpointOf(stream)();
        const kernels::View result = output.view(wavelength, frame);
        const double residual =
            kernels::detail::residualOf(stream, model, inputs[0].view(wavelength, frame),
                                        inputs[1].view(wavelength, frame), asTraces ? &result : nullptr);
        if (!asTraces) store(stream, result, residual);
      });
    });
  };
  return pass;
}

}  // namespace

PassPtr solutionPass(const ModelSettings& settings, const Regularity& regularity) {
  const Reconstruction& reconstruction = settings.reconstruction;
  Pass pass{.key = settings.key().with(reconstruction.signals->key, regularity.iterations, regularity.nonNegative,
                                       regularity.iterations > 0 ? regularity.regularization : 0),
            .description = reconstruction.image,
            .inputs = {reconstruction.signals},
            .framesTogether = 16};
  setArrayShifts(pass.description, {});
  if (regularity.iterations > 0) pass.inputs.push_back(normPass(settings));
  pass.needs = planesOf(pass.inputs);
  pass.run = [settings, regularity](Stream& stream, const Tiles& inputs, const Tile& output) {
    forEachModel(settings, output.region, [&](const AcousticModel& model, const Region& part) {
      kernels::detail::Inversion inversion{0, static_cast<float>(regularity.regularization), regularity.iterations,
                                           regularity.nonNegative};
      if (inputs.size() > 1) {
        const kernels::View norm = inputs[1].view(0, arrayMoves(settings) ? part.begin[frameAxis] : 0);
        inversion.norm = stream.receive(norm.as<const float>(), 1).front();
      }
      std::vector<kernels::View> signals, images;
      forEachImage(part, [&](std::int64_t wavelength, std::int64_t frame) {
        signals.push_back(inputs[0].view(wavelength, frame));
        images.push_back(output.view(wavelength, frame));
      });
      kernels::detail::invert(stream, model, inversion, signals, images, checkpointOf(stream));
    });
  };
  pass.run = onWholePlanes(pass.description, std::move(pass.run));
  return std::make_shared<Pass>(std::move(pass));
}

PassPtr unexplainedPass(const ModelSettings& settings, const PassPtr& solution) {
  Pass pass = comparingPass(settings, solution, true);
  pass.description = filtered(settings.reconstruction.signals->description, "unexplained signal");
  pass.description.display.centredOnZero = true;
  pass.run = onWholePlanes(pass.description, std::move(pass.run));
  return std::make_shared<Pass>(std::move(pass));
}

PassPtr residualPass(const ModelSettings& settings, const PassPtr& solution) {
  Pass pass = comparingPass(settings, solution, false);
  pass.description = onePerImage(solution->description.frames, solution->description.wavelengths);
  return std::make_shared<Pass>(std::move(pass));
}

PassPtr inAnyRegion(const PassPtr& planes, Key key) {
  return withInput(planes, key,
                   {.description = planes->description,
                    .needs = planesOf({planes}),
                    .run = eachImage([](Stream& stream, const kernels::View& input, const kernels::View& output) {
                      kernels::shrink(stream, input, output, {1, 1, 1}, false);
                    })});
}

}  // namespace diptych::detail

#include "core/steps/photoacoustic/imaging.h"

#include <algorithm>
#include <span>

#include "core/steps/geometry/geometry.h"
#include "core/steps/photoacoustic/detector_array.h"
#include "core/steps/photoacoustic/focus.h"
#include "core/steps/photoacoustic/signals.h"

namespace diptych::detail {
namespace {

using Surface = kernels::detail::Couplant::Surface;

Medium couplantOf(const StepContext& step, const Grid& grid) {
  const Arguments& given = step.arguments;
  if (given.has("couplant-speed") != given.has("surface")) refuse("couplant-speed and surface go together; give both.");
  if (!given.has("surface")) return {};
  const double speed = given.number("couplant-speed"), millimetres = given.number("surface");
  const Acquisition& acquisition = acquisitionOf(step.input);
  const Outlook outlook = outlookOf(acquisition);
  if (outlook.shape == Outlook::Shape::surrounding) {
    if (millimetres == 0) refuse("within a ring, surface is the tissue's radius, and must be above 0.");
    return {Surface::sphere, speed, outlook.centre, {}, millimetres};
  }
  // A line looks wherever the image is.
  Vec3 forward = outlook.forward;
  if (const std::optional<DetectorLine> line = lineOf(acquisition)) {
    const Vec3 away = grid.indexToWorld(grid.centreIndex()) - line->point;
    const Vec3 square = away - line->direction * dot(away, line->direction);
    if (length(square) > 1e-6) forward = normalised(square);
  }
  return {Surface::plane, speed, outlook.apex + forward * millimetres, forward};
}

/// A dead channel is dead in every pulse, so the first one is looked at.
void warnOfMissingSamples(StepContext& step, const PassPtr& signals) {
  const Pass* source = signals.get();
  while (!source->inputs.empty()) source = source->inputs.front().get();
  if (isInteger(source->encoding.type) && !source->encoding.hasNodata) return;
  const Finding dead = rememberedBy(step, signals->key.with("missing samples"), [&] {
    const Tile tile = step.read(signals, signals->whole().with(wavelengthAxis, 0, 1).with(frameAxis, 0, 1));
    const kernels::View traces = tile.firstView();
    Finding found;
    for (int detector = 0; detector < traces.box.size(1); ++detector) {
      const std::span trace(traces.as<float>() + detector * traces.rowPitch, traces.box.size(0));
      if (!std::ranges::all_of(trace, [](float value) { return std::isfinite(value); }))
        found.tried.push_back(detector);
    }
    return found;
  });
  const std::vector<double>& detectors = dead.tried;
  if (detectors.empty()) return;
  constexpr std::size_t mostNamed = 12;
  const std::string list = toText(detectors);
  step.warn(detectors.size() > mostNamed
                ? toText(detectors.size()) +
                      " detectors have NaN in their traces, and so has the image; `select drop=` leaves them out."
                : (detectors.size() == 1 ? "detector " + list + " is NaN" : "detectors " + list + " are NaN") +
                      ", and so is the image; put `select drop=" + list + "` before this step.");
}

void warnIfUnheard(StepContext& step, const Reconstruction& reconstruction, double speedMetresPerSecond) {
  const Grid& grid = reconstruction.image.grid;
  const Vec3 centre = grid.indexToWorld(grid.centreIndex());
  const double reach = length(centre - grid.indexToWorld.origin), perMicrosecond = 1e-3 * speedMetresPerSecond;
  const Interval recorded = timeSpanOf(step.input);
  const double first = reconstruction.delayMicroseconds, last = first + recorded.high - recorded.low;
  const auto hears = [&](Vec3 detector) {
    const double distance = length(detector - centre);
    return distance + reach >= first * perMicrosecond && distance - reach <= last * perMicrosecond;
  };
  if (std::ranges::any_of(step.input.acquisition->detectorsMillimetres, hears)) return;
  step.warn("the traces, from " + toText(first, 4) + " to " + toText(last, 4) +
            " µs, hold no sound from the field of view; check the detectors, the sampling rate and the delay.");
}

double focusedSpeed(StepContext& step, const Reconstruction& reconstruction) {
  if (std::ranges::count_if(reconstruction.image.grid.size, [](auto size) { return size >= 3; }) < 2)
    refuse("speed=auto needs an image of at least 3 by 3 pixels.");
  if (!step.measures()) return waterMetresPerSecond;
  std::optional<Focus> made;
  const auto focus = [&]() -> const Focus& {
    if (!made)
      made = focusOf(reconstruction, [&](const PassPtr& pass, const Region& part) { return step.read(pass, part); });
    return *made;
  };
  const Key key = keyOfGeometry(reconstruction).with(reconstruction.signals->key);
  const Finding found = rememberedBy(step, key.with("focus"), [&] { return focus().finding; });
  const auto doubt = static_cast<Focus::Doubt>(rememberedBy(step, key.with("doubt"), [&] {
                                                 return Finding{.value = 1. * static_cast<int>(focus().doubt)};
                                               }).value);
  const std::string speed = toText(found.value) + " m/s";
  if (doubt == Focus::Doubt::noPeak) step.warn("no speed stands out, so " + speed + " is used; set it by eye.");
  if (doubt == Focus::Doubt::vague)
    step.warn("no speed stands out clearly, so " + speed +
              " may be off; check it by eye, or focus on small absorbers with fov=.");
  if (doubt == Focus::Doubt::atEnd) {
    step.warn("the best focus is at the end of the " + toText(found.tried.front()) + " to " +
              toText(found.tried.back()) + " m/s tried; check the detectors, the sampling rate and the delay.");
  }
  step.outcome.findings.push_back(found);
  step.recordValue("speed", toText(found.value));
  return found.value;
}

}  // namespace

Parameter speedParameter() {
  return {.name = "speed",
          .help =
              "Of sound: by default the file's, else 1500; auto finds the best focus, and file does so if the file has "
              "none",
          .unit = "m/s",
          .slider = {1400, 1600},
          .limits = {100, 20000},
          .choices = {"auto", "file"},
          .role = Role::searchable,
          .adapt = [](Parameter& speed, const Description& input) {
            const auto stated = input.acquisition ? input.acquisition->speedMetresPerSecond : std::nullopt;
            speed.initial = toText(stated.value_or(waterMetresPerSecond));
          }};
}

std::vector<Parameter> pathParameters() {
  return {{.name = "delay",
           .help = "The time of sample 0 after the pulse; by default the input's",
           .unit = "µs",
           .initial = "0",
           .slider = {-5, 5},
           .limits = {-1e4, 1e4},
           .advanced = true,
           .adapt =
               [](Parameter& delay, const Description& input) {
                 const double own = input.acquisition ? timeSpanOf(input).low : 0;
                 delay.initial = toText(own + 0.);
                 delay.slider = {own - 5, own + 5};
               }},
          {.name = "couplant-speed",
           .help = "Of sound in the fluid between the detectors and the surface",
           .unit = "m/s",
           .slider = {1380, 1550},
           .limits = {100, 20000},
           .advanced = true},
          {.name = "surface",
           .help = "Of the tissue: its depth from a line or an arc, or its radius within a ring",
           .unit = "mm",
           .slider = {0, 50},
           .limits = {0, 1e4},
           .advanced = true}};
}

Reconstruction imagingOf(StepContext& step, double samplesPerPixel) {
  Reconstruction reconstruction{.image = filtered(step.input, "pressure"),
                                .delayMicroseconds = step.arguments.number("delay")};
  Description& image = reconstruction.image;
  image.kind = Kind::volume;
  image.grid = imageGridOf(step, samplesPerPixel);
  image.unit.clear();
  image.display = {"gray"};
  forgetDerivation(image);
  reconstruction.couplant = couplantOf(step, image.grid);
  reconstruction.key = step.chain.key();
  reconstruction.signals = plainFloats(step.chain.image());
  if (reconstruction.delayMicroseconds != timeSpanOf(step.input).low)
    reconstruction.signals = withDelay(reconstruction.signals, reconstruction.delayMicroseconds);
  warnOfMissingSamples(step, reconstruction.signals);
  return reconstruction;
}

double speedOf(StepContext& step, const Reconstruction& reconstruction) {
  const Arguments& given = step.arguments;
  const std::optional<double> stated = step.input.acquisition->speedMetresPerSecond;
  if (!given.isGiven("speed") && !stated)
    step.warn("the file gives no speed of sound, so 1500 m/s is used; speed=auto finds the best focus.");
  const double speed = given.is("speed", "file") && stated                      ? *stated
                       : given.is("speed", "file") || given.is("speed", "auto") ? focusedSpeed(step, reconstruction)
                                                                                : given.number("speed");
  warnIfUnheard(step, reconstruction, speed);
  return speed;
}

void addOverlays(StepContext& step, const Reconstruction& reconstruction, double speedMetresPerSecond) {
  const Grid& grid = reconstruction.image.grid;
  Overlay field = boxOverlay(grid, {{}, sizeOf(grid)}, "field of view");
  field.side = Side::after;
  step.outcome.overlays = {
      {"detectors", Side::after, Overlay::Shape::points, step.input.acquisition->detectorsMillimetres}, field};
  step.outcome.pointedAt = [acquisition = step.input.acquisition, toSinogram = step.input.grid.indexToWorld,
                            delay = 1e-6 * reconstruction.delayMicroseconds, speedMetresPerSecond,
                            couplant = reconstruction.couplant.seenBy({}, speedMetresPerSecond)](Vec3 pixel) {
    Overlay curve{"delays", Side::before, Overlay::Shape::polyline};
    for (const Vec3 detector : acquisition->detectorsMillimetres) {
      const double millimetres = kernels::detail::pathThrough(couplant, narrow(pixel), narrow(detector));
      const double seconds = 1e-3 * millimetres / speedMetresPerSecond - delay;
      curve.points.push_back(toSinogram({seconds * acquisition->samplingHertz, 1. * curve.points.size(), 0}));
    }
    return std::vector{curve};
  };
}

}  // namespace diptych::detail

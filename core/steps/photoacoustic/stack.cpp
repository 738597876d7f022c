#include <algorithm>

#include "core/steps/photoacoustic/choose.h"
#include "core/steps/photoacoustic/signals.h"
#include "kernels/filter/shrink.h"

namespace diptych {
namespace {

struct Slices {
  double firstMillimetres = 0, spacingMillimetres = 1;
  std::vector<std::vector<std::int64_t>> frames;  ///< [slice][visit].
};

/// Nothing unless the positions are evenly spaced and equally often visited.
std::optional<Slices> slicesAt(const std::vector<double>& positions, double sameWithin) {
  const std::vector<double> numbers = countUpTo(std::ssize(positions));
  std::vector<std::int64_t> order(numbers.begin(), numbers.end());
  std::ranges::stable_sort(order, {}, [&](std::int64_t frame) { return positions[frame]; });
  Slices slices{positions[order.front()]};
  for (const std::int64_t frame : order) {
    if (slices.frames.empty() || positions[frame] - positions[slices.frames.back().front()] > sameWithin)
      slices.frames.emplace_back();
    slices.frames.back().push_back(frame);
  }
  if (slices.frames.size() < 2) return std::nullopt;
  slices.spacingMillimetres =
      (positions[slices.frames.back().front()] - slices.firstMillimetres) / (std::ssize(slices.frames) - 1);
  for (std::size_t slice = 0; slice < slices.frames.size(); ++slice) {
    std::vector<std::int64_t>& visits = slices.frames[slice];
    const double off = (positions[visits.front()] - slices.firstMillimetres) / slices.spacingMillimetres - slice;
    if (std::abs(off) > 0.15 || visits.size() != slices.frames.front().size()) return std::nullopt;
    std::ranges::sort(visits);
  }
  return slices;
}

Slices slicesOf(const StepContext& step) {
  const std::vector<double>& positions = step.input.frameZMillimetres;
  if (step.arguments.has("spacing")) {
    Slices slices{0, step.arguments.number("spacing")};
    for (std::int64_t frame = 0; frame < step.input.frames; ++frame) slices.frames.push_back({frame});
    return slices;
  }
  if (positions.empty()) refuse("this input does not say where its frames were taken; give spacing=.");
  // A scanner comes back to a position to within a few hundredths of a millimetre.
  for (const double sameWithin : {0., 0.05}) {
    const std::optional<Slices> slices = slicesAt(positions, sameWithin);
    if (slices && slices->spacingMillimetres > 0.01) return *slices;
  }
  refuse("the frames' positions, from " + toText(std::ranges::min(positions), 6) + " to " +
         toText(std::ranges::max(positions), 6) +
         " mm, are not evenly spaced slices with as many frames at each; put `select` before it, or give spacing=.");
}

/// Of [frame][wavelength], the mean over each visit's slices.
std::vector<double> meansOverSlices(const std::vector<double>& values, const Slices& slices, std::int64_t perFrame) {
  std::vector<double> means(values.empty() ? 0 : slices.frames.front().size() * perFrame);
  for (const std::vector<std::int64_t>& visits : slices.frames) {
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i] += values[visits[i / perFrame] * perFrame + i % perFrame] / slices.frames.size();
  }
  return means;
}

Description stacked(const Description& input, const Slices& slices, int axis) {
  Description output = filtered(input, input.quantity);
  output.display = input.display;
  output.kind = Kind::volume;
  output.frames = std::ssize(slices.frames.front());
  output.frameSeconds = meansOverSlices(output.frames > 1 ? input.frameSeconds : std::vector<double>(), slices, 1);
  output.frameZMillimetres.clear();
  Grid& grid = output.grid;
  if (grid.space == Space::pixels) grid.space = Space::patient;
  const Vec3 direction = normalised(grid.indexToWorld.axes[axis]);
  grid.size[axis] = std::ssize(slices.frames);
  grid.indexToWorld.axes[axis] = direction * slices.spacingMillimetres;
  grid.indexToWorld.origin = grid.indexToWorld.origin + direction * slices.firstMillimetres;
  if (!input.acquisition) return output;
  auto acquisition = std::make_shared<Acquisition>(*input.acquisition);
  acquisition->pulseEnergies = meansOverSlices(acquisition->pulseEnergies, slices, input.wavelengths);
  output.acquisition = std::move(acquisition);
  return output;
}

void build(StepContext& step) {
  const int axis = std::ranges::min({2, 1, 0}, {}, [&](int each) { return step.input.grid.size[each]; });
  const auto slices = std::make_shared<const Slices>(slicesOf(step));
  const auto eachSlice = [slices, axis](const Region& region, const auto& visit) {
    for (std::int64_t slice = region.begin[axis]; slice < region.end[axis]; ++slice) {
      for (std::int64_t frame = region.begin[frameAxis]; frame < region.end[frameAxis]; ++frame)
        visit(region.with(axis, slice, slice + 1).with(frameAxis, frame, frame + 1), slices->frames[slice][frame]);
    }
  };
  Pass pass{.description = stacked(step.input, *slices, axis)};
  pass.needs = [eachSlice, axis, frames = step.input.frames](std::size_t, const Region& region) {
    std::int64_t first = frames, last = 0;
    eachSlice(region, [&](const Region&, std::int64_t frame) {
      first = std::min(first, frame);
      last = std::max(last, frame);
    });
    return region.with(axis, 0, 1).with(frameAxis, first, last + 1);
  };
  pass.run = [eachSlice, axis](Stream& stream, const Tiles& inputs, const Tile& output) {
    eachSlice(output.region, [&](const Region& slice, std::int64_t source) {
      forEachImage(slice, [&](std::int64_t wavelength, std::int64_t frame) {
        kernels::View from = inputs[0].view(wavelength, source);
        from.box.begin[axis] = slice.begin[axis];
        from.box.end[axis] = slice.end[axis];
        kernels::shrink(stream, from, output.within(slice).view(wavelength, frame), {1, 1, 1}, false);
      });
    });
  };
  step.chain.append(std::move(pass));
}

}  // namespace

StepType stackStep() {
  return {.name = "stack",
          .title = "Stack",
          .family = "photoacoustic",
          .help = "Makes a volume of frames that are slices",
          .kinds = {Kind::volume, Kind::picture},
          .parameters = {{.name = "spacing",
                          .help = "Between the frames, in their order; by default they go where the scanner stood",
                          .unit = "mm",
                          .slider = {0.05, 5},
                          .limits = {1e-6, 1e6}}},
          .telling =
              [](const Description& input) {
                const std::vector<double>& z = input.frameZMillimetres;
                return z.empty() || std::ranges::min(z) == std::ranges::max(z) ? Values{{"spacing", "0.5"}} : Values{};
              },
          .objection = [](const Description& input) -> std::string {
            const bool suits = input.frames > 1 && std::ranges::min(input.grid.size) == 1;
            return suits && input.grid.space != Space::ground ? "" : "it needs several frames of one slice each.";
          },
          .build = build};
}

}  // namespace diptych

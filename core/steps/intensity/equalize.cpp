#include "kernels/intensity/equalize.h"

#include <algorithm>

#include "core/engine/passes/mix_pass.h"
#include "core/steps/intensity/intensity.h"
#include "core/steps/neighbourhood.h"

namespace diptych {
namespace {

using kernels::detail::Equalizing;

Equalizing tilingOf(const StepContext& step) {
  const Vec3 tiles = step.arguments.perAxis("tiles", 2, 1);
  const auto& size = step.input.grid.size;
  Equalizing settings{.limit = static_cast<float>(step.arguments.number("limit"))};
  // OpenCV extends both axes if either does not divide.
  const bool divides = std::fmod(size[0], tiles.x) == 0 && std::fmod(size[1], tiles.y) == 0;
  for (int axis = 0; axis < 2; ++axis) {
    settings.size[axis] = static_cast<int>(size[axis]);
    settings.tiles[axis] = static_cast<int>(tiles[axis]);
    settings.tileSize[axis] = settings.size[axis] / settings.tiles[axis] + (divides ? 0 : 1);
  }
  if (1. * settings.tileSize[0] * settings.tileSize[1] > INT_MAX)
    refuse("a tile holds over 2^31 cells; use more tiles.");
  return settings;
}

PassPtr tablesOf(Key key, const PassPtr& values, const Equalizing& settings) {
  Pass pass{.description = values->description, .effortPerCell = 16. * settings.levels};
  pass.description.grid.size = {settings.tiles[0], settings.tiles[1], values->description.grid.size[2]};
  pass.description.channels = settings.levels;
  pass.description.encoding = {};
  pass.effortPerCell += 10. * settings.tileSize[0] * settings.tileSize[1];
  pass.needs = [settings](std::size_t, Region region) {
    for (int axis = 0; axis < 2; ++axis) {
      const std::int64_t end = region.end[axis] * settings.tileSize[axis],
                         lastMirrored = 2L * settings.size[axis] - 1 - end;
      region = region.with(axis, std::min(region.begin[axis] * settings.tileSize[axis], lastMirrored), end);
    }
    return region;
  };
  pass.run = eachImage([settings](Stream& stream, const kernels::View& from, const kernels::View& to) {
    makeEqualizingTables(stream, from, to, settings);
  });
  return withInput(values, key, std::move(pass));
}

PassPtr equalized(Key key, const PassPtr& values, const Description& output, const Equalizing& settings) {
  Pass pass{.key = key,
            .description = output,
            .inputs = {values, tablesOf(key.with("tables"), values, settings)},
            .effortPerCell = settings.byLightness ? 100. : 20.};
  pass.needs = [settings](std::size_t input, Region region) {
    for (int axis = 0; axis < 2 && input == 1; ++axis) {
      // With room for the kernel's floats.
      const auto tileOf = [&](std::int64_t cell, double slack) {
        return static_cast<std::int64_t>(std::floor(1. * cell / settings.tileSize[axis] - 0.5 + slack));
      };
      region = region.with(axis, tileOf(region.begin[axis], -1e-3), tileOf(region.end[axis] - 1, 1e-3) + 2);
    }
    return region;
  };
  pass.run = [settings](Stream& stream, const Tiles& inputs, const Tile& tile) {
    forEachImage(tile.region, [&](std::int64_t wavelength, std::int64_t frame) {
      const kernels::View to = tile.view(wavelength, frame);
      forEachStrip(stream, to.box,
                   kernels::detail::ApplyLevels{inputs[0].view(wavelength, frame), inputs[1].view(wavelength, frame),
                                                to, settings});
    });
  };
  return std::make_shared<Pass>(std::move(pass));
}

void equalizeColours(StepContext& step, Equalizing settings) {
  settings.byLightness = true;
  const ValueType type = step.input.encoding.type;
  settings.high = static_cast<float>(fullRange(type).high);
  if (type != ValueType::uint8 && type != ValueType::uint16) {
    const Statistics colours = colourStatistics(step).front();
    if (colours.minimum < 0) refuse("its colours have negative values, and so no lightness; put stretch before it.");
    settings.high = static_cast<float>(std::fmax(colours.maximum, 1));
  }
  step.chain.continueFrom(equalized(step.chain.key().with("equalized"), step.chain.image(), step.input, settings));
}

void build(StepContext& step) {
  detail::warnOfDirections(step);
  const Description& input = step.input;
  Equalizing settings = tilingOf(step);
  if (detail::hasColours(input)) return equalizeColours(step, settings);

  const ValueType type = input.encoding.type;
  settings.isWhole = type == ValueType::uint8 || type == ValueType::uint16;
  if (type == ValueType::uint16) settings.levels = 1 << 16;
  const std::vector<Statistics> statistics = settings.isWhole ? std::vector<Statistics>{} : step.chain.statistics();
  const PassPtr image = step.chain.image();
  std::vector<PassPtr> channels;
  for (int channel = 0; channel < input.channels; ++channel) {
    PassPtr& values = channels.emplace_back(input.channels == 1 ? image : detail::channelOf(image, channel));
    if (channel >= input.colourChannels()) continue;
    if (!settings.isWhole) {
      settings.low = static_cast<float>(statistics[channel].minimum);
      settings.high = static_cast<float>(statistics[channel].maximum);
      if (!(settings.high > settings.low)) continue;
    }
    Description output = values->description;
    output.encoding = input.encoding;
    values = equalized(step.chain.key().with("equalized", channel), values, output, settings);
  }
  if (channels.front() == image) return;
  step.chain.continueFrom(input.channels == 1
                              ? channels.front()
                              : detail::joinedChannels(step.chain.key().with("joined"), channels, input));
}

}  // namespace

StepType equalizeStep() {
  return {.name = "equalize",
          .title = "Equalize",
          .family = "intensity",
          .help = "Raises the local contrast of each slice by CLAHE; a colour picture by its lightness",
          .kinds = imageKinds(),
          .parameters = {{.name = "tiles",
                          .type = ParameterType::integers,
                          .help = "How many histograms lie along x and y",
                          .initial = "8",
                          .slider = {1, 32},
                          .limits = {1, 64},
                          .count = 1},
                         {.name = "limit",
                          .help = "The most that contrast is multiplied by, about; 0 for no limit",
                          .initial = "2",
                          .slider = {1, 10},
                          .limits = {0, 1e6}}},
          .skippable = true,
          .telling = always({{"limit", "4"}}),
          .build = [](StepContext& step) { detail::withoutClearColours(step, [&] { build(step); }); }};
}

}  // namespace diptych

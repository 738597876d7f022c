#pragma once

#include "core/workspace/tallies.h"
#include "core/workspace/workspace.h"

// Statistics of values within each label of a layer.
namespace diptych {

struct Pass;

namespace detail {

/// Values, and the zones on their grid.
struct Zoning {
  std::shared_ptr<const Pass> values, zones;  ///< Without zones, all cells are the region 0.
  Description data;                           ///< Of the values.
  std::map<std::int64_t, LabelName> names;
  int zoneChannels = 1;
  Warnings warnings;
  std::vector<std::filesystem::path> files;  ///< That it reads.
};

/// An empty name stands for the recipe's result.
Zoning planZones(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::optional<std::string>& zones,
                 const std::string& values, const Job& job);

/// One round. The background is no zone; tallies that pool take all others as the region 0. A zone layer with several
/// channels gives each channel of the values its own.
void tallyZones(Engine& engine, const Zoning& zoning, Tallies& tallies, const Job& job);
/// The same for drawn regions, numbered as the marks are.
void tallyRegions(Engine& engine, const Inputs& inputs, const Recipe& recipe, const std::vector<Mark>& marks,
                  Tallies& tallies, const Job& job);

/// What tallies may take of an engine's budget.
std::size_t tallyBytesOf(Engine& engine);

struct ZoneTable {
  Description data;
  std::map<std::int64_t, LabelName> names;
  int zoneChannels = 1;
  std::vector<GroupRow> rows;  ///< Their one percentile is the median.
};

/// The objects of a result that is labels, with the values of the image that they came from. Of any other result,
/// its values within each of the input's labels.
ZoneTable measureObjects(Engine& engine, const Inputs& inputs, const Recipe& recipe, const Job& job);

}  // namespace detail

}  // namespace diptych

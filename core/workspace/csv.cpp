#include "core/workspace/csv.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/workspace/mark_sizes.h"
#include "core/workspace/tables.h"

namespace diptych {
namespace {

std::string textCell(const std::string& text) {
  // A spreadsheet would run a name that starts like a formula.
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" + text : text;
  if (cell.find_first_of(",;\"\r\n") == std::string::npos) return cell;
  return '"' + join(split(cell, "\""), "\"\"") + '"';
}

std::string numberCell(double number) { return std::isnan(number) ? "" : toText(number); }

std::string entryCell(const std::vector<double>& list, std::int64_t index) {
  return list.empty() ? "" : numberCell(list[index]);
}

std::string line(const std::vector<std::string>& cells) { return join(cells, ",") + "\n"; }

std::vector<std::string> cellsOf(const std::string& inputName, const Description& data, const RegionRow& row,
                                 bool withIntegral) {
  const auto& [region, frame, wavelength, channel, s, integral, ratio] = row;
  std::vector<std::string> cells{textCell(inputName),
                                 textCell(region),
                                 std::to_string(frame),
                                 entryCell(data.frameSeconds, frame),
                                 entryCell(data.frameZMillimetres, frame),
                                 std::to_string(wavelength),
                                 entryCell(data.wavelengthsNanometres, wavelength),
                                 std::to_string(channel),
                                 std::to_string(s.count),
                                 numberCell(s.minimum),
                                 numberCell(s.maximum),
                                 numberCell(s.mean),
                                 numberCell(s.deviation)};
  if (withIntegral) cells.push_back(numberCell(integral));
  return cells;
}

}  // namespace

std::string regionHeader(const RegionColumns& columns) {
  return std::string(
             "input,region,frame,time_s,z_mm,wavelength,wavelength_nm,channel,count,minimum,maximum,mean,deviation") +
         (columns.integral ? ",integral" : "") + (columns.ratioOfSums ? ",ratio_of_sums\n" : "\n");
}

std::string regionRows(const std::string& inputName, const RegionTable& table, const RegionColumns& columns) {
  std::string text;
  for (const RegionRow& row : table.rows) {
    std::vector<std::string> cells = cellsOf(inputName, table.data, row, columns.integral);
    if (columns.ratioOfSums) cells.push_back(numberCell(row.ratioOfSums.value_or(NAN)));
    text += line(cells);
  }
  return text;
}

std::string detail::marksCsv(const std::string& inputName, const std::vector<Mark>& marks,
                             const std::vector<MeasuredSide>& sides, bool withIntegral) {
  const auto hasRatios = [](const MeasuredSide& side) {
    return !side.table.rows.empty() && side.table.rows[0].ratioOfSums;
  };
  const bool withRatios = std::ranges::any_of(sides, hasRatios);
  const std::string header = trimmed(regionHeader({withIntegral, withRatios}));
  std::string text = header + ",side,size,size_unit\n";
  for (const Mark& mark : marks) {
    for (const auto& [title, table] : sides) {
      const std::string unit =
          mark.shape == Mark::Shape::angle ? "degrees" : table.data.grid.lengthUnit() + (isRegion(mark) ? "2" : "");
      const auto add = [&](std::vector<std::string> cells) {
        cells.resize(std::ranges::count(header, ',') + 1);
        cells.insert(cells.end(), {textCell(title), numberCell(sizeOf(mark, table.data.grid)), unit});
        text += line(cells);
      };
      if (!isRegion(mark)) add({textCell(inputName), textCell(mark.name)});
      for (const RegionRow& row : table.rows) {
        if (row.region != mark.name) continue;
        std::vector<std::string> cells = cellsOf(inputName, table.data, row, withIntegral);
        if (row.ratioOfSums) cells.push_back(numberCell(*row.ratioOfSums));
        add(cells);
      }
    }
  }
  return text;
}

std::string detail::tallyHeader(const TallyColumns& columns) {
  std::string text = trimmed(regionHeader({columns.integral})) + (columns.zones ? ",name,size,median,x,y,z" : "");
  for (const double percent : columns.percents) text += ",p" + toText(percent);
  return text + "\n";
}

std::string detail::tallyRows(const std::string& inputName, const Description& data, const std::vector<GroupRow>& rows,
                              const TallyColumns& columns,
                              const std::function<std::array<std::string, 2>(std::int64_t)>& regionOf) {
  constexpr int regionColumn = 1, frameColumn = 2, channelColumn = 7;
  std::string text;
  for (const auto& [key, statistics, integral, size, centroid, percentiles] : rows) {
    const auto [region, name] = regionOf(key.region);
    std::vector<std::string> cells = cellsOf(
        inputName, data, {region, key.frame, key.wavelength, key.channel, statistics, integral}, columns.integral);
    if (key.region < 0) cells[regionColumn] = region;
    if (columns.pooled) std::fill(&cells[frameColumn], &cells[channelColumn], "");
    if (columns.zones) {
      cells.insert(cells.end(), {textCell(name), numberCell(size), numberCell(percentiles.front())});
      for (int axis = 0; axis < 3; ++axis) cells.push_back(columns.pooled ? "" : numberCell(centroid[axis]));
    }
    for (std::size_t i = columns.zones ? 1 : 0; i < percentiles.size(); ++i)
      cells.push_back(numberCell(percentiles[i]));
    text += line(cells);
  }
  return text;
}

std::function<std::array<std::string, 2>(std::int64_t)> detail::byLabel(std::map<std::int64_t, LabelName> names) {
  return [names = std::move(names)](std::int64_t label) {
    return std::array{std::to_string(label), names.contains(label) ? names.at(label).name : ""};
  };
}

std::string detail::comparisonHeader(bool ofLabels) {
  return ofLabels ? "a,b,frame,wavelength,label,name,dice,size_a,size_b,hausdorff95\n"
                  : "a,b,channel,count,mean,mean_absolute,rms,largest\n";
}

std::string detail::comparisonRows(const std::string& first, const std::string& second,
                                   const std::vector<LabelScore>& scores) {
  std::string text;
  for (const LabelScore& s : scores) {
    text += line({textCell(first), textCell(second), std::to_string(s.frame), std::to_string(s.wavelength),
                  std::to_string(s.label), textCell(s.name), numberCell(s.dice), numberCell(s.sizes[0]),
                  numberCell(s.sizes[1]), numberCell(s.hausdorff95)});
  }
  return text;
}

std::string detail::comparisonRows(const std::string& first, const std::string& second,
                                   const std::vector<Difference>& channels) {
  std::string text;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    const Difference& d = channels[c];
    text += line({textCell(first), textCell(second), std::to_string(c), std::to_string(d.count), numberCell(d.mean),
                  numberCell(d.meanAbsolute), numberCell(d.rootMeanSquare), numberCell(d.largest)});
  }
  return text;
}

std::string toCsv(const Profile& profile) {
  std::vector<std::string> names{"distance_" + profile.data.after.grid.lengthUnit(), "x", "y", "z"};
  for (const Side side : bothSides) {
    const std::string name = std::string(side == Side::before ? "before" : "after") +
                             (profile.layers[side].empty() ? "" : "_" + profile.layers[side]);
    const std::size_t channels = profile.values[side].size();
    for (std::size_t c = 0; c < channels; ++c) names.push_back(channels == 1 ? name : name + "_" + std::to_string(c));
  }
  std::string text = line(names);
  for (std::size_t i = 0; i < profile.distances.size(); ++i) {
    std::vector<std::string> cells{numberCell(profile.distances[i])};
    for (int axis = 0; axis < 3; ++axis) cells.push_back(numberCell(profile.positions[i][axis]));
    for (const Side side : bothSides) {
      for (const std::vector<double>& channel : profile.values[side]) cells.push_back(numberCell(channel[i]));
    }
    text += line(cells);
  }
  return text;
}

}  // namespace diptych

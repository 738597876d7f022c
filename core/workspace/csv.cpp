#include "core/workspace/csv.h"

#include <cmath>

#include "core/data/text.h"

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

}  // namespace

std::string regionHeader(const RegionColumns& columns) {
  return std::string(
             "input,region,frame,time_s,z_mm,wavelength,wavelength_nm,channel,count,minimum,maximum,mean,deviation") +
         (columns.integral ? ",integral\n" : "\n");
}

std::string regionRows(const std::string& inputName, const RegionTable& table, const RegionColumns& columns) {
  std::string text;
  for (const auto& [region, frame, wavelength, channel, s, integral] : table.rows) {
    std::vector<std::string> cells{textCell(inputName),
                                   textCell(region),
                                   std::to_string(frame),
                                   entryCell(table.data.frameSeconds, frame),
                                   entryCell(table.data.frameZMillimetres, frame),
                                   std::to_string(wavelength),
                                   entryCell(table.data.wavelengthsNanometres, wavelength),
                                   std::to_string(channel),
                                   std::to_string(s.count),
                                   numberCell(s.minimum),
                                   numberCell(s.maximum),
                                   numberCell(s.mean),
                                   numberCell(s.deviation)};
    if (columns.integral) cells.push_back(numberCell(integral));
    text += line(cells);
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

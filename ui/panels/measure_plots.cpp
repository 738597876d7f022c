#include "ui/panels/measure_plots.h"

#include <algorithm>

#include "core/data/microscopic.h"
#include "core/view/composite.h"
#include "core/workspace/mark_sizes.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/marks.h"

namespace diptych {
namespace {

/// What a region's means are plotted against.
struct Series {
  std::int64_t RegionRow::* position;
  std::vector<double> places;
  QString unit;

  double placeOf(std::int64_t index) const { return places.empty() ? index + 1 : places[index]; }
};

Series seriesOf(const Description& data) {
  if (data.frames > 1) return {&RegionRow::frame, data.frameSeconds, data.frameSeconds.empty() ? "frame" : "s"};
  return {&RegionRow::wavelength, data.wavelengthsNanometres, data.wavelengthsNanometres.empty() ? "wavelength" : "nm"};
}

}  // namespace

Plot::Content profilePlot(const Profile& profile, const Mark& line, int wantedChannel) {
  const Grid& grid = profile.data.after.grid;
  const bool isSmall = detail::isMicroscopic(grid);
  // A resized picture is measured in its own pixels.
  const double scale = grid.space == Space::pixels ? detail::sizeOf(line, grid) / profile.distances.back()
                       : isSmall                   ? detail::micronsPerMillimetre
                                                   : 1;
  std::vector<double> distances = profile.distances;
  for (double& distance : distances) distance *= scale;
  Plot::Content content{.xUnit = isSmall ? "µm" : toQt(grid.lengthUnit())};
  for (const Side side : bothSides) {
    if (profile.values[side].empty()) continue;
    const Description& measured = profile.data[side];
    const int channel = std::max(shownChannel(measured, wantedChannel), 0);
    const QStringList words{sideTitle(profile.layers, side), quantityText(measured),
                            measured.channels > 1 ? toQt(detail::channelTitle(measured, channel)) : ""};
    content.curves.push_back({words.join(' ').simplified(),
                              themed(side == Side::before ? colour::muted : colour::accent), distances,
                              profile.values[side][channel],
                              !content.curves.empty() && subjectOf(measured) != subjectOf(profile.data.before)});
  }
  return content;
}

Plot::Content meansPlot(const RegionTable& table, const std::vector<Mark>& marks, const ViewSettings& view) {
  const Description& measured = table.data;
  const RegionRow now{.frame = std::min(view.frame, measured.frames - 1),
                      .wavelength = std::min(view.wavelength, measured.wavelengths - 1),
                      .channel = std::max(shownChannel(measured, view.channel), 0)};
  const Series series = seriesOf(measured);
  Plot::Content content{.xUnit = series.unit, .marker = series.placeOf(now.*series.position)};
  for (std::size_t i = 0; i < marks.size(); ++i) {
    Plot::Curve curve{toQt(marks[i].name), markColour(i)};
    for (const RegionRow& row : table.rows) {
      if (row.region != marks[i].name || row.channel != now.channel) continue;
      if (measured.frames > 1 && row.wavelength != now.wavelength) continue;
      curve.x.push_back(series.placeOf(row.*series.position));
      curve.y.push_back(row.statistics.mean);
    }
    if (curve.x.size() > 1) content.curves.push_back(curve);
  }
  return content;
}

}  // namespace diptych

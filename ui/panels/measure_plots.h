#pragma once

#include "core/workspace/measure.h"
#include "ui/controls/plot.h"

namespace diptych {

/// Before and after along a line.
Plot::Content profilePlot(const Profile& profile, const Mark& line, int wantedChannel);

/// Each region's mean over the frames, or else over the wavelengths.
Plot::Content meansPlot(const RegionTable& table, const std::vector<Mark>& marks, const ViewSettings& view);

}  // namespace diptych

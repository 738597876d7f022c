#pragma once

#include <vector>

#include "core/data/job.h"
#include "core/data/statistics.h"
#include "core/engine/passes/pass.h"
#include "kernels/labels/blobs.h"

// What depends on all of a pass's values. Results are exact, the same for any page size, and remembered.
namespace diptych {

class Engine;

std::vector<Statistics> statisticsOf(Engine& engine, const PassPtr& pass, bool skipsZeros, const Job& job);

/// Over the colour channels together, interpolated linearly between ranks. NaN if there are no values.
double percentileOf(Engine& engine, const PassPtr& pass, double percent, const Job& job);

/// Of the first frame of a label map, which has to fit on the device with four more bytes a cell.
std::shared_ptr<const std::vector<kernels::Blob>> blobsOf(Engine& engine, const PassPtr& labels, double background,
                                                          const Job& job);

}  // namespace diptych

#pragma once

#include "core/data/description.h"

// Where time runs in signals, and in a raster scan: a volume whose depth is how far sound goes in that time in water.
namespace diptych::detail {

/// Of traces that lie along z, one for each x and y.
void describeAsRasterScan(Description& traces, double stepXMillimetres, double stepYMillimetres);
/// False once a step has changed its depth.
bool isRasterScan(const Description& data);

int timeAxisOf(const Description& traces);
std::int64_t samplesOf(const Description& traces);
/// The times of the first sample and the last, in microseconds after the pulse. The traces must have an acquisition.
Interval timeSpanOf(const Description& traces);
void setDelay(Description& traces, double microseconds);

}  // namespace diptych::detail

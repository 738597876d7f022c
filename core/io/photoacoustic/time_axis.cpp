#include "core/io/photoacoustic/time_axis.h"

#include "core/data/acquisition.h"

namespace diptych::detail {
namespace {

constexpr const char* scanKey = "scan";
constexpr double millimetresPerMicrosecond = 1.5;

Vec3 depthStepOf(const Acquisition& acquisition) {
  return {0, 0, millimetresPerMicrosecond * 1e6 / acquisition.samplingHertz};
}

}  // namespace

void describeAsRasterScan(Description& traces, double stepXMillimetres, double stepYMillimetres) {
  traces.kind = Kind::volume;
  traces.grid.space = Space::scanner;
  traces.grid.indexToWorld = Affine::scaling({stepXMillimetres, stepYMillimetres, depthStepOf(*traces.acquisition).z});
  traces.metadata[scanKey] = "raster, with depth at 1500 m/s";
}

bool isRasterScan(const Description& data) {
  return data.kind == Kind::volume && data.acquisition && data.metadata.contains(scanKey) && data.channels == 1 &&
         data.grid.size[zAxis] > 1 &&
         length(data.grid.indexToWorld.axes[zAxis] - depthStepOf(*data.acquisition)) < 1e-12;
}

int timeAxisOf(const Description& traces) { return isRasterScan(traces) ? zAxis : xAxis; }

std::int64_t samplesOf(const Description& traces) { return traces.grid.size[timeAxisOf(traces)]; }

Interval timeSpanOf(const Description& traces) {
  const Vec3 origin = traces.grid.indexToWorld.origin;
  const double first = isRasterScan(traces) ? origin.z / millimetresPerMicrosecond : origin.x;
  return {first, first + 1e6 * (samplesOf(traces) - 1) / traces.acquisition->samplingHertz};
}

void setDelay(Description& traces, double microseconds) {
  traces.grid.indexToWorld.origin[timeAxisOf(traces)] =
      microseconds * (isRasterScan(traces) ? millimetresPerMicrosecond : 1);
}

}  // namespace diptych::detail

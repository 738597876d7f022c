#include "core/data/description_key.h"

#include <cmath>

#include "core/data/acquisition.h"

namespace diptych::detail {
namespace {

Key with(Key key, Vec3 v) { return key.with(v.x, v.y, v.z); }

Key keyOfAcquisition(const Acquisition& acquisition) {
  Key key = Key{}.with(acquisition.samplingHertz, acquisition.speedMetresPerSecond.value_or(NAN),
                       acquisition.impulseResponse, acquisition.pulseEnergies.size(), acquisition.pulseEnergies);
  for (const Vec3 detector : acquisition.detectorsMillimetres) key = with(key, detector);
  const FieldOfView field = acquisition.fieldOfView.value_or(FieldOfView{});
  return with(with(key, field.lowMillimetres), field.highMillimetres);
}

}  // namespace

Key keyOf(const Affine& map) {
  Key key;
  for (const Vec3 v : {map.axes[0], map.axes[1], map.axes[2], map.origin}) key = with(key, v);
  return key;
}

Key keyOf(const Encoding& encoding) {
  return Key{}.with(encoding.type, encoding.hasNodata, encoding.nodata, encoding.scale, encoding.offset);
}

Key keyOf(const Grid& grid) {
  const Crs& crs = grid.crs;
  return keyOf(grid.indexToWorld)
      .with(grid.size, grid.space, std::hash<std::string>{}(crs.wkt), crs.geographic, crs.unit, crs.semiMajorMetres,
            crs.flattening);
}

Key keyOf(const Description& description) {
  const DisplayHint& display = description.display;
  const Interval range = display.range.value_or(Interval{NAN, NAN});
  const Key grid = keyOf(description.grid);
  return (display.logarithmic ? grid.with("logarithmic") : grid)
      .with(description.kind, description.channels, description.hasAlpha, description.frames, description.wavelengths,
            keyOf(description.encoding), description.quantity, description.unit, description.metresPerValue.value_or(0))
      .with(display.colourMap, range.low, range.high, display.centredOnZero, display.cyclic)
      .with(description.frameSeconds, "z", description.frameZMillimetres, "nm", description.wavelengthsNanometres,
            description.acquisition ? keyOfAcquisition(*description.acquisition) : Key{});
}

}  // namespace diptych::detail

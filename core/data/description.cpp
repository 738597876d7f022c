#include "core/data/description.h"

#include <limits>

#include "core/data/names.h"

namespace diptych {
namespace {

std::vector<std::string> kindNames() { return {"picture", "volume", "labels", "elevation", "signals"}; }

std::vector<std::string> typeNames() {
  return {"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"};
}

std::vector<double> slice(const std::vector<double>& values, const Region& part, int axis) {
  if (values.empty()) return {};
  return {values.begin() + part.begin[axis], values.begin() + part.end[axis]};
}

}  // namespace

Description Description::cropped(const Region& part) const {
  Description result = *this;
  Vec3 start;
  for (int axis = 0; axis < 3; ++axis) {
    result.grid.size[axis] = part.size(axis);
    start[axis] = part.begin[axis];
  }
  result.grid.indexToWorld.origin = grid.indexToWorld(start);
  result.frames = part.size(frameAxis);
  result.wavelengths = part.size(wavelengthAxis);
  result.frameSeconds = slice(frameSeconds, part, frameAxis);
  result.frameZMillimetres = slice(frameZMillimetres, part, frameAxis);
  result.wavelengthsNanometres = slice(wavelengthsNanometres, part, wavelengthAxis);
  return result;
}

std::string toText(Kind kind) { return kindNames()[static_cast<int>(kind)]; }
std::string toText(ValueType type) { return typeNames()[static_cast<int>(type)]; }
Kind parseKind(const std::string& name) { return parseName<Kind>(name, kindNames(), "kind"); }
ValueType parseValueType(const std::string& name) { return parseName<ValueType>(name, typeNames(), "type"); }

Interval rangeOf(ValueType type) {
  return withType(type, []<class T>(T) {
    return Interval{static_cast<double>(std::numeric_limits<T>::lowest()), std::numeric_limits<T>::max()};
  });
}

}  // namespace diptych

#include "core/io/photoacoustic/array_shifts.h"

#include <algorithm>

#include "core/data/text.h"

namespace diptych::detail {
namespace {

constexpr const char* shiftsKey = "array shifts (mm)";

}  // namespace

std::vector<Vec3> arrayShiftsOf(const Description& signals) {
  const auto text = signals.metadata.find(shiftsKey);
  if (text == signals.metadata.end()) return {};
  std::vector<Vec3> shifts;
  for (const std::string& frame : split(text->second, " ")) {
    const std::vector<std::string> numbers = split(frame, ",");
    Vec3& shift = shifts.emplace_back();
    for (int axis = 0; axis < 3 && numbers.size() == 3; ++axis) shift[axis] = toNumber(numbers[axis]).value_or(0);
  }
  return std::ssize(shifts) == signals.frames ? shifts : std::vector<Vec3>();
}

void setArrayShifts(Description& signals, const std::vector<Vec3>& shifts) {
  signals.metadata.erase(shiftsKey);
  if (std::ranges::count(shifts, Vec3{}) == std::ssize(shifts)) return;
  std::vector<std::string> frames(shifts.size());
  std::ranges::transform(shifts, frames.begin(),
                         [](Vec3 shift) { return join({toText(shift.x), toText(shift.y), toText(shift.z)}, ","); });
  signals.metadata[shiftsKey] = join(frames, " ");
}

}  // namespace diptych::detail

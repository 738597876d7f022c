#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/engine/engine.h"
#include "core/run/statistics.h"
#include "core/steps/words.h"
#include "tests/support/devices.h"
#include "tests/support/values.h"

namespace diptych::test {

/// Values with their description, nodata as NaN.
struct Result {
  Description description;
  std::vector<float> values;

  explicit Result(const Dataset& dataset);
  float at(std::int64_t x, std::int64_t y, std::int64_t z = 0, int channel = 0) const;
  std::array<std::int64_t, 3> size() const { return description.grid.size; }
};

/// North up, with cells of these lengths in metres.
Description terrain(std::int64_t width, std::int64_t height, double cellWidth = 10, double cellHeight = 10);
Description picture(std::int64_t width, std::int64_t height, int channels = 1, ValueType type = ValueType::float32);
Description volume(std::array<std::int64_t, 3> size, Vec3 spacing = {1, 1, 1});

inline double eastward(Vec3 position) { return position.x; }
inline double northward(Vec3 position) { return position.y; }
inline double level(Vec3 /*position*/) { return 500; }

/// Stores `valueAt(world position)` in every channel, in the description's type.
Dataset filled(const Description& description, const std::function<double(Vec3)>& valueAt);
Dataset withValues(const Description& description, const std::vector<double>& values);
Dataset labelRow(const std::vector<double>& labels);
Dataset noisy(const Description& description, double low = 0, double high = 200);

/// The same values behind a source that is read in small blocks, as a tiled file is. `onRead` sees each request.
Dataset tiled(const Dataset& dataset, std::function<void(const Region&)> onRead = {});

/// A recipe's whole result in memory, as an export would write it.
Dataset compute(Engine& engine, const Inputs& inputs, const Recipe& recipe);
/// The same, with the labels that moved along.
Inputs computeWithLabels(Engine& engine, const Inputs& inputs, const Recipe& recipe);

/// Runs recipes on each device.
class StepTest : public OnEachDevice {
 protected:
  static Result run(const Dataset& input, const Recipe& recipe, EngineOptions options = {});
  static Result run(const Dataset& input, const std::string& words) { return run(input, recipeOf(words)); }
  static std::string refusal(const Dataset& input, const std::string& words);
  /// Expects the same bits for pages of several sizes as for one page, and nearly the same values as on the CPU.
  static void expectPageless(const Dataset& input, const Recipe& recipe, double deviceTolerance);
};

}  // namespace diptych::test

#include "tests/core/results.h"

#include "core/data/text.h"
#include "core/engine/paging/reductions.h"
#include "core/run/output_pass.h"
#include "core/run/plan.h"

namespace diptych::test {
namespace {

class TiledSource final : public Source {
 public:
  TiledSource(std::shared_ptr<const Source> values, std::function<void(const Region&)> onRead)
      : values_(std::move(values)), onRead_(std::move(onRead)) {}

  Access access() const override { return Access::random; }
  Index block() const override { return {16, 16, 1, 1, 1}; }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (onRead_) onRead_(region);
    values_->read(region, values, stop);
  }

 private:
  std::shared_ptr<const Source> values_;
  std::function<void(const Region&)> onRead_;
};

/// Described as the pass holds them.
Dataset computePass(Engine& engine, const PassPtr& pass) {
  Description description = pass->description;
  description.encoding = pass->encoding;
  return datasetInMemory(std::move(description), computeOnHost(engine, pass, {}).memory);
}

}  // namespace

Dataset compute(Engine& engine, const Inputs& inputs, const Recipe& recipe) {
  return computePass(engine, rounded(makePlan(engine, inputs, recipe, {}).image));
}

Inputs computeWithLabels(Engine& engine, const Inputs& inputs, const Recipe& recipe) {
  const Plan plan = makePlan(engine, inputs, recipe, {});
  Inputs results{computePass(engine, rounded(plan.image))};
  if (plan.labels) results.labels = computePass(engine, plan.labels);
  return results;
}

Result::Result(const Dataset& dataset)
    : description(dataset.description), values(readValues(dataset, description.whole())) {}

float Result::at(std::int64_t x, std::int64_t y, std::int64_t z, int channel) const {
  return values.at(description.whole().offsetOf({x, y, z, 0, 0}) * description.channels + channel);
}

Description terrain(std::int64_t width, std::int64_t height, double cellWidth, double cellHeight) {
  return {.kind = Kind::elevation,
          .grid = {{width, height, 1}, Affine::scaling({cellWidth, -cellHeight, 1}), Space::ground}};
}

Description picture(std::int64_t width, std::int64_t height, int channels, ValueType type) {
  return {.grid = {{width, height, 1}}, .channels = channels, .encoding = {type}};
}

Description volume(std::array<std::int64_t, 3> size, Vec3 spacing) {
  return {.kind = Kind::volume, .grid = {size, Affine::scaling(spacing), Space::patient}};
}

Dataset withValues(const Description& description, const std::vector<double>& values) {
  return withType(description.encoding.type, [&]<class T>(T) {
    return datasetInMemory(description, std::vector<T>(values.begin(), values.end()));
  });
}

Dataset filled(const Description& description, const std::function<double(Vec3)>& valueAt) {
  const auto [width, height, depth] = description.grid.size;
  std::vector<double> values;
  for (std::int64_t i = 0; i < description.whole().cells(); ++i) {
    const std::int64_t x = i % width, y = i / width % height, z = i / width / height % depth;
    values.insert(values.end(), description.channels, valueAt(description.grid.indexToWorld({1. * x, 1. * y, 1. * z})));
  }
  return withValues(description, values);
}

Dataset noisy(const Description& description, double low, double high) {
  return withValues(description, randomValues<double>(description.whole().cells() * description.channels, low, high));
}

Dataset labelRow(const std::vector<double>& labels) {
  Description description = picture(std::ssize(labels), 1, 1, ValueType::uint8);
  description.kind = Kind::labels;
  return withValues(description, labels);
}

Dataset tiled(const Dataset& dataset, std::function<void(const Region&)> onRead) {
  return {dataset.description, std::make_shared<TiledSource>(dataset.source, std::move(onRead))};
}

Result StepTest::run(const Dataset& input, const Recipe& recipe, EngineOptions options) {
  options.device = device();
  Engine engine(options);
  return Result(compute(engine, {input}, recipe));
}

std::string StepTest::refusal(const Dataset& input, const std::string& words) {
  return errorOf([&] { run(input, words); });
}

void StepTest::expectPageless(const Dataset& input, const Recipe& recipe, double deviceTolerance) {
  SCOPED_TRACE(join(toWords(recipe), " "));
  const Result whole = run(input, recipe);
  const std::int64_t cells = whole.description.whole().cells();
  for (const std::int64_t pageCells : {16 * whole.size()[0], cells / 23 + 1}) {
    EXPECT_EQ(largestDifference(run(tiled(input), recipe, {.pageCells = pageCells}).values, whole.values), 0);
  }
  Engine cpu;
  EXPECT_LE(largestDifference(Result(compute(cpu, {input}, recipe)).values, whole.values), deviceTolerance);
}

}  // namespace diptych::test

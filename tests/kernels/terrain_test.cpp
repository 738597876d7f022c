#include "kernels/terrain/neighbourhood.h"
#include "tests/kernels/arrays.h"

namespace diptych::kernels {
namespace {

using test::DeviceArray;

struct Case {
  int width, height;
  ValueType type;
};

/// Rough ground with holes, through one formula.
std::vector<float> product(Device device, const Case& shape, TerrainFormula formula, const Box& part) {
  Stream stream(device);
  const Box box{.end = {shape.width, shape.height, 1}};
  const TerrainParameters given{.formula = formula,
                                .width = shape.width,
                                .height = shape.height,
                                .metric = {0.02F, 0.003F, 0.004F, -0.03F},
                                .sinAzimuth = -0.6F,
                                .cosAzimuth = 0.8F,
                                .sinAltitude = 0.6F,
                                .cosAltitude = 0.8F};
  return withType(shape.type, [&]<class T>(T) {
    std::vector<T> values = test::randomValues<T>(box.cells(), 1, 120);
    for (std::size_t i = 5; i < values.size(); i += 47) values[i] = 0;
    const DeviceArray<T> heights(stream, values, box, 1, {shape.type, true, 0});
    const auto run = [&](const auto& output) {
      terrainNeighbourhood(stream, heights.view(), output.view(), given);
      return output.floats();
    };
    return isShade(formula) ? run(DeviceArray<std::uint8_t>::poisoned(stream, part, 1, {ValueType::uint8, true, 0}))
                            : run(DeviceArray<float>::poisoned(stream, part));
  });
}

template <class Check>
void forEachCase(const Check& check) {
  for (const Case shape :
       {Case{1, 1, ValueType::float32}, Case{1, 7, ValueType::int16}, Case{260, 37, ValueType::float32},
        Case{1031, 35, ValueType::float32}, Case{132, 40, ValueType::int16}, Case{67, 9, ValueType::float64},
        Case{67, 9, ValueType::uint8}}) {
    for (int formula = 0; formula <= static_cast<int>(TerrainFormula::curvature); ++formula) {
      SCOPED_TRACE(testing::Message() << shape.width << " wide, formula " << formula);
      check(shape, static_cast<TerrainFormula>(formula), Box{.end = {shape.width, shape.height, 1}});
    }
  }
}

TEST(TerrainKernel, AgreesBetweenGpuAndCpu) {
  SKIP_WITHOUT_GPU();
  forEachCase([](const Case& shape, TerrainFormula formula, const Box& all) {
    EXPECT_LE(
        test::largestDifference(product(findDevice("auto"), shape, formula, all), product({}, shape, formula, all)),
        isShade(formula) ? 1 : 2e-5);
  });
}

using TerrainKernelParts = test::OnEachDevice;
ON_EACH_DEVICE(TerrainKernelParts);

TEST_P(TerrainKernelParts, EqualTheWhole) {
  forEachCase([](const Case& shape, TerrainFormula formula, const Box& all) {
    const Box part{{shape.width / 3, shape.height / 2, 0}, {shape.width - shape.width / 7, shape.height, 1}};
    const std::vector<float> whole = product(device(), shape, formula, all);
    std::vector<float> expected;
    for (std::int64_t y = part.begin[1]; y < part.end[1]; ++y) {
      expected.insert(expected.end(), &whole[y * shape.width + part.begin[0]], &whole[y * shape.width] + part.end[0]);
    }
    EXPECT_EQ(test::largestDifference(product(device(), shape, formula, part), expected), 0);
  });
}

}  // namespace
}  // namespace diptych::kernels

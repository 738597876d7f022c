#include "kernels/formula/formula.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/kernels/arrays.h"

namespace diptych::kernels::detail {
namespace {

using test::DeviceArray;
using Floats = std::vector<float>;

Instruction reads(int slot, const Reading& reading) {
  return {.action = Instruction::Action::read, .target = slot, .reading = reading};
}

/// Every exponent and both signs, subnormals and NaN among them.
Floats anyFloats(unsigned seed) {
  Floats values;
  for (const std::uint32_t bits : test::randomValues<std::uint32_t>(100'000, 0, 0x1p32, seed))
    values.push_back(std::bit_cast<float>(bits));
  return values;
}

class FormulaKernel : public test::OnEachDevice {
 protected:
  static Floats apply(Operation operation, const std::vector<Floats>& operands) {
    Stream stream(device());
    const Box box{.end = {static_cast<int>(operands[0].size()), 1, 1}};
    Program program{.slots = 3};
    Instruction calculation{.operation = operation};
    std::vector<DeviceArray<float>> arrays;
    std::vector<View> views;
    for (int i = 0; i < operandCount(operation); ++i) {
      views.push_back(arrays.emplace_back(stream, operands[i], box).view());
      program.instructions.push_back(reads(i, {.input = i}));
      calculation.operands[i].slot = i;
    }
    program.instructions.push_back(calculation);
    const auto output = DeviceArray<float>::poisoned(stream, box);
    evaluate(stream, program, views, output.view());
    return output.values();
  }

  /// Expects the float nearest the reference or the next one, and nodata where that is not finite.
  static void expectAccurate(Operation operation, double (*reference)(double, double), const Floats& p,
                             const Floats& q) {
    const Floats ours = apply(operation, {p, q});
    for (std::size_t i = 0; i < p.size(); ++i) {
      const auto wanted = static_cast<float>(reference(p[i], q[i]));
      const bool missing =
          !std::isfinite(wanted) || std::isnan(p[i]) || (operandCount(operation) > 1 && std::isnan(q[i]));
      ASSERT_TRUE(missing ? std::isnan(ours[i]) : std::nextafter(ours[i], wanted) == wanted)
          << "operation " << static_cast<int>(operation) << std::hexfloat << " of " << p[i] << " and " << q[i]
          << " gives " << ours[i] << ", not " << wanted;
    }
  }
};
ON_EACH_DEVICE(FormulaKernel);

TEST_P(FormulaKernel, FunctionsHoldOverTheWholeRange) {
  const Floats special{0,      -0.F,          1,      -1,      2,  -3,     0.5,       -0.5,
                       1e-45F, 3.4028235e38F, 88.72F, -103.9F, pi, halfPi, notANumber};
  Floats firsts, seconds, wholes = test::randomValues(100'000, -30, 30, 5);
  for (const float first : special) {
    firsts.insert(firsts.end(), special.size(), first);
    seconds.insert(seconds.end(), special.begin(), special.end());
  }
  for (float& whole : wholes) whole = std::round(whole);

  using enum Operation;
  const std::vector<std::pair<Operation, double (*)(double, double)>> functions{
      {sqrt, [](double p, double) { return std::sqrt(p); }},
      {exp, [](double p, double) { return std::exp(p); }},
      {log, [](double p, double) { return std::log(p); }},
      {log10, [](double p, double) { return std::log10(p); }},
      {sin, [](double p, double) { return std::sin(p); }},
      {cos, [](double p, double) { return std::cos(p); }},
      {tan, [](double p, double) { return std::tan(p); }},
      {atan, [](double p, double) { return std::atan(p); }},
      {divide, [](double p, double q) { return p / q; }},
      {power, [](double p, double q) { return std::pow(p, q); }},
      {atan2, [](double p, double q) { return std::atan2(p, q); }},
      {hypot, [](double p, double q) { return std::hypot(p, q); }}};
  for (const auto& [operation, reference] : functions) {
    expectAccurate(operation, reference, firsts, seconds);
    expectAccurate(operation, reference, anyFloats(1), anyFloats(2));
    expectAccurate(operation, reference, test::randomValues(100'000, -110, 110, 3), wholes);
    expectAccurate(operation, reference, test::randomValues(100'000, 0, 2, 4), test::randomValues(100'000, -99, 99, 6));
  }
}

TEST_P(FormulaKernel, KeepsTheDigitsOfTheFloatNearestARightAngle) {
  const float angle = 16367173 * 0x1p72F;
  EXPECT_FLOAT_EQ(apply(Operation::cos, {{angle}})[0], std::cos(1. * angle));
  EXPECT_FLOAT_EQ(apply(Operation::tan, {{angle}})[0], std::tan(1. * angle));
}

TEST_P(FormulaKernel, WholeResultsAreExact) {
  EXPECT_EQ(apply(Operation::log10, {{1, 10, 1000, 1e10}}), (Floats{0, 1, 3, 10}));
  EXPECT_EQ(apply(Operation::power, {{10, -2, 3, 0, 49, 2}, {3, 5, 15, 0, 0.5, -2}}),
            (Floats{1000, -32, 14348907, 1, 7, 0.25}));
  EXPECT_EQ(apply(Operation::round, {{0.5, 1.5, -2.5, 2.6, 1e20}}), (Floats{0, 2, -2, 3, 1e20}));
  EXPECT_EQ(apply(Operation::floor, {{-0.5, 1.5, -1e20}}), (Floats{-1, 1, -1e20}));
}

TEST_P(FormulaKernel, ComparesAndChooses) {
  using enum Operation;
  const std::vector<Floats> operands{{0, 0, 3, 2, -1}, {0, 1, 0, 2, 4}, {5, 6, 1, 8, 9}};
  const std::vector<std::pair<Operation, Floats>> results{{logicalNot, {1, 1, 0, 0, 0}},
                                                          {less, {0, 1, 0, 0, 1}},
                                                          {lessOrEqual, {1, 1, 0, 1, 1}},
                                                          {greater, {0, 0, 1, 0, 0}},
                                                          {greaterOrEqual, {1, 0, 1, 1, 0}},
                                                          {equal, {1, 0, 0, 1, 0}},
                                                          {unequal, {0, 1, 1, 0, 1}},
                                                          {logicalAnd, {0, 0, 0, 1, 1}},
                                                          {logicalOr, {0, 1, 1, 1, 1}},
                                                          {min, {0, 0, 0, 2, -1}},
                                                          {max, {0, 1, 3, 2, 4}},
                                                          {where, {5, 6, 0, 2, 4}},
                                                          {clamp, {0, 1, 1, 2, 4}}};
  for (const auto& [operation, expected] : results) EXPECT_EQ(apply(operation, operands), expected);
}

TEST_P(FormulaKernel, PassesNodataOnFromEachOperand) {
  for (int number = 0; number <= static_cast<int>(Operation::clamp); ++number) {
    const auto operation = static_cast<Operation>(number);
    for (int missing = 0; missing < operandCount(operation); ++missing) {
      std::vector<Floats> operands(3, {0, 1});
      operands[missing] = {notANumber, notANumber};
      const Floats values = apply(operation, operands);
      for (int condition = 0; condition < 2; ++condition) {
        const bool notTaken = operation == Operation::where && missing == 1 + condition;
        EXPECT_EQ(std::isnan(values[condition]), operation != Operation::isNodata && !notTaken) << number;
      }
    }
  }
}

/// A neighbour minus a ramp, through the last slot, on part of a box.
template <class T>
void expectNeighbours(Device device, const Encoding& encoding, int width, int channels, const Int3& offset, int slots) {
  Stream stream(device);
  const Box box{.end = {width, 21, 3}}, part{{width / 8 * 4, 2, 1}, box.end};
  const std::vector<T> stored = test::randomValues<T>(box.cells() * channels, 0, 20);
  const DeviceArray<T> input(stream, stored, box, channels, encoding);
  const auto output = DeviceArray<float>::poisoned(stream, part, channels, {.hasNodata = true, .nodata = -1e9});
  const Program program{{reads(slots - 1, {.perChannel = true, .offset = offset}),
                         {.action = Instruction::Action::ramp, .ramp = {{1, 1000, 50'000}, 0.5}},
                         {.operation = Operation::subtract, .operands = {{{.slot = slots - 1}, {.slot = 0}}}}},
                        slots,
                        0,
                        channels};
  evaluate(stream, program, std::array{input.view()}, output.view());

  Floats expected;
  for (int z = part.begin[2]; z < part.end[2]; ++z) {
    for (int y = part.begin[1]; y < part.end[1]; ++y) {
      for (int x = part.begin[0]; x < part.end[0]; ++x) {
        const std::int64_t row = std::clamp(z + offset[2], 0, 2) * 21 + std::clamp(y + offset[1], 0, 20);
        for (int channel = 0; channel < channels; ++channel) {
          const T value = stored[(row * width + std::clamp(x + offset[0], 0, width - 1)) * channels + channel];
          const auto decoded = static_cast<float>(value * encoding.scale + encoding.offset);
          expected.push_back(value == 7 ? -1e9F : decoded - (0.5F + x + 1000 * y + 50'000 * z));
        }
      }
    }
  }
  EXPECT_TRUE(output.values() == expected);
}

TEST_P(FormulaKernel, ReadsNeighboursOfEveryTypeAndShape) {
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    const Encoding encoding{static_cast<ValueType>(number), true, 7, number % 3 == 0 ? 0.25 : 1};
    for (const auto& [width, channels, slots] : {Int3{1, 1, 2}, {67, 3, 9}, {264, 1, 2}, {1100, 1, mostSlots}}) {
      for (const Int3& offset : {Int3{}, {4, -16, 1}, {-16, 3, -2}, {1, 0, 0}}) {
        SCOPED_TRACE(testing::Message() << "type " << number << ", width " << width << ", offset " << offset[0]);
        withType(encoding.type,
                 [&]<class T>(T) { expectNeighbours<T>(device(), encoding, width, channels, offset, slots); });
      }
    }
  }
}

TEST_P(FormulaKernel, EncodesOnlyItsOwnChannels) {
  Stream stream(device());
  const Box box{.end = {5, 1, 1}};
  const DeviceArray<float> input(stream, {-3, 1.6, 300, infinity, notANumber}, box);
  const auto output = DeviceArray<std::uint8_t>::poisoned(stream, box, 2, {ValueType::uint8, true, 9});
  evaluate(stream, {.instructions = {reads(0, {})}, .firstChannel = 1}, std::array{input.view()}, output.view());
  EXPECT_EQ(output.floats(), (Floats{77, 0, 77, 2, 77, 255, 77, 9, 77, 9}));
}

}  // namespace
}  // namespace diptych::kernels::detail

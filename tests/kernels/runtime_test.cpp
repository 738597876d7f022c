#include "kernels/runtime/error.h"
#include "kernels/runtime/philox.h"
#include "kernels/runtime/rows.h"
#include "tests/kernels/arrays.h"

namespace diptych::kernels {
namespace {

TEST(Math, FollowsTheStandardLibrary) {
  for (int i = -2000; i <= 2000; ++i) {
    const float x = i / 97.F, positive = std::exp(x);
    EXPECT_NEAR(arctan(x), std::atan(x), 3e-7);
    EXPECT_NEAR(arctanOfRoot(positive), std::atan(std::sqrt(positive)), 3e-7);
    EXPECT_NEAR(unsignedAngle(3, x), std::atan2(3, x), 5e-7);
    EXPECT_NEAR(sineOfTurns(x), std::sin(2 * M_PI * x), 5e-7);
    EXPECT_NEAR(logarithm2(positive), std::log2(1. * positive), 2e-6);
    EXPECT_NEAR(power2(x) / std::exp2(1. * x), 1, 3e-7);
  }
  EXPECT_EQ(arctanOfRoot(0), 0);
  EXPECT_EQ(unsignedAngle(0, 0), 0);
}

// The known answers that Philox's authors publish.
TEST(Philox, GivesThePublishedWords) {
  EXPECT_EQ(philox({0, 0, 0, 0}, 0), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
            (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Codec, RoundsSaturatesAndStepsAsideFromNodata) {
  const Codec codec(Encoding{.type = ValueType::uint8, .hasNodata = true, .nodata = 255});
  EXPECT_EQ(codec.encode<std::uint8_t>(1.6F), 2);
  EXPECT_EQ(codec.encode<std::uint8_t>(-4.F), 0);
  EXPECT_EQ(codec.encode<std::uint8_t>(900.F), 254);
  EXPECT_EQ(codec.encode<std::uint8_t>(notANumber), 255);
  EXPECT_EQ(Codec(Encoding{.type = ValueType::int32}).encode<std::int32_t>(1e20F), 2147483647);
}

TEST(ConvertValues, AppliesScaleAndCountsWhatDoesNotFit) {
  const std::vector<std::int16_t> stored{-5, 10, 3000, -32768};
  std::vector<std::uint8_t> result(4);
  const std::int64_t saturated =
      convertValues(reinterpret_cast<const std::byte*>(stored.data()), {ValueType::int16, true, -32768, 0.1, 1},
                    reinterpret_cast<std::byte*>(result.data()), {ValueType::uint8, true, 99}, 4);
  EXPECT_EQ(result, (std::vector<std::uint8_t>{0, 2, 255, 99}));
  EXPECT_EQ(saturated, 1);
}

TEST(Devices, ThatAreAbsentOrMisspeltAreRefused) {
  const auto codeOf = [](const std::string& name) {
    try {
      findDevice(name);
    } catch (const Error& error) {
      return error.code();
    }
    return ErrorCode::cancelled;
  };
  EXPECT_EQ(codeOf("cuda:99"), ErrorCode::device);
  for (const char* name : {"gpu", "cuda:", "cuda:-1", "cuda:0x"}) EXPECT_EQ(codeOf(name), ErrorCode::usage) << name;
  EXPECT_FALSE(listDevices().devices.back().device.isGpu());
}

using Streams = test::OnEachDevice;
ON_EACH_DEVICE(Streams);

TEST_P(Streams, StillWorkAfterMemoryRunsOut) {
  Stream stream(device());
  try {
    stream.allocate(std::size_t{1} << 50);
    FAIL() << "a petabyte was allocated";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::outOfMemory);
  }
  const std::vector<int> values{1, 2, 3};
  EXPECT_EQ(stream.receive(stream.send(values), 3), values);
}

}  // namespace
}  // namespace diptych::kernels

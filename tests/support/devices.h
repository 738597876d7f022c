#pragma once

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "kernels/runtime/device.h"
#include "tests/support/outcomes.h"

namespace diptych::test {

#define SKIP_WITHOUT_GPU() \
  if (!::diptych::listDevices().whyNoGpu.empty()) GTEST_SKIP() << "no GPU: " << ::diptych::listDevices().whyNoGpu

/// A fixture whose tests run on the CPU and on the best GPU. Instantiate it with ON_EACH_DEVICE.
class OnEachDevice : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) {
      SKIP_WITHOUT_GPU();
    }
  }
  static Device device() { return findDevice(GetParam() ? "auto" : "cpu"); }
};

#define ON_EACH_DEVICE(Suite)                        \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Bool(), \
                           [](const testing::TestParamInfo<bool>& onGpu) { return onGpu.param ? "gpu" : "cpu"; })

template <class T = float>
std::vector<T> randomValues(std::size_t count, double low, double high, unsigned seed = 1) {
  std::mt19937 generator(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(low + (high - low) * 0x1p-32 * generator());
  return values;
}

}  // namespace diptych::test

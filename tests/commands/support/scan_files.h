#pragma once

#include "tests/io/support/datasets.h"
#include "tests/support/matlab_bytes.h"
#include "tests/support/scans.h"

// Bare scans, as laboratories keep them.
namespace diptych::test {

/// 560 samples from 6 µs on by 64 detectors 0.3 mm apart, at 40 MHz. The spheres are at (-3, 12) and (2, 17) mm.
inline void writeLineScan(const std::filesystem::path& path) {
  const Scan scan{.detectors = rowOf(64, 0.3),
                  .spheres = {{{-3, 0, 12}, 0.1}, {{2, 0, 17}, 0.1}},
                  .samples = 560,
                  .delayMicroseconds = 6};
  writeFile(path, matlab::file(matlab::singles("rf", {560, 64}, scan.traces()) + matlab::singles("fs", {1, 1}, {4e7})));
}

/// 20 rows of 24 traces of 128 samples at 250 MHz, with an offset of 5 and a burst of height 1 along the diagonal.
inline void writeRasterScan(const std::filesystem::path& path) {
  std::vector<float> values(std::size_t{20} * 24 * 128, 5);
  for (int i = 0; i < 20; ++i) {
    for (int n = 0; n < 128; ++n)
      values[(i * 24 + i) * 128 + n] += std::sin(1.2 * n) * std::exp(-std::pow((n - 40 - 2 * i) / 8., 2));
  }
  writeFile(path, npyBytes("<f4", "(20, 24, 128)", bytesOfAll(values)));
}

}  // namespace diptych::test

#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "core/io/open.h"
#include "core/io/write.h"
#include "tests/support/files.h"
#include "tests/support/outcomes.h"

namespace diptych::test {

using Values = std::vector<double>;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;

/// With scale and offset applied, and nodata as NaN.
Values valuesOf(const Dataset& dataset, const Region& region);
Values valuesOf(const Dataset& dataset);
Values valuesOf(const std::filesystem::path& path, const OpenOptions& options = {});

/// Writes values through a sink in four pieces, last first. Returns the warnings, one to a line.
std::string save(const std::filesystem::path& path, const Description& description, const Values& values,
                 const WriteOptions& options = {});

/// The `errorOf` opening a file and reading all of it.
std::string errorReading(const std::filesystem::path& path, const OpenOptions& options = {});

/// Changes a few bytes near the start of a file, again and again. Each time it must be read, or refused by name.
void expectDamageIsSurvived(const std::filesystem::path& path);

/// 0, 1, 2 ... wrapping round at `period`.
Values counting(std::int64_t count, int period = 1 << 20);

/// The names in a folder, hidden ones too, sorted.
std::vector<std::string> namesIn(const std::filesystem::path& folder);

/// The bytes behind each name in a folder. A link that leads nowhere is left out, and a folder has none.
std::map<std::string, std::string> contentsOf(const std::filesystem::path& folder);

template <class T>
std::string bytesOfAll(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A .npy file as NumPy's documentation lays it out.
std::string npyBytes(const std::string& type, const std::string& shape, const std::string& data, bool fortran = false);

}  // namespace diptych::test

#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace diptych::test {

/// A real file under $DIPTYCH_TEST_DATA, or else under `../shared/data` beside the checkout.
std::filesystem::path realFile(const std::string& relative);

#define SKIP_WITHOUT_REAL_FILES() \
  if (!std::filesystem::exists(::diptych::test::realFile(""))) GTEST_SKIP() << "set DIPTYCH_TEST_DATA to run this"

/// An empty folder that goes away with the test.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string readFile(const std::filesystem::path& path);
void writeFile(const std::filesystem::path& path, const std::string& bytes);

}  // namespace diptych::test

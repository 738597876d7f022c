#pragma once

#include <sys/types.h>

#include "tests/io/support/rasters.h"

namespace diptych::test {

struct Result {
  int status = 0;  ///< Minus the signal, if one ended it.
  std::string out, err;
};

std::ostream& operator<<(std::ostream& stream, const Result& result);

/// Matches a result with this status whose standard error has this text.
testing::Matcher<Result> failsWith(int status, const std::string& text);
testing::Matcher<Result> succeeds();

/// Runs the real program in an empty folder, with no display.
class Program : public testing::Test {
 protected:
  /// The words are split at spaces, except within single quotes. "real:NAME" stands for a real file.
  Result run(const std::string& words, const std::vector<std::string>& environment = {}) const;
  pid_t start(const std::string& words, const std::vector<std::string>& environment = {}) const;
  /// With `diptych` on the PATH. The script ends at its first failure.
  Result runInShell(const std::string& script) const;
  Result wait(pid_t process) const;
  /// Waits for a name to appear in the folder. False if the process ends first.
  bool appears(const std::string& name, pid_t process) const;

  /// Runs `apply WORDS` into a GeoTIFF, and reads that with GDAL.
  Raster applied(const std::string& words) const;

  TemporaryFolder folder;

 private:
  pid_t spawn(std::vector<std::string> arguments, const std::vector<std::string>& environment) const;

  TemporaryFolder streams_;
};

}  // namespace diptych::test

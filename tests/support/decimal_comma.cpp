#include "tests/support/decimal_comma.h"

#include <cstdlib>
#include <stdexcept>

#include "tests/support/files.h"

namespace diptych::test {

std::vector<std::string> decimalCommaSettings(const std::filesystem::path& folder) {
  writeFile(folder / "letters", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U0000>..<U007F> \\x00\nEND CHARMAP\n");
  writeFile(folder / "numbers",
            "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"<U002E>\"\ngrouping 3;3\nEND LC_NUMERIC\n");
  // It complains of every category that is left out.
  const std::string script = "cd '" + folder.string() +
                             "'; localedef -c -f ./letters -i ./numbers ./de_DE 2>/dev/null; " +
                             "test $(env -i LOCPATH=. LC_NUMERIC=de_DE printf %.1f 1) = 1,0";
  // NOLINTNEXTLINE(bugprone-command-processor): the C library has no other way to make a locale
  if (std::system(script.c_str()) != 0) throw std::runtime_error("localedef made no locale with a decimal comma");
  return {"LOCPATH=" + folder.string(), "LC_NUMERIC=de_DE", "LC_ALL=", "LANG=C.UTF-8"};
}

}  // namespace diptych::test

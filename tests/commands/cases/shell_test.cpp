#include <cstdlib>

#include "core/data/text.h"
#include "core/steps/step_type.h"
#include "tests/commands/support/program.h"

namespace diptych::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Shell : public Program {
 protected:
  /// What Bash offers for a line with the cursor at its end.
  std::vector<std::string> offersFor(const std::string& line) const {
    writeFile(folder / "ask.sh", run("completion").out + "cd \"${0%/*}\"; COMP_LINE='" + line +
                                     "'; COMP_POINT=${#COMP_LINE}; _diptych; echo \"${COMPREPLY[*]}\" >offers");
    // NOLINTNEXTLINE(bugprone-command-processor): the shell is what is tested
    EXPECT_EQ(std::system(("bash '" + (folder / "ask.sh").string() + "'").c_str()), 0);
    return split(trimmed(readFile(folder / "offers")), " ");
  }
};

TEST_F(Shell, CompletesCommandsOptionsStepsAndValues) {
  writeFile(folder / "dem.tif", "");
  EXPECT_THAT(offersFor("diptych app"), ElementsAre("apply"));
  EXPECT_THAT(offersFor("diptych apply de"), ElementsAre("dem.tif"));
  EXPECT_THAT(offersFor("diptych apply sample:te"), ElementsAre("terrain"));
  EXPECT_THAT(offersFor("diptych apply dem.tif hill"), ElementsAre("hillshade"));
  EXPECT_THAT(offersFor("diptych apply dem.tif slope hillshade az"), ElementsAre("azimuth="));
  EXPECT_THAT(offersFor("diptych apply dem.tif hillshade variant=ig"), ElementsAre("igor"));
  EXPECT_THAT(offersFor("diptych apply dem.tif slope -o de"), ElementsAre("dem.tif"));
  EXPECT_THAT(offersFor("diptych apply dem.tif --interpolation "), ElementsAre("nearest", "linear", "cubic"));
  EXPECT_THAT(offersFor("diptych batch photos --sh"), ElementsAre("--shard"));
  EXPECT_THAT(offersFor("diptych info dem.tif --sh"), ElementsAre(""));
}

TEST_F(Shell, TheManualPageNamesEveryStepAndKeepsDashesTypable) {
  const std::string page = run("manual").out;
  EXPECT_THAT(page, HasSubstr(".TH DIPTYCH 1\n"));
  EXPECT_THAT(page, HasSubstr("\\-\\-out\\-dir"));
  for (const StepType& type : stepTypes()) EXPECT_THAT(page, HasSubstr(join(split(type.name, "-"), "\\-") + "\\fR"));
}

}  // namespace
}  // namespace diptych::test

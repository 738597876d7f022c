#include "core/data/text.h"
#include "tests/commands/support/program.h"

namespace diptych::test {
namespace {

using Analysis = Program;

std::vector<std::string> columnOf(const Result& result, const std::string& name) {
  EXPECT_THAT(result, succeeds());
  const std::vector<std::string> lines = split(trimmed(result.out), "\n"), names = split(lines.at(0), ",");
  std::vector<std::string> cells;
  for (std::size_t i = 1; i < lines.size(); ++i)
    cells.push_back(split(lines[i], ",").at(std::ranges::find(names, name) - names.begin()));
  return cells;
}

TEST_F(Analysis, AnOmeTiffOfCellsIsCountedAndMeasured) {
  ASSERT_THAT(run("apply sample:cells -o cells.ome.tif"), succeeds());
  const Result table =
      run("stats cells.ome.tif --zones blobs -- channels pick=0 median threshold morphology "
          "operation=fill-holes split as=blobs channels from=input pick=0");
  const std::vector<std::string> sizes = columnOf(table, "size");
  EXPECT_EQ(sizes.size(), 59);
  // Balls and ellipsoids of 3.5 to 5.5 micrometres in radius.
  for (const std::string& size : sizes)
    EXPECT_THAT(*toNumber(size), testing::AllOf(testing::Gt(1.7e-7), testing::Lt(5.5e-7)));
}

TEST_F(Analysis, APredictionReturnsToTheOriginalGridCellForCell) {
  ASSERT_THAT(
      runInShell(
          "mkdir scans truth back\n"
          "diptych apply sample:head -o scans/a_0000.nii --labels-out truth/a.nii\n"
          "diptych batch scans --labels-dir truth --out-dir ready --labels-out-dir predicted -- "
          "reorient to=SRA crop-foreground resample spacing=1 pad multiple=16\n"
          "diptych apply predicted/a.nii --kind labels --with scan=scans/a_0000.nii resample like=scan -o back/a.nii"),
      succeeds());
  const Result scores = run("compare back truth");
  EXPECT_THAT(columnOf(scores, "dice"), testing::AllOf(testing::SizeIs(9), testing::Each("1")));
  EXPECT_THAT(columnOf(scores, "hausdorff95"), testing::Each("0"));
  EXPECT_THAT(run("compare predicted truth"), failsWith(1, "resample like="));
  EXPECT_THAT(run("compare scans truth"), failsWith(1, "has no partner"));
}

TEST_F(Analysis, PoolingTakesTheForegroundOfAFolderAsOne) {
  for (const char* name : {"scans", "masks"}) std::filesystem::create_directory(folder / name);
  const auto write = [&](const std::string& name, const std::string& row) {
    writeFile(folder / name, "ncols 4\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 2\n" + row + "\n");
  };
  write("scans/a.asc", "1 2 3 90");
  write("masks/a.asc", "1 2 2 0");
  write("scans/b.asc", "90 90 4 10");
  write("masks/b.asc", "0 0 7 7");
  const Result pooled = run("stats scans --with mask=masks --zones mask --pooled --percentiles 0,87.5");
  for (const auto& [name, value] :
       {std::pair{"count", "5"}, {"mean", "4"}, {"size", "20"}, {"median", "3"}, {"p0", "1"}, {"p87.5", "7"}})
    EXPECT_THAT(columnOf(pooled, name), testing::ElementsAre(value)) << name;
  EXPECT_THAT(columnOf(run("stats scans/a.asc scans/b.asc --percentiles 50"), "p50"),
              testing::ElementsAre("2.5", "50"));
  EXPECT_THAT(run("stats scans/a.asc --percentiles 101"), failsWith(2, "from 0 to 100"));
  EXPECT_THAT(run("stats scans/a.asc --zones none -- threshold low=99 as=none").err, HasSubstr("has no labels"));
}

TEST_F(Analysis, WhatWouldMisleadOnAMicrographIsSaid) {
  ASSERT_THAT(run("apply sample:cells crop size=40,40,4 -o c.ome.tif"), succeeds());
  EXPECT_THAT(run("apply c.ome.tif threshold morphology radius=2 -o a.nrrd").err,
              HasSubstr("For micrometres, give 0.002."));
  EXPECT_THAT(run("apply c.ome.tif sharpen sigma=2 -o b.nrrd").err, HasSubstr("For micrometres, give 0.002."));
  const Result levels = run("apply c.ome.tif blur sigma=0.002 threshold -o c.nrrd");
  EXPECT_THAT(levels.err, testing::Not(HasSubstr("micrometres")));
  EXPECT_THAT(levels.out, HasSubstr("low of channel 1 = "));
  EXPECT_THAT(run("stats c.ome.tif --zones blobs -- threshold components as=blobs").err,
              testing::AllOf(HasSubstr("has its own zones"), HasSubstr("the means are their numbers")));
}

TEST_F(Analysis, AnEmptyFirstMaskDoesNotHideTheScores) {
  ASSERT_THAT(runInShell("mkdir a\n"
                         "diptych apply sample:head threshold low=1e9 -o a/healthy.npy\n"
                         "diptych apply sample:head threshold -o a/ill.npy"),
              succeeds());
  EXPECT_THAT(columnOf(run("compare a a"), "dice"), testing::ElementsAre("1"));
  EXPECT_THAT(run("compare a/healthy.npy a/healthy.npy").err, HasSubstr("--kind labels"));
}

TEST_F(Analysis, LabelsThatDoNotFitTheirTypeAreNeverMergedInSilence) {
  const Result narrow =
      run("apply sample:head formula value=(x==0.5)*(y==0.5)*(z==1) threshold low=0 relabel map=1:70000 --type uint16 "
          "-o a.nii");
  EXPECT_THAT(narrow.err, HasSubstr("some labels do not fit uint16"));
}

}  // namespace
}  // namespace diptych::test

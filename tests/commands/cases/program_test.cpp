#include "tests/commands/support/program.h"

#include <nlohmann/json.hpp>

#include "core/workspace/workspace_file.h"
#include "tests/support/decimal_comma.h"

namespace diptych::test {
namespace {

using nlohmann::json;

class Commands : public Program {
 protected:
  /// Rises 10 m a cell eastward, on cells of 10 m.
  Commands() { writeRaster(folder / "dem.tif", {.width = 8, .height = 6, .values = plane(8, 6, 10, 0)}); }
};

TEST_F(Commands, HelpAndVersionGoToStandardOutput) {
  EXPECT_THAT(run("--help").out, HasSubstr("apply"));
  EXPECT_THAT(run("apply --help").out, testing::AllOf(HasSubstr("--overwrite"), testing::Not(HasSubstr("--json"))));
  EXPECT_THAT(run("--version").out,
              testing::AllOf(testing::StartsWith("diptych "), HasSubstr("GDAL 3"), HasSubstr("ITK 5")));
}

TEST_F(Commands, InfoDescribesAFile) {
  const json info = json::parse(run("info dem.tif --json").out);
  EXPECT_EQ(info["kind"], "elevation");
  EXPECT_EQ(info["size"], json({8, 6}));
  EXPECT_EQ(info["spacing"], json({10, 10}));
  EXPECT_EQ(info["origin"], json({500005, 3999995}));
  EXPECT_EQ(info["type"], "float32");
  EXPECT_EQ(info["range"], json({100, 170}));
  EXPECT_THAT(run("info dem.tif").out, testing::AllOf(HasSubstr("EPSG:32610"), HasSubstr("100 .. 170")));
  EXPECT_THAT(run("info sample:terrain").out, HasSubstr("synthetic"));
}

TEST_F(Commands, OpsAndDevicesListWhatThereIs) {
  EXPECT_THAT(run("ops").out, HasSubstr("hillshade"));
  EXPECT_THAT(run("ops hillshade").out, HasSubstr("azimuth=315"));
  EXPECT_EQ(json::parse(run("ops slope --json").out)["family"], "terrain");
  EXPECT_EQ(json::parse(run("devices --json").out)["devices"].back()["id"], "cpu");
}

TEST_F(Commands, TheStepsPageIsCurrent) {
  EXPECT_TRUE(run("ops --markdown").out == readFile(DIPTYCH_DOCS_DIR "/steps.md"))
      << "Run: ./run ops --markdown > docs/steps.md";
}

TEST_F(Commands, TheCommandsPageNamesEveryOption) {
  const std::string page = readFile(DIPTYCH_DOCS_DIR "/commands.md") + readFile(DIPTYCH_DOCS_DIR "/batch.md");
  for (const std::string command : {"apply", "batch", "gallery", "stats", "view", "info", "ops"}) {
    std::istringstream help(run(command + " --help").out);
    for (std::string line; std::getline(help, line);) {
      if (!line.starts_with("  -")) continue;
      const std::string option = line.substr(2, line.find(' ', 2) - 2);
      EXPECT_NE(page.find("`" + option), std::string::npos) << option;
    }
  }
}

TEST_F(Commands, EachChainStartsFromTheInput) {
  ASSERT_THAT(run("apply dem.tif slope -o slope.tif aspect -o aspect.tif -o copy.npy"), succeeds());
  EXPECT_THAT(readRaster(folder / "slope.tif").values, testing::Each(testing::DoubleNear(45, 1e-3)));
  EXPECT_THAT(readRaster(folder / "aspect.tif").values, testing::Each(testing::DoubleNear(270, 1e-3)));
  EXPECT_EQ(valuesOf(folder / "copy.npy"), plane(8, 6, 10, 0));
}

TEST_F(Commands, AnyScriptLetterCaseAndLocaleGiveTheSameValues) {
  const std::vector<std::string> german = decimalCommaSettings(folder.path());
  std::filesystem::create_directory(folder / "Höhe 地形");
  for (const std::string extension : {"TIF", "Asc", "NII.GZ", "NRRD", "NHDR", "MHA", "MHD", "NPY"}) {
    const std::string name = "'Höhe 地形/рельеф é." + extension + "'";
    ASSERT_THAT(run("apply dem.tif brightness factor=0.25 -o " + name, german), succeeds());
    ASSERT_THAT(run("apply " + name + " -o back.npy --overwrite", german), succeeds());
    EXPECT_EQ(valuesOf(folder / "back.npy"), plane(8, 6, 2.5, 0, 25)) << extension;
  }
}

TEST_F(Commands, RecipesTakeSettings) {
  writeFile(folder / "r.json",
            "\xEF\xBB\xBF"
            R"({"steps": [{"op": "slope", "unit": "radians"}]})");
  EXPECT_NEAR(applied("dem.tif --recipe r.json").values[0], 0.785398, 1e-5);
  ASSERT_THAT(run("apply dem.tif -o late.tif --recipe r.json --set slope.unit=percent"), succeeds());
  EXPECT_NEAR(readRaster(folder / "late.tif").values[0], 100, 1e-3);
  ASSERT_THAT(run("apply dem.tif slope --set slope.unit=percent -o a.tif slope -o b.tif"), succeeds());
  EXPECT_NEAR(readRaster(folder / "a.tif").values[0], 100, 1e-3);
  EXPECT_NEAR(readRaster(folder / "b.tif").values[0], 45, 1e-3);
}

TEST_F(Commands, APresetKeepsARecipesSeedAndARecordSaysWhoseItIs) {
  writeFile(folder / "r.json", R"({"seed": 7, "steps": [{"op": "blur"}]})");
  EXPECT_THAT(run("apply dem.tif --recipe r.json --preset relief -o a.tif slope --record a.json -o b.tif"),
              failsWith(0, "belongs to the -o before it, which is a.tif"));
  EXPECT_EQ(json::parse(readFile(folder / "a.json"))["seed"], 7);
}

TEST_F(Commands, TypeAndCreationOptionsReachTheFile) {
  const Raster slope = applied("dem.tif slope --type int16 --co COMPRESS=LZW");
  EXPECT_EQ(slope.type, GDT_Int16);
  EXPECT_THAT(slope.values, testing::Each(45));
  EXPECT_EQ(structureOf(folder / "applied.tif", "COMPRESSION"), "LZW");
  EXPECT_THAT(run("apply dem.tif -o a.npy --timings").out, HasSubstr("writing"));
}

TEST_F(Commands, StatsMeasureAllCellsOrAWorkspacesRegions) {
  EXPECT_THAT(run("stats dem.tif").out, testing::ContainsRegex("dem.tif,all,.*,48,.*135"));

  // The two western columns, after a step that doubles the heights.
  const Mark west{"west",
                  Mark::Shape::rectangle,
                  {{500000, 4000000, 0}, {500020, 4000000, 0}, {500020, 3999940, 0}, {500000, 3999940, 0}}};
  const Workspace workspace{{"dem.tif"}, {.recipe = {{{"brightness", {{"factor", "2"}}}}}, .marks = {west}}};
  writeFile(folder / "w.diptych", toJson(workspace, folder.path()));
  ASSERT_THAT(run("stats dem.tif --regions w.diptych -o west.csv"), succeeds());
  EXPECT_THAT(readFile(folder / "west.csv"), testing::ContainsRegex("dem.tif,west,.*,12,.*210"));
  EXPECT_THAT(run("stats dem.tif --regions w.diptych --").out, testing::ContainsRegex("dem.tif,west,.*,12,.*105"));
  writeFile(folder / "holed.diptych", R"({"format": 1, "input": {"path": "dem.tif", "nodata": "170"}})");
  EXPECT_THAT(run("stats dem.tif --regions holed.diptych -o -").out,
              testing::ContainsRegex("dem.tif,all,.*,42,100,160,"));
  EXPECT_THAT(run("stats dem.tif -o dem.tif --overwrite"), failsWith(1, "is an input"));
  writeFile(folder / "ramp.txt", "0 red");
  EXPECT_THAT(run("stats dem.tif -o ramp.txt --overwrite -- color-relief ramp=ramp.txt"), failsWith(1, "is an input"));
}

TEST_F(Commands, MistakesAreExplainedAndLeaveNothing) {
  writeFile(folder / "letter.tif", "Dear reader");
  writeRaster(folder / "short.tif", {.width = 300, .height = 300});
  writeFile(folder / "short.tif", readFile(folder / "short.tif").substr(0, 200000));
  const std::vector<std::string> before = namesIn(folder.path());
  const std::vector<std::tuple<std::string, int, std::string>> mistakes{
      {"apply absent.tif slope -o out.tif", 1, "absent.tif"},
      {"apply letter.tif slope -o out.tif", 1, "letter.tif"},
      {"apply short.tif slope -o out.tif", 1, "short.tif' is cut short"},
      {"apply dem.tif slope -o out.tif --device cuda:99", 1, "cuda:99"},
      {"apply dem.tif slope -o out.tif aspect -o absent/out.tif", 1, "no folder"},
      {"apply dem.tif slope -o letter.tif", 1, "--overwrite"},
      {"apply dem.tif slope -o ./dem.tif --overwrite", 1, "is an input"},
      {"apply dem.tif slope -o out.tif aspect -o out.tif", 2, "out.tif"},
      {"view dem.tif", 1, "no display"},
      {"aply dem.tif", 2, "'apply'"},
      {"apply", 2, "input"},
      {"apply dem.tif slope", 2, "-o FILE"},
      {"apply dem.tif -o out.tif slope", 2, "after the last -o"},
      {"apply dem.tif slop -o out.tif", 2, "'slope'"},
      {"apply dem.tif hillshade azimut=3 -o out.tif", 2, "'azimuth'"},
      {"apply dem.tif hillshade altitude=high -o out.tif", 2, "altitude"},
      {"apply dem.tif slope -o out.doc", 2, ".tif"},
      {"apply dem.tif slope -o out.tif --overwite", 2, "'--overwrite'"},
      {"apply dem.tif slope -o out.tif --memory lots", 2, "--memory"},
      {"apply dem.tif slope -o out.tif --threads 0", 2, "--threads"},
      {"apply dem.tif slope -o out.tif --set aspect.unit=radians", 2, "aspect"},
      {"apply dem.tif slope -o out.tif --crs nowhere", 2, "nowhere"},
      {"apply dem.tif slope --type int16 -o a.tif aspect --type uint8 -o b.tif", 2, "after its own -o"},
      {"apply dem.tif noise --seed 1 -o a.tif noise --seed 2 -o b.tif", 2, "for all outputs"},
      {"apply dem.tif slope -o out.tif --crs EPSG:4326", 2, "latitude"},
      {"apply dem.tif -o 'LIST a.mhd'", 2, "LIST"},
      {"apply dem.tif slope -o", 2, "needs a value"},
      {"info dem.tif --seed 3", 2, "does not apply"},
      {"view dem.tif --compare all", 2, "wipe"},
  };
  for (const auto& [words, status, text] : mistakes) {
    const Result result = run(words);
    EXPECT_THAT(result, failsWith(status, text)) << words;
    EXPECT_LE(std::ranges::count(result.err, '\n'), 2) << result;
    EXPECT_EQ(namesIn(folder.path()), before) << words;
  }
}

}  // namespace
}  // namespace diptych::test

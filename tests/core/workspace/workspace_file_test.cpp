#include "core/workspace/workspace_file.h"

#include <gmock/gmock.h>

#include <cmath>

#include "core/steps/words.h"
#include "core/workspace/command.h"
#include "kernels/runtime/error.h"
#include "tests/support/files.h"

namespace diptych {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Files like this are on people's disks. Add other examples, but never change this one.
constexpr const char* formatOne = R"({
  "format": 1,
  "input": {"path": "data/dem.asc", "absolutePath": "/gone/dem.asc", "kind": "elevation", "crs": "EPSG:4326", "nodata": "nan"},
  "labels": {"sample": "sample:head"},
  "recipe": {"format": 1, "seed": 7, "sample": 2, "steps": [{"op": "blur", "sigma": "1..3"}, {"op": "slope"}]},
  "regions": [{"name": "Crater", "shape": "polygon", "points": [[0, 0, 0], [4, 0, 0], [0, 3, 0]]}],
  "looks": {"elevation/height/m": {"colourMap": "magma", "range": [600, 2500]}},
  "view": {"compare": "side", "frame": 3, "lastStep": 0, "crosshair": [1, 2, 3], "soloPane": "3d", "aLaterKey": true,
           "orbit": {"azimuth": 10, "altitude": 20, "zoom": 2}, "panes": {"axial": {"centre": [5, 6, 0], "pixelLength": 0.25}}}
})";

TEST(WorkspaceFile, FormatOneOpens) {
  const auto [inputs, edits, view] = workspaceFromJson(formatOne, "/maps");
  EXPECT_EQ(inputs.image, "/maps/data/dem.asc");
  EXPECT_EQ(inputs.labels, "sample:head");
  EXPECT_EQ(inputs.options.kind, Kind::elevation);
  EXPECT_EQ(inputs.options.crs, "EPSG:4326");
  EXPECT_TRUE(std::isnan(inputs.options.nodata.value()));
  EXPECT_EQ(edits, (Edits{{.steps = parseSteps({"blur", "sigma=1..3", "slope"}), .seed = 7, .sample = 2},
                          {{"elevation/height/m", {"magma", Interval{600, 2500}}}},
                          {{"Crater", Mark::Shape::polygon, {{0, 0, 0}, {4, 0, 0}, {0, 3, 0}}}}}));
  EXPECT_EQ(view, (ViewSettings{.compare = Compare::sideBySide,
                                .framings = {{"axial", {{5, 6, 0}, 0.25}}},
                                .soloPane = "3d",
                                .crosshair = Vec3{1, 2, 3},
                                .frame = 3,
                                .lastStep = 0,
                                .orbit = {10, 20, 2}}));
}

TEST(WorkspaceFile, KeepsEverything) {
  Workspace saved = workspaceFromJson(formatOne, "/maps");
  saved.inputs.options = {.layout = Layout::channelsFirst,
                          .ignoreExif = true,
                          .joinChannels = true,
                          .series = "2",
                          .detectors = "/maps/ring.csv",
                          .samplingHertz = 4e7};
  saved.view.wipe = saved.view.labelOpacity = 1.0 / 3;
  saved.view.channel = saved.view.wavelength = saved.view.exaggeration = 2;
  saved.view.deformedGrid = true;
  saved.view.overlays = saved.view.linked = false;
  saved.view.layers = {"old", "shade"};
  const Workspace loaded = workspaceFromJson(toJson(saved, "/maps/work"), "/maps/work");
  EXPECT_EQ(loaded.edits, saved.edits);
  EXPECT_EQ(loaded.view, saved.view);
  EXPECT_EQ(applyCommand(loaded.inputs, {.path = "o.npy"}),
            "diptych apply /maps/data/dem.asc --labels sample:head --layout chw --exif ignore --series 2 --detectors "
            "/maps/ring.csv --sampling-rate 40000000 --join-channels -o o.npy");
}

TEST(WorkspaceFile, KeepsHowAScanWasRecorded) {
  const Workspace saved{{.image = "/scans/a.mat",
                         .options = {.detectors = "ring:40,270",
                                     .samplingHertz = 4e7,
                                     .variable = "rf",
                                     .timeAxis = 0,
                                     .delayMicroseconds = -0.5,
                                     .wavelengthsNanometres = {700, 850},
                                     .impulseResponse = "/scans/h.csv"}}};
  EXPECT_EQ(applyCommand(workspaceFromJson(toJson(saved, "/scans"), "/moved").inputs, {.path = "o.npy"}),
            "diptych apply /moved/a.mat --variable rf --detectors ring:40,270 --sampling-rate 40000000 --time-axis 0 "
            "--delay=-0.5 --wavelengths 700,850 --impulse-response /moved/h.csv -o o.npy");
}

TEST(WorkspaceFile, KeepsLayersWithTheirOwnOptions) {
  const InputNames names{.image = "/maps/2024.tif",
                         .options = {.crs = "EPSG:32610"},
                         .layers = {{"old", {"/maps/2019.asc", {.crs = "EPSG:26710", .nodata = -9999}}},
                                    {"Parts", {"sample:head", {.kind = Kind::labels}}}}};
  const std::string json = toJson({names}, "/maps/work");
  EXPECT_EQ(applyCommand(workspaceFromJson(json, "/moved/work").inputs, {.path = "o.tif"}),
            "diptych apply /moved/2024.tif --crs EPSG:32610 --with Parts=sample:head --kind Parts=labels "
            "--with old=/moved/2019.asc --crs old=EPSG:26710 --nodata old=-9999 -o o.tif");
}

TEST(WorkspaceFile, FindsItsFilesWhetherItMovesWithThemOrAlone) {
  const test::TemporaryFolder folder;
  std::filesystem::create_directory(folder / "old");
  for (const char* name : {"old/ct.nii", "old/field.nii"}) test::writeFile(folder / name, "");
  const std::string json =
      toJson({{.image = folder / "old/ct.nii"}, {{.steps = {{"displace", {{"field", folder / "old/field.nii"}}}}}}},
             folder / "old");
  EXPECT_EQ(workspaceFromJson(json, folder / "elsewhere").inputs.image, folder / "old/ct.nii");

  std::filesystem::copy(folder / "old", folder / "new");
  const Workspace moved = workspaceFromJson(json, folder / "new");
  EXPECT_EQ(moved.inputs.image, folder / "new/ct.nii");
  EXPECT_EQ(moved.edits.recipe.steps[0].values.at("field"), folder / "new/field.nii");
}

TEST(WorkspaceFile, RefusesWhatItCannotRead) {
  const std::string start = R"({"format": 1, "input": {"path": "a"}, )";
  for (const auto& [json, why] : std::vector<std::pair<std::string, std::string>>{
           {"", "damaged"},
           {"[]", "not a workspace"},
           {R"({"format": 2, "input": {}})", "newer"},
           {std::string(formatOne).substr(0, 300), "damaged"},
           {std::string(100000, '['), "nested"},
           {start + R"("regions": [{"name": "A", "shape": "ellipse", "points": [[0, 0, 0]]}]})", "'A'"},
           {start + R"("layers": {"a b": {"path": "b"}}})", "'a b'"},
           {start + R"("layers": [{"path": "b"}]})", "'layers'"},
           {start + R"("view": {"wipe": "half"}})", "damaged"},
           {start + R"("recipe": {"steps": [{"op": "slop"}]}})", "slope"}}) {
    EXPECT_THAT([&] { workspaceFromJson(json, "/"); }, ThrowsMessage<Error>(HasSubstr(why))) << json.substr(0, 80);
  }
}

TEST(ApplyCommand, QuotesWhatAShellWouldRead) {
  const Recipe recipe{.steps = parseSteps({"rotate", "angle=-5..5"}), .sampling = {.fill = -1}, .sample = 3};
  EXPECT_EQ(
      applyCommand({.image = "/a b/it's $HOME.tif"}, {.recipe = recipe, .path = "-o.tif", .type = ValueType::int16}),
      R"(diptych apply '/a b/it'\''s $HOME.tif' rotate angle=-5..5 --fill=-1 --sample 3 --type int16 -o ./-o.tif)");
}

}  // namespace
}  // namespace diptych

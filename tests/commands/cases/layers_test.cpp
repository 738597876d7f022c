#include <nlohmann/json.hpp>

#include "core/data/text.h"
#include "tests/commands/support/program.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Not;

/// GDAL's arguments for the grid of a raster that is north up, moved east and south by some of its cells.
std::string gridOf(const Raster& raster, double cellsEast = 0, double cellsSouth = 0, double cellRatio = 1) {
  const auto& t = *raster.transform;
  const double west = t[0] + cellsEast * t[1], north = t[3] + cellsSouth * t[5];
  const double columns = std::round(raster.width / cellRatio), rows = std::round(raster.height / cellRatio);
  return join({"-ot Float32 -dstnodata -9999 -te", toText(west), toText(north + rows * cellRatio * t[5]),
               toText(west + columns * cellRatio * t[1]), toText(north), "-ts", toText(columns), toText(rows)},
              " ");
}

double lastCell(const std::string& csv) { return *toNumber(trimmed(split(csv, ",").back())); }

/// On a generated map, and on a real one with a collar of nodata.
class TwoSurveys : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "real") {
      SKIP_WITHOUT_REAL_FILES();
    }
    ASSERT_THAT(run(GetParam() == "real" ? "apply real:terrain/SainteHelens.dem -o new.tif"
                                         : "apply sample:terrain resize size=240 -o new.tif"),
                succeeds());
    survey = readRaster(folder / "new.tif");
  }

  Raster survey;
};

INSTANTIATE_TEST_SUITE_P(, TwoSurveys, testing::Values("generated", "real"),
                         [](const auto& test) { return test.param; });

TEST_P(TwoSurveys, GiveAMapOfChangeAndItsVolumeAsGdalwarpWould) {
  for (const double cellRatio : {1., 1.7, 0.5}) {
    SCOPED_TRACE(cellRatio);
    const std::string old = "old" + toText(cellRatio) + ".tif";
    gdalwarp("-r cubic " + gridOf(survey, 20.3, -11.6, cellRatio), folder / "new.tif", folder / old);
    // Left to itself, GDAL takes the width of its triangle from the sizes of the two rasters.
    const std::string scale = toText(std::min(cellRatio, 1.));
    const Values before =
        gdalwarp(join({"-r bilinear -wo XSCALE=", scale, " -wo YSCALE=", scale, " ", gridOf(survey)}, ""), folder / old,
                 folder / ("back" + old))
            .valid();
    const std::string formula = " formula 'value=where(abs(v - old) > a, v - old, nodata)' a=0.3";
    const Values after = survey.valid(), change = applied(join({"new.tif --with old=", old, formula}, "")).valid();

    int changed = 0;
    double volume = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
      const double difference = after[i] - before[i];
      if (!std::isnan(change[i])) volume += change[i] * std::abs((*survey.transform)[1] * (*survey.transform)[5]);
      if (std::abs(std::abs(difference) - 0.3) < 0.005) continue;
      ASSERT_EQ(std::isnan(change[i]), !(std::abs(difference) > 0.3)) << i << " " << difference;
      if (std::isnan(change[i])) continue;
      ASSERT_NEAR(change[i], difference, 0.005) << i;
      ++changed;
    }
    EXPECT_GT(changed, 1000);
    const Result table = run(join({"stats new.tif --integral --with old=", old, " --", formula}, ""));
    EXPECT_THAT(table.out, HasSubstr("deviation,integral\n"));
    EXPECT_NEAR(lastCell(table.out), volume, 1e-9 * std::abs(volume));
    EXPECT_THAT(table.err, HasSubstr("is resampled"));
  }
}

TEST_P(TwoSurveys, SlopeClassesMultiplyAHillshadeAsGdaldemHasThem) {
  writeFile(folder / "classes.txt", "0 255 255 255\n20 255 255 0\n35 255 0 0\n60 90 0 160\nnv 0 0 0 0\n");
  const Raster map = applied(
      "new.tif hillshade as=shade slope from=input color-relief ramp=classes.txt blend with=shade mode=multiply");
  const Values shade = gdaldem("hillshade", folder / "new.tif", {}).valid();
  Raster slope = gdaldem("slope", folder / "new.tif", {});
  writeRaster(folder / "slope.tif", slope);
  const Values colours = gdaldem("color-relief", folder / "slope.tif", {"-alpha"}, folder / "classes.txt").values;
  ASSERT_EQ(map.values.size(), colours.size());
  EXPECT_EQ(map.transform, survey.transform);
  for (std::size_t i = 0; i < colours.size(); ++i) {
    if (std::isnan(shade[i / 4])) continue;
    ASSERT_NEAR(map.values[i], i % 4 == 3 ? 255 : colours[i] * shade[i / 4] / 255, 2.5) << i;
  }
}

TEST_P(TwoSurveys, AnExactSpacingIsGdalwarpsWithAlignedPixels) {
  const double cell = std::round(3.3 * (*survey.transform)[1]), scale = (*survey.transform)[1] / cell;
  const Raster ours = applied("new.tif resample keep=spacing filter=triangle --type float32 spacing=" + toText(cell));
  const Raster theirs = gdalwarp(join({"-ot Float32 -dstnodata -9999 -r bilinear -tap -tr ", toText(cell), " ",
                                       toText(cell), " -wo XSCALE=", toText(scale), " -wo YSCALE=", toText(scale)},
                                      ""),
                                 folder / "new.tif", folder / "coarse.tif");
  for (int i = 0; i < 6; ++i) EXPECT_NEAR((*ours.transform)[i], (*theirs.transform)[i], 1e-6);
  EXPECT_LT(largestDifference(ours.valid(), theirs.valid()), 0.005);
}

class LayersCommand : public Program {
 protected:
  void write(const std::string& name, double value, double west = 500000) const {
    fs::create_directories((folder / name).parent_path());
    writeRaster(folder / name, {.values = Values(12, value), .transform = {{west, 10, 0, 4000000, 0, -10}}});
  }

  double firstValue(const std::string& name) const { return readRaster(folder / name).values.front(); }
};

TEST_F(LayersCommand, AMistakeIsExplainedAndLeavesNothingBehind) {
  write("a.tif", 1);
  write("far.tif", 1, 600000);
  const std::map<std::string, std::string> mistakes{
      {"--with old=a.tif formula value=v-olf", "Did you mean 'old'?"},
      {"formula 'value=v + * 2'", "column 5"},
      {"--with old=far.tif formula value=v-old", "layer: x 600000 to 600040"},
      {"--with a.tif", "--with takes NAME=FILE"},
      {"--with x=a.tif", "'x' cannot name a layer"},
      {"--with old=a.tif --with old=far.tif", "'old' twice"},
      {"--with old=a.tif slope as=old", "there is a layer 'old' already"},
      {"blend", "it needs with="}};
  for (const auto& [words, message] : mistakes) {
    EXPECT_THAT(run("apply a.tif " + words + " -o out.tif --record out.json"), failsWith(2, message));
  }
  EXPECT_THAT(run("batch a.tif --out-dir out -- mask with=nothing"), failsWith(2, "there is no layer 'nothing'"));
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.tif", "far.tif"));
  EXPECT_THAT(run("apply sample:terrain --with other=a.tif slope -o a.tif --overwrite"), failsWith(1, "is an input"));
}

TEST_F(LayersCommand, ALayerHasItsOwnOptionsAndARecordOnlyItsName) {
  write("a.tif", 5);
  write("b.tif", 3);
  const std::string steps = " formula 'value=where(isnodata(old), -1, v - old)'";
  EXPECT_THAT(run("apply a.tif --with old=b.tif --nodata 3" + steps + " -o plain.tif --record record.json").err,
              HasSubstr("add --nodata old=3"));
  EXPECT_EQ(firstValue("plain.tif"), 2);
  EXPECT_THAT(readFile(folder / "record.json"), Not(HasSubstr("b.tif")));
  EXPECT_EQ(applied("a.tif --with old=b.tif --nodata old=3 --recipe record.json").values.front(), -1);
}

TEST_F(LayersCommand, BatchAndStatsPairAFolderByNameAndShareAFile) {
  write("new/a.tif", 10);
  write("new/north/a.tif", 20);
  write("new/alone.tif", 30);
  write("old/a.tiff", 1);
  write("old/north/a.tif", 2);
  write("datum.tif", 100);
  const std::string steps = " --with datum=datum.tif -- formula value=v-old+datum";
  const Result first = run("batch new --out-dir out --with old=old" + steps);
  EXPECT_THAT(first, failsWith(1, "'new/alone.tif' has no layer 'old' named 'alone' in 'old'"));
  EXPECT_EQ(firstValue("out/a.tif"), 109);
  EXPECT_EQ(firstValue("out/north/a.tif"), 118);
  const auto line = nlohmann::json::parse(split(readFile(folder / "out/manifest.jsonl"), "\n").front());
  EXPECT_EQ(line["inputLayers"], (nlohmann::json{{"datum", "datum.tif"}, {"old", "old/a.tiff"}}));

  write("old/alone.tif", 3);
  EXPECT_EQ(run("batch new --out-dir out --with old=old" + steps).out, "1 written, 2 already there, 0 failed\n");
  EXPECT_THAT(run("batch new --out-dir out --with old=datum.tif" + steps), failsWith(2, "not from 'datum.tif'"));
  EXPECT_THAT(run("batch new --out-dir old --overwrite --with old=old" + steps), failsWith(2, "holds inputs"));
  EXPECT_THAT(run("stats new/a.tif new/north/a.tif --with old=old" + steps).out,
              AllOf(HasSubstr("12,109,109,109,0\nnew/north"), HasSubstr("12,118,118,118,0\n")));
}

TEST_F(LayersCommand, AnIntegralInDegreesCountsEachRowsOwnArea) {
  writeRaster(folder / "globe.tif", {.width = 360,
                                     .height = 180,
                                     .values = Values(64800, 1),
                                     .transform = {{-180, 1, 0, 90, 0, -1}},
                                     .crs = "EPSG:4326"});
  constexpr double wgs84SquareMetres = 510.065622e12;
  EXPECT_NEAR(lastCell(run("stats globe.tif --integral").out) / wgs84SquareMetres, 1, 1e-4);
}

TEST_F(LayersCommand, APictureOrAnArrayThatWasExportedComesBackInItsPlace) {
  const Affine lyingDown{{{{0, -2, 0}, {-1, 0, 0}, {0, 0, 3}}}, {1, 2, 0}};
  for (const auto& [size, name] : std::map<std::vector<std::int64_t>, std::string>{
           {{5, 4, 1}, "a.png"}, {{4, 4, 1}, "b.png"}, {{1, 4, 5}, "c.png"}, {{5, 4, 3}, "d.npy"}}) {
    SCOPED_TRACE(name);
    const Values values = counting(size[0] * size[1] * size[2]);
    writeVolume(folder / "scan.nrrd", {size, 1, "short", lyingDown, values});
    ASSERT_THAT(run("apply scan.nrrd --type uint8 -o " + name), succeeds());
    for (const std::string& words :
         {"scan.nrrd formula value=copy --with copy=" + name, name + " --with scan=scan.nrrd resample like=scan"}) {
      ASSERT_THAT(run(join({"apply", words, "--kind volume --overwrite -o back.nrrd"}, " ")), succeeds());
      EXPECT_EQ(readVolume(folder / "back.nrrd").values, values) << words;
    }
  }
}

TEST_F(LayersCommand, LabelsThatAreTakenForValuesAreWarnedOf) {
  ASSERT_THAT(run("apply sample:head resample spacing=2 -o head.nii --labels-out seg.nii").err, IsEmpty());
  const std::string back = " --with scan=sample:head resample like=scan --overwrite -o back.nii";
  EXPECT_THAT(run("apply seg.nii" + back).err, HasSubstr("--kind labels"));
  EXPECT_THAT(run("apply seg.nii --kind labels" + back).err, IsEmpty());
  EXPECT_THAT(run("apply head.nii" + back).err, IsEmpty());
  EXPECT_THAT(run("stats sample:head --with seg=seg.nii -- formula value=seg").err, HasSubstr("--kind seg=labels"));
  EXPECT_THAT(run("apply head.nii --with seg=seg.nii mask with=seg --type int16 -o cut.nii").err,
              HasSubstr("nodata is written as 0"));
}

TEST_F(LayersCommand, ASavedAspectIsStillNeverAveraged) {
  ASSERT_THAT(run("apply sample:terrain resize size=60 aspect -o aspect.tif"), succeeds());
  EXPECT_EQ(largestDifference(applied("aspect.tif resample spacing=333").valid(),
                              applied("sample:terrain resize size=60 aspect resample spacing=333").valid()),
            0);
}

TEST_F(LayersCommand, ALayersTilesAndCasesAreKnownByTheirNames) {
  write("new/a.tif", 5);
  write("new/b.tif", 5, 500040);
  write("old/a.tif", 1);
  const std::string steps = " -- formula value=v-old";
  ASSERT_THAT(run("batch new --mosaic --with old=old --out-dir out" + steps), succeeds());
  write("old/b.tif", 1, 500040);
  EXPECT_THAT(run("batch new --mosaic --with old=old --out-dir out" + steps), failsWith(2, "other tiles"));
  EXPECT_THAT(run("stats new/a.tif new/b.tif --with old=old" + steps).err, HasSubstr("seam"));

  write("cases/a_0000.tif", 2);
  EXPECT_THAT(run("stats new/a.tif --with old=cases" + steps).out, HasSubstr("12,3,3,3,0"));
}

TEST_F(LayersCommand, AMaskedPhotographKeepsItsLevels) {
  writeRaster(folder / "photo.png",
              {.width = 3, .height = 1, .type = GDT_Byte, .values = {50, 60, 70}, .transform = {}}, {}, "PNG");
  writeRaster(folder / "mask.png", {.width = 3, .height = 1, .type = GDT_Byte, .values = {1, 0, 255}, .transform = {}},
              {}, "PNG");
  EXPECT_THAT(run("apply photo.png --with keep=mask.png mask with=keep -o out.png").err, HasSubstr("nodata as black"));
  EXPECT_THAT(readRaster(folder / "out.png").values, ElementsAre(50, 0, 70));
}

using ColouredVolumes = Program;

TEST_F(ColouredVolumes, ReopenAsTheColoursThatWereWritten) {
  const std::string slice = " crop size=192,232,1 -o ";
  ASSERT_THAT(run("apply sample:head colorize map=magma" + slice + "direct.png"), succeeds());
  for (const std::string name : {"a.nii", "b.nrrd", "c.mha", "d.tif", "e.ome.tif"}) {
    ASSERT_THAT(run("apply sample:head colorize map=magma -o " + name), succeeds());
    ASSERT_THAT(run(join({"apply", name, "colorize", slice, name + ".png"}, " ")), succeeds());
    EXPECT_TRUE(readRaster(folder / (name + ".png")).values == readRaster(folder / "direct.png").values) << name;
  }
  constexpr int datatypeOffset = 70;
  EXPECT_EQ(readFile(folder / "a.nii").substr(datatypeOffset, 2), std::string("\0\x09", 2)) << "2304 is RGBA32";
}

TEST_F(ColouredVolumes, WithFramesAndWavelengthsGiveANiftiThatOpens) {
  const std::string steps = "backproject speed=1500 pixels=16,16,1 colorize";
  ASSERT_EQ(run("apply sample:photoacoustic " + steps + " -o all.nii").status, 0);
  EXPECT_THAT(run("info all.nii").out, testing::ContainsRegex("channels +20\n")) << "five wavelengths of RGBA";
}

}  // namespace

}  // namespace diptych::test

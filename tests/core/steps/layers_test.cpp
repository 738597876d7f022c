#include <gmock/gmock.h>

#include <atomic>

#include "core/data/colour_map.h"
#include "core/io/crs.h"
#include "core/io/formats.h"
#include "core/run/plan.h"
#include "core/run/preview.h"
#include "core/view/difference.h"
#include "core/view/final_patches.h"
#include "core/view/picture.h"
#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;
using testing::Not;

class Layers : public StepTest {
 protected:
  static Result with(const Dataset& input, const Dataset& layer, const std::string& words,
                     const Sampling& sampling = {}) {
    Engine engine({device()});
    return Result(compute(engine, {input, {}, {{"other", layer}}}, recipeOf(words, sampling)));
  }

  /// The layer as a step gets it.
  static std::vector<float> aligned(const Dataset& input, const Dataset& layer) {
    return with(input, layer, "join with=other channels pick=1").values;
  }

  static std::string refusalWith(const Dataset& input, const Dataset& layer, const std::string& words) {
    return errorOf([&] { with(input, layer, words); });
  }

  static Warnings warningsWith(const Dataset& input, const Dataset& layer, const std::string& words) {
    Warnings all;
    for (const StepOutcome& step : outline({input, {}, {{"other", layer}}}, recipeOf(words)).steps)
      all.append(step.warnings);
    return all;
  }
};
ON_EACH_DEVICE(Layers);

Description movedBy(Description description, Vec3 offset) {
  description.grid.indexToWorld.origin = description.grid.indexToWorld.origin + offset;
  return description;
}

Dataset row(const std::vector<double>& values, int channels = 1, ValueType type = ValueType::float32) {
  Description description = picture(std::ssize(values) / channels, 1, channels, type);
  description.hasAlpha = channels == 4;
  return withValues(description, values);
}

double tilted(Vec3 at) { return 0.25 * at.x - 0.5 * at.y + at.z; }

TEST_P(Layers, ABranchStartsFromTheLayerThatItNames) {
  const Dataset heights = noisy(terrain(30, 20));
  EXPECT_EQ(run(heights, "hillshade slope from=input").values, run(heights, "slope").values);
  EXPECT_EQ(run(heights, "blur as=smooth hillshade slope from=smooth").values, run(heights, "blur slope").values);
  EXPECT_EQ(run(heights, "rotate angle=30 as=turned slope rotate angle=-30 from=turned").values,
            Result(heights).values);
}

TEST_P(Layers, AStepThatIsOffOrNotDrawnPassesItsOwnInputOn) {
  const Dataset heights = noisy(terrain(30, 20));
  for (const std::string skipped : {"enabled=false", "p=0"}) {
    const Recipe recipe = recipeOf("hillshade blur from=input as=smooth " + skipped + " aspect slope from=smooth");
    EXPECT_EQ(run(heights, recipe).values, run(heights, "slope").values);
    EXPECT_EQ(parseSteps(toWords(recipe)), recipe.steps);
  }
}

TEST_P(Layers, WrongNamesAreRefused) {
  const Dataset heights = noisy(terrain(9, 9));
  EXPECT_THAT(refusal(heights, "hillshade as=shade blend with=shad"),
              AllOf(HasSubstr("blend: there is no layer 'shad'"), HasSubstr("Did you mean 'shade'?")));
  EXPECT_THAT(refusal(heights, "blend with=later slope as=later"), HasSubstr("no layer 'later' before this step"));
  EXPECT_THAT(refusal(heights, "blur as=one blur as=one"), HasSubstr("blur#2: there is a layer 'one' already"));
  EXPECT_THAT(refusal(heights, "blur from=labels"), HasSubstr("there are no labels"));
  for (const std::string name : {"input", "labels", "v", "sqrt", "2nd", "my-layer"}) {
    EXPECT_THAT(refusal(heights, "blur as=" + name), HasSubstr("'" + name + "' cannot name a layer"));
  }
}

TEST_P(Layers, ABranchThatNothingUsesReadsNothing) {
  std::atomic<int> reads = 0;
  const Dataset watched = tiled(noisy(terrain(30, 20)), [&](const Region&) { ++reads; });
  with(noisy(terrain(30, 20)), watched, "normalize from=other as=unused slope from=input");
  EXPECT_EQ(reads, 0);
  with(noisy(terrain(30, 20)), watched, "normalize from=other as=used join from=input with=used");
  EXPECT_GT(reads, 0);
}

TEST_P(Layers, StayInTheWorldWhileTheLabelsMove) {
  const Inputs inputs{row({10, 20, 30}), labelRow({1, 0, 0}), {{"other", row({1, 0, 0})}}};
  Engine engine({device()});
  const auto valuesOf = [&](const std::string& words) {
    return Result(compute(engine, inputs, recipeOf(words))).values;
  };
  EXPECT_THAT(valuesOf("flip axes=x mask with=labels fill=0"), ElementsAre(0, 0, 10));
  EXPECT_THAT(valuesOf("flip axes=x mask with=other fill=0"), ElementsAre(30, 0, 0));
  EXPECT_THAT(valuesOf("crop start=1,0 size=2,1 join with=input"), ElementsAre(20, 20, 30, 30));
}

TEST_P(Layers, EqualReversedAndPermutedGridsAreExactAndSilent) {
  const Description own = volume({7, 6, 5}, {0.7, 1.1, 2.3});
  Description turned = volume({5, 7, 6});
  turned.grid.indexToWorld = own.grid.indexToWorld * Affine{{{{0, 0, -1}, {1, 0, 0}, {0, -1, 0}}}, {0, 5, 4}};
  turned.grid.indexToWorld.origin.x += 1e-5;  // As a header of floats leaves it.
  turned.encoding.type = ValueType::int32;
  const auto numbered = [](Vec3 at) {
    return 2e9 + std::round(at.x / 0.7) + 10 * std::round(at.y / 1.1) + 100 * std::round(at.z / 2.3);
  };

  Engine engine({device()});
  const Dataset joined =
      compute(engine, {noisy(own), {}, {{"other", filled(turned, numbered)}}}, recipeOf("join with=other"));
  ASSERT_EQ(joined.description.encoding.type, ValueType::float64);
  const auto* values = reinterpret_cast<const double*>(joined.source->resident({}));
  for (int i = 0; i < 7 * 6 * 5; ++i)
    ASSERT_EQ(values[2 * i + 1], 2'000'000'000 + i % 7 + 10 * (i / 7 % 6) + 100 * (i / 42));
  EXPECT_THAT(warningsWith(noisy(own), noisy(turned), "join with=other"), IsEmpty());
}

TEST_P(Layers, APlaneOnOtherCellsIsStillThatPlaneAndNodataOutside) {
  const Description own = terrain(40, 30);
  for (const double cell : {2.5, 7., 10., 23.}) {
    SCOPED_TRACE(cell);
    const Description other =
        movedBy(terrain(std::lround(230 / cell), std::lround(460 / cell), cell, cell), {-61.3, 83});
    const double eastEdge = -61.3 + (other.grid.size[0] - 0.5) * cell;
    const std::vector<float> values = aligned(noisy(own), filled(other, tilted));
    for (int i = 0; i < 40 * 30; ++i) {
      const int x = i % 40, y = i / 40;
      const Vec3 at{10. * x, -10. * y};
      ASSERT_EQ(std::isnan(values[i]), at.x >= eastEdge);
      // A triangle that is no whole number of cells wide is a little lopsided.
      if (at.x < eastEdge - 15) {
        ASSERT_NEAR(values[i], tilted(at), cell == 7 ? 0.5 : 1e-3);
      }
    }
    EXPECT_THAT(warningsWith(noisy(own), noisy(other), "mask with=other mask with=other"),
                ElementsAre(HasSubstr("resampled")));
  }
}

TEST_P(Layers, FineStripesAverageOutButLabelsAndDirectionsAreNeverMixed) {
  Description fine = movedBy(terrain(80, 80, 2.5, 2.5), {-33, 33});
  const auto stripes = [](Vec3 at) { return std::lround((at.x + 33) / 2.5) % 2 == 0 ? 10 : 350; };
  const Dataset input = noisy(terrain(10, 10));
  EXPECT_THAT(aligned(input, filled(fine, stripes)), Each(testing::FloatNear(180, 1e-3)));
  fine.display.cyclic = true;
  EXPECT_THAT(aligned(input, filled(fine, stripes)), Each(testing::AnyOf(10, 350)));
  fine.display.cyclic = false;
  fine.kind = Kind::labels;
  fine.encoding.type = ValueType::int16;
  EXPECT_THAT(aligned(input, filled(fine, stripes)), Each(testing::AnyOf(10, 350)));
}

TEST_P(Layers, ThoseThatCannotMeetAreRefused) {
  const Dataset input = noisy(terrain(10, 10));
  EXPECT_THAT(refusalWith(input, noisy(movedBy(terrain(10, 10), {100, 0})), "join with=other"),
              AllOf(HasSubstr("does not overlap"), HasSubstr("layer: x 95 to 195"), HasSubstr("data:  x -5 to 95")));
  EXPECT_THAT(refusalWith(input, noisy(picture(10, 11)), "join with=other"), HasSubstr("must have the same size"));
  EXPECT_THAT(refusalWith(noisy(picture(9, 9)), noisy(picture(8, 8)), "resample like=other"),
              HasSubstr("must have the same size"));
  EXPECT_THAT(refusalWith(input, noisy(volume({10, 10, 2})), "join with=other"), HasSubstr("is a scan"));
  EXPECT_EQ(aligned(input, noisy(picture(10, 10))), Result(noisy(picture(10, 10))).values);
}

TEST_P(Layers, ACrsIsComparedByItsMeaningAndHeightsByTheirUnit) {
  const auto in = [](const std::string& crs, double metresPerValue = 1) {
    Description description = terrain(5, 5);
    if (!crs.empty()) description.grid.crs = parseCrs(crs);
    description.metresPerValue = metresPerValue;
    return noisy(description);
  };
  const Dataset input = in("EPSG:32610");
  EXPECT_EQ(refusalWith(input, in("+proj=utm +zone=10 +datum=WGS84"), "join with=other"), "");
  EXPECT_EQ(refusalWith(input, in("EPSG:32610+5703"), "join with=other"), "");
  EXPECT_THAT(refusalWith(input, in("EPSG:32611"), "join with=other"),
              AllOf(HasSubstr("zone 11N"), HasSubstr("zone 10N")));
  EXPECT_THAT(warningsWith(input, in(""), "join with=other"), ElementsAre(HasSubstr("has no CRS")));
  EXPECT_THAT(warningsWith(input, in("EPSG:32610", 0.3048), "join with=other"), ElementsAre(HasSubstr("by 0.3048")));
}

TEST_P(Layers, OneFrameServesForAll) {
  Description three = picture(1, 1), two = three;
  three.frames = 3;
  two.frames = 2;
  EXPECT_THAT(with(withValues(three, {1, 2, 3}), row({9}), "join with=other").values, ElementsAre(1, 9, 2, 9, 3, 9));
  EXPECT_THAT(with(row({9}), withValues(three, {1, 2, 3}), "join with=other").values, ElementsAre(9, 1, 9, 2, 9, 3));
  EXPECT_THAT(refusalWith(noisy(three), noisy(two), "join with=other"), HasSubstr("3 and 2 frames"));
}

TEST_P(Layers, OtherWavelengthsAndATurnedPictureAreWarnedOf) {
  Description own = picture(2, 2);
  own.wavelengths = 2;
  own.wavelengthsNanometres = {700, 800};
  Description other = own;
  EXPECT_THAT(warningsWith(noisy(own), noisy(other), "join with=other"), IsEmpty());
  other.wavelengthsNanometres = {800, 700};
  own.metadata[exifOrientationKey] = "3";
  EXPECT_THAT(warningsWith(noisy(own), noisy(other), "join with=other"),
              ElementsAre(HasSubstr("other wavelengths"), HasSubstr("EXIF")));
}

TEST_P(Layers, HeightsTakenFromAShadeAreWarnedOf) {
  const Dataset heights = noisy(terrain(5, 5));
  EXPECT_THAT(warningsWith(heights, heights, "hillshade formula value=v-other"), ElementsAre(HasSubstr("a shade")));
  EXPECT_THAT(warningsWith(heights, heights, "hillshade formula value=v*other"), IsEmpty());
}

TEST_P(Layers, ThePreviewedDifferenceOfAPlaneOnOtherCellsIsNothing) {
  const Inputs inputs{
      filled(terrain(20, 20), tilted), {}, {{"other", filled(movedBy(terrain(20, 20, 15, 15), {-22, 22}), tilted)}}};
  Engine engine({device()});
  const auto patches =
      finalPatches(engine, inputs, {}, {{.wholeWithin = 64, .name = "other"}, {.wholeWithin = 64}}, {});
  EXPECT_THAT(differenceOf(*patches[0], *patches[1], 0).values,
              AllOf(Not(IsEmpty()), Each(testing::FloatNear(0, 1e-4))));
}

TEST_P(Layers, BlendFollowsTheW3cFormulas) {
  Description rgba = picture(500, 1, 4, ValueType::uint8);
  rgba.hasAlpha = true;
  const Result over(noisy(rgba, 0, 256)), under(withValues(rgba, randomValues<double>(2000, 0, 256, 2)));
  const std::map<std::string, double (*)(double, double)> modes{
      {"normal", [](double, double s) { return s; }},
      {"multiply", [](double b, double s) { return b * s; }},
      {"screen", [](double b, double s) { return 1 - (1 - b) * (1 - s); }},
      {"overlay", [](double b, double s) { return b <= 0.5 ? s * 2 * b : s + (2 * b - 1) - s * (2 * b - 1); }},
      {"lighten", [](double b, double s) { return std::max(b, s); }},
      {"darken", [](double b, double s) { return std::min(b, s); }}};
  for (const auto& [mode, mixed] : modes) {
    const Result result = with(noisy(rgba, 0, 256), withValues(rgba, randomValues<double>(2000, 0, 256, 2)),
                               "blend with=other opacity=0.8 mode=" + mode);
    for (int x = 0; x < 500; ++x) {
      const double as = 0.8 * over.at(x, 0, 0, 3) / 255, ab = under.at(x, 0, 0, 3) / 255, ao = as + ab * (1 - as);
      ASSERT_NEAR(result.at(x, 0, 0, 3), 255 * ao, 0.501);
      for (int c = 0; c < 3 && ao > 0; ++c) {
        const double cs = over.at(x, 0, 0, c) / 255, cb = under.at(x, 0, 0, c) / 255;
        const double co = as * (1 - ab) * cs + as * ab * mixed(cb, cs) + (1 - as) * ab * cb;
        ASSERT_NEAR(result.at(x, 0, 0, c), 255 * co / ao, 0.501) << mode;
      }
    }
  }
}

TEST_P(Layers, BlendColoursWhatIsNoPictureAndSeesThroughNodata) {
  const Dataset heights = noisy(terrain(20, 20));
  EXPECT_EQ(run(heights, "hillshade as=shade slope from=input blend with=shade opacity=0.4").values,
            run(heights, "hillshade colorize as=shade slope from=input colorize blend with=shade opacity=0.4").values);
  EXPECT_THAT(with(row({NAN, 5}), row({1, 2, 3, 1, 2, 3}, 3, ValueType::uint8), "blend with=other").values,
              ElementsAre(1, 2, 3, 255, 128, 128, 128, 255));
  EXPECT_THAT(with(row({0, 32896, 65535}, 3, ValueType::uint16), row({1}), "blend with=other").values,
              ElementsAre(0, 128, 255, 255));
}

TEST_P(Layers, ColorizeGivesThePixelsThatTheWindowShows) {
  Description holed = terrain(40, 30), labels = picture(40, 30, 1, ValueType::uint8);
  holed.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = 7};
  labels.kind = Kind::labels;
  for (const Dataset& input : {noisy(holed), noisy(labels, 0, 9), noisy(picture(40, 30, 3, ValueType::uint8))}) {
    Engine engine({device()});
    const auto patch = finalPatches(engine, {input}, {}, {{.wholeWithin = 40}}, {}).front();
    const Histogram histogram = histogramOf({patch.get()}, shownChannel(input.description, allColours));
    std::vector<std::uint32_t> pixels(1200);
    colourCells(*patch, colouringOf(input.description, {}, automaticRange(input.description, histogram), allColours),
                pixels.data());
    const Result result = run(input, "colorize");
    for (int i = 0; i < 4800; ++i) ASSERT_EQ(result.values[i], pixels[i / 4] >> 8 * (i % 4) & 255) << i;
  }
}

TEST_P(Layers, ColorizeTakesAMapAndARange) {
  EXPECT_THAT(run(row({-9, 10, 20, NAN}), "colorize low=0 high=51").values,
              ElementsAre(0, 0, 0, 255, 50, 50, 50, 255, 100, 100, 100, 255, 0, 0, 0, 0));
  EXPECT_EQ(run(row({10, 20, 30}), "colorize low=30 high=10").at(0, 0), 255);
  EXPECT_EQ(run(row({10, 20, 30}), "colorize map=magma low=0% high=50%").at(1, 0),
            findColourMap("magma").table[255] & 255);
  EXPECT_THAT(refusal(row({10, 20, 30}), "colorize low=100"), HasSubstr("leave no range"));
}

TEST_P(Layers, MaskKeepsOneSideAndLosesNoValue) {
  const Dataset mask = row({1, 0, NAN, -2}), bytes = row({255, 1, 2, 0}, 1, ValueType::uint8);
  EXPECT_THAT(with(bytes, mask, "mask with=other").values, ElementsAre(255, IsNan(), IsNan(), 0));
  EXPECT_THAT(with(bytes, mask, "mask with=other keep=outside").values, ElementsAre(IsNan(), 1, 2, IsNan()));
  EXPECT_THAT(with(bytes, mask, "mask with=other fill=-1").values, ElementsAre(255, -1, -1, 0));
  EXPECT_EQ(with(bytes, mask, "mask with=other fill=9").description.encoding.type, ValueType::uint8);
  EXPECT_THAT(with(labelRow({4, 5, 6, 7}), mask, "mask with=other").values, ElementsAre(4, 0, 0, 7));
  EXPECT_THAT(with(row({1, 2, 3, 4, 5, 6, 7, 8}, 4, ValueType::uint8), row({0, 1}), "mask with=other").values,
              ElementsAre(0, 0, 0, 0, 5, 6, 7, 8));
  EXPECT_THAT(refusalWith(row({1}), row({1, 1}, 2), "mask with=other"), HasSubstr("has 2 channels"));
}

TEST_P(Layers, AMaskOnOtherCellsDoesNotGrow) {
  const Dataset mask = withValues(movedBy(terrain(4, 1), {3, 0}), {0, 1, 0, 0});
  EXPECT_THAT(with(filled(terrain(4, 1), level), mask, "mask with=other fill=0").values, ElementsAre(0, 500, 0, 0));
}

TEST_P(Layers, APhotographKeepsItsLevelsThroughAFormula) {
  EXPECT_THAT(run(row({20, 40, 200}, 3, ValueType::uint8), "formula value=v/2 blend with=input").values,
              ElementsAre(10, 20, 100, 255));
}

TEST_P(Layers, JoinKeepsACommonTypeAndWidensAnother) {
  const Dataset bytes = row({1, 2}, 1, ValueType::uint8);
  const Result same = with(bytes, row({3, 4}, 1, ValueType::uint8), "join with=other,input");
  EXPECT_THAT(same.values, ElementsAre(1, 3, 1, 2, 4, 2));
  EXPECT_EQ(same.description.encoding.type, ValueType::uint8);
  EXPECT_THAT(with(bytes, row({-0.5, NAN}), "join with=other").values, ElementsAre(1, -0.5, 2, IsNan()));
  EXPECT_THAT(run(bytes, "crop start=0,0 size=1,1 as=part join from=input with=part").values,
              ElementsAre(1, 1, 2, IsNan()));
}

TEST_P(Layers, AViewShowsAnyLayer) {
  const Inputs inputs{noisy(terrain(30, 20)), {}, {{"other", filled(terrain(8, 8), level)}}};
  Engine engine({device()});
  const auto patches = finalPatches(engine, inputs, recipeOf("normalize as=aside slope from=input"),
                                    {{.wholeWithin = 64, .name = "other"}, {.wholeWithin = 64, .name = "aside"}}, {});
  EXPECT_THAT(patches[0]->values, AllOf(Not(IsEmpty()), Each(500)));
  EXPECT_EQ(patches[1]->values, run(inputs.image, "normalize").values);
}

TEST_P(Layers, ResampleLikeTakesACropBackAndFillsTheRest) {
  const Dataset input = noisy(volume({9, 8, 7}, {1, -1, 2}));
  const Result back = run(input, recipeOf("crop start=2,1,3 size=4,4,2 resample like=input", {.fill = -5})),
               whole(input);
  EXPECT_EQ(back.description.grid, whole.description.grid);
  for (int i = 0; i < 9 * 8 * 7; ++i) {
    const int x = i % 9, y = i / 9 % 8, z = i / 72;
    ASSERT_EQ(back.values[i], x >= 2 && x < 6 && y >= 1 && y < 5 && z >= 3 && z < 5 ? whole.values[i] : -5);
  }
}

TEST_P(Layers, ResampleKeepsAnExactSpacingOnRoundEdges) {
  const Result result = run(filled(movedBy(terrain(40, 30), {1003, 2004}), tilted), "resample spacing=7 keep=spacing");
  const Grid& grid = result.description.grid;
  // The input spans 998 to 1398, and 2009 down to 1709.
  EXPECT_THAT(grid.size, ElementsAre(57, 43, 1));
  EXPECT_NEAR(length(grid.indexToWorld({-0.5, -0.5, 0}) - Vec3{1001, 2009}), 0, 1e-9);
  EXPECT_NEAR(length(grid.spacing() - Vec3{7, 7, 1}), 0, 1e-12);
  EXPECT_NEAR(result.at(20, 20), tilted(grid.indexToWorld({20, 20, 0})), 1e-3);
  EXPECT_THAT(result.values, Each(Not(IsNan())));
}

TEST_P(Layers, ResampleRemovesAShear) {
  Description sheared = volume({10, 12, 9});
  sheared.grid.indexToWorld.axes[2] = {0, 0.7, 2};
  const Result result = run(filled(sheared, tilted), "resample axes=orthogonal");
  EXPECT_EQ(result.description.grid.indexToWorld, Affine::scaling({1, 1, 2}));
  EXPECT_THAT(result.size(), ElementsAre(10, 18, 9));
  EXPECT_NEAR(result.at(4, 9, 5), tilted({4, 9, 10}), 1e-5);
  EXPECT_EQ(run(noisy(sheared), "resample axes=orthogonal").at(3, 4, 0), Result(noisy(sheared)).at(3, 4, 0));
}

TEST_P(Layers, TheTriangleIsPillowsAndStopsAtACrop) {
  const Dataset input = noisy(picture(47, 1));
  const Result all(input), result = run(input, "crop start=5,0 size=37,1 resize size=10,1 filter=triangle");
  for (int x = 0; x < 10; ++x) {
    double sum = 0, total = 0;
    for (int i = 0; i < 37; ++i) {
      const double weight = std::max(0., 1 - std::abs((i + 0.5) / 3.7 - (x + 0.5)));
      sum += weight * all.at(5 + i, 0);
      total += weight;
    }
    EXPECT_NEAR(result.at(x, 0), sum / total, 1e-4);
  }
  EXPECT_THAT(run(row({255, 255, 255, 255, 0, 0, 0, 0}, 4, ValueType::uint8), "resize size=1,1 filter=triangle").values,
              ElementsAre(255, 255, 255, 128));
}

TEST_P(Layers, NoFilterAndTheNearestValueDoNotSmooth) {
  const Dataset input = row({0, 9, 0, 0, 3, 0});
  EXPECT_THAT(run(input, "resize size=2,1 filter=none").values, ElementsAre(9, 3));
  EXPECT_THAT(run(input, recipeOf("resize size=2,1", {Interpolation::nearest})).values, ElementsAre(9, 3));
}

}  // namespace

}  // namespace diptych::test

#include <gmock/gmock.h>

#include "tests/core/results.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsNan;
using Terrain = StepTest;
ON_EACH_DEVICE(Terrain);

TEST_P(Terrain, APlaneHasOneValueEverywhereCornersIncluded) {
  const Dataset ramp = filled(terrain(9, 7), eastward), flat = filled(terrain(9, 7), level);
  struct Row {
    const char* words;
    float onRamp, onFlat;
  };
  for (const auto& [words, onRamp, onFlat] :
       {Row{"slope", 45, 0}, Row{"slope unit=percent", 100, 0}, Row{"slope unit=radians", M_PI / 4, 0},
        Row{"slope gradient=zevenbergen-thorne", 45, 0}, Row{"slope z-factor=0.5", 26.56505, 0},
        Row{"aspect flat=zero", 270, 0}, Row{"aspect flat=zero convention=trigonometric", 180, 0},
        Row{"aspect flat=zero unit=radians", 1.5 * M_PI, 0}, Row{"hillshade", 218, 181},
        Row{"hillshade variant=combined", 211, 255}, Row{"hillshade variant=multidirectional", 236, 181},
        Row{"hillshade variant=igor", 223, 255}, Row{"hillshade altitude=30 azimuth=90", 1, 128},
        Row{"hillshade altitude=90", 181, 255}}) {
    EXPECT_THAT(run(ramp, words).values, Each(FloatNear(onRamp, 1e-4))) << words;
    EXPECT_THAT(run(flat, words).values, Each(onFlat)) << words;
  }
  EXPECT_THAT(run(flat, "aspect").values, Each(IsNan()));
}

TEST_P(Terrain, AspectGoesAllTheWayRound) {
  for (int degrees = 0; degrees < 360; degrees += 15) {
    const Vec3 downhill = Affine::rotation(zAxis, -degrees)({0, 1, 0});
    const Dataset plane = filled(terrain(3, 3), [&](Vec3 p) { return -dot(p, downhill); });
    EXPECT_NEAR(run(plane, "aspect").at(1, 1), degrees, 1e-3);
    EXPECT_NEAR(run(plane, "aspect convention=trigonometric").at(1, 1), (450 - degrees) % 360, 1e-3);
  }
}

TEST_P(Terrain, OblongCellsDoNotTurnTheAspect) {
  const Dataset plane = filled(terrain(5, 5, 10, 20), [](Vec3 p) { return p.x + p.y; });
  EXPECT_THAT(run(plane, "aspect").values, Each(FloatNear(225, 1e-3)));
}

TEST_P(Terrain, ASouthUpRasterKeepsItsGridAndItsNorth) {
  const Dataset plane = filled(terrain(5, 5, 10, -10), northward);
  EXPECT_THAT(run(plane, "aspect").values, Each(FloatNear(180, 1e-3)));
  EXPECT_THAT(run(plane, "hillshade").values, Each(38));
  EXPECT_THAT(run(plane, "hillshade variant=igor").values, Each(159));
  EXPECT_EQ(run(plane, "slope").description.grid, plane.description.grid);
}

TEST_P(Terrain, ARotatedGridMeasuresFromTheNorthOfItsCrs) {
  Description turned = terrain(6, 5);
  turned.grid.indexToWorld = Affine::rotation(zAxis, 30) * turned.grid.indexToWorld;
  EXPECT_THAT(run(filled(turned, eastward), "slope").values, Each(FloatNear(45, 1e-3)));
  EXPECT_THAT(run(filled(turned, eastward), "aspect").values, Each(FloatNear(270, 1e-3)));
}

TEST_P(Terrain, ScaleOffsetAndUnitsAreApplied) {
  Description scaled = terrain(5, 5);
  scaled.encoding = {.type = ValueType::int16, .scale = 0.1, .offset = 300};
  const Dataset tenths = filled(scaled, [](Vec3 p) { return 10 * p.x; });
  EXPECT_THAT(run(tenths, "slope").values, Each(FloatNear(45, 1e-4)));
  EXPECT_NEAR(run(tenths, "blur sigma=2 slope").at(2, 2), 45, 1e-3);

  Description feet = terrain(5, 5);
  feet.grid.crs.unit = 0.3048;
  EXPECT_THAT(run(filled(feet, eastward), "slope").values, Each(FloatNear(45, 1e-4)));
  feet.metresPerValue = 1;
  EXPECT_THAT(run(filled(feet, [](Vec3 p) { return 0.3048 * p.x; }), "slope").values, Each(FloatNear(45, 1e-4)));
}

TEST_P(Terrain, DifferencesOfDoublesAreTakenInDouble) {
  Description fine = terrain(40, 4, 0.01, 0.01);
  fine.encoding.type = ValueType::float64;
  const Dataset ramp = filled(fine, [](Vec3 p) { return 8000 + 0.01 * p.x; });
  EXPECT_THAT(run(ramp, "slope").values, Each(FloatNear(0.57294, 1e-4)));
  EXPECT_THAT(run(ramp, "crop size=20,4 slope").values, Each(FloatNear(0.57294, 1e-4)));
}

TEST_P(Terrain, EveryStoredTypeGivesTheSameResult) {
  const auto bumps = [](Vec3 p) { return std::round(60 + 50 * std::sin(p.x / 17) * std::cos(p.y / 23)); };
  const Result expected = run(filled(terrain(21, 18), bumps), "slope");
  for (const char* type : {"uint8", "int8", "uint16", "int16", "uint32", "int32", "float64"}) {
    Description typed = terrain(21, 18);
    typed.encoding.type = parseValueType(type);
    EXPECT_EQ(run(filled(typed, bumps), "slope").values, expected.values) << type;
  }
}

Description geographic(std::int64_t rows) {
  Description degrees = terrain(5, rows, 0.5, 0.5);
  degrees.grid.indexToWorld.origin = {0, 60, 0};
  degrees.grid.crs.geographic = true;
  return degrees;
}

// On WGS 84 a degree of longitude is 55800 m at 60° and 111320 m at the equator; of latitude, 111412 m and 110574 m.
TEST_P(Terrain, GeographicCellsAreMeasuredRowByRow) {
  const Result east = run(filled(geographic(121), [](Vec3 p) { return 55800 * p.x; }), "slope unit=percent");
  EXPECT_NEAR(east.at(2, 0), 100, 0.002);
  EXPECT_NEAR(east.at(2, 120), 100 * 55800. / 111320, 0.002);
  const Dataset north = filled(geographic(121), [](Vec3 p) { return 111412 * p.y; });
  EXPECT_NEAR(run(north, "slope unit=percent").at(2, 0), 100, 0.002);
  EXPECT_NEAR(run(north, "slope unit=percent").at(2, 120), 100 * 111412. / 110574, 0.002);
  EXPECT_THAT(run(north, "slope scale=111412").values, Each(FloatNear(45, 1e-3)));
}

TEST_P(Terrain, NodataOfAnyValueIsHonoured) {
  for (const double nodata : {0., -3.4028234663852886e38, static_cast<double>(NAN)}) {
    Description holed = terrain(7, 7);
    if (!std::isnan(nodata)) holed.encoding = {.hasNodata = true, .nodata = nodata};
    const Dataset input = filled(holed, [&](Vec3 p) { return p == Vec3{30, -30, 0} ? nodata : 100 + p.x; });
    const Result computed = run(input, "slope unit=percent"), strict = run(input, "slope edges=nodata");
    EXPECT_THAT(computed.at(3, 3), IsNan());
    EXPECT_NEAR(computed.at(2, 3), 75, 1e-4);  // The missing neighbour takes the centre's height.
    EXPECT_THAT(strict.at(2, 2), IsNan());
    EXPECT_THAT(strict.at(0, 5), IsNan());
    EXPECT_NEAR(strict.at(1, 1), 45, 1e-4);
    EXPECT_THAT(run(input, "slope edges=nodata gradient=zevenbergen-thorne").at(2, 2), IsNan());
  }
}

TEST_P(Terrain, TinyRastersHaveAResult) {
  EXPECT_THAT(run(filled(terrain(1, 1), level), "slope").values, Each(0));
  EXPECT_THAT(run(filled(terrain(1, 5), northward), "slope").values, Each(FloatNear(45, 1e-4)));
  EXPECT_THAT(run(filled(terrain(2, 2), eastward), "slope").values, Each(FloatNear(45, 1e-4)));
}

TEST_P(Terrain, RotatingOrPaddingMakesNoCliff) {
  const Dataset plateau = filled(terrain(30, 30), level);
  for (const char* words : {"rotate angle=30 slope", "crop size=40,40 slope"}) {
    const Result result = run(plateau, words);
    EXPECT_THAT(result.at(0, 0), IsNan());
    EXPECT_EQ(result.at(15, 15), 0);
    EXPECT_THAT(result.values, Each(testing::AnyOf(IsNan(), FloatNear(0, 1e-3))));
  }
}

TEST_P(Terrain, PagesLeaveNoSeams) {
  Description holed = geographic(90);
  holed.grid.size[0] = 131;
  holed.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = 7};
  for (const Dataset& input : {noisy(terrain(131, 90)), noisy(holed, 0, 50)}) {
    for (const char* words : {"slope", "aspect", "blur unit=cells sigma=1.5 slope edges=nodata", "normalize slope"}) {
      expectPageless(input, recipeOf(words), 2e-3);
    }
    expectPageless(input, recipeOf("rotate angle=17 crop size=100,100 hillshade variant=combined"), 1);
  }
  expectPageless(noisy(holed), recipeOf("blur sigma=60000"), 0);
}

TEST_P(Terrain, StepsRefuseOtherData) {
  EXPECT_THAT(refusal(noisy(picture(4, 4)), "slope"), HasSubstr("--kind"));
  Description bands = terrain(4, 4);
  bands.channels = 2;
  EXPECT_THAT(refusal(noisy(bands), "slope"), HasSubstr("one band"));
}

}  // namespace
}  // namespace diptych::test

#include <gmock/gmock.h>

#include "core/steps/presets.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Relief = StepTest;
ON_EACH_DEVICE(Relief);

TEST_P(Relief, RuggednessOfAPlaneAndOfAPeak) {
  const Dataset ramp = filled(terrain(6, 5), eastward), peak = withValues(terrain(3, 3), {0, 0, 0, 0, 8, 0, 0, 0, 4});
  EXPECT_THAT(run(ramp, "tri").values, Each(FloatNear(24.4949, 1e-4)));
  EXPECT_THAT(run(ramp, "tri method=wilson").values, Each(7.5));
  EXPECT_THAT(run(ramp, "tpi").values, Each(0));
  EXPECT_THAT(run(ramp, "roughness").values, Each(20));
  EXPECT_EQ(run(peak, "tpi").at(1, 1), 7.5);
  EXPECT_EQ(run(peak, "roughness").at(1, 1), 8);
}

TEST_P(Relief, CurvatureOfAQuadricOnAnyGrid) {
  Description turned = terrain(3, 3, 10, 20);
  for (const double degrees : {0, 30}) {
    turned.grid.indexToWorld = Affine::rotation(zAxis, degrees) * terrain(3, 3, 10, 20).grid.indexToWorld;
    const Vec3 middle = turned.grid.indexToWorld({1, 1, 0});
    // p = 0.3, q = 0.4, r = 0.02, s = 0.01, t = -0.06
    const Dataset quadric = filled(turned, [&](Vec3 world) {
      const auto [x, y, z] = world - middle;
      return 0.3 * x + 0.4 * y + 0.01 * x * x + 0.01 * x * y - 0.03 * y * y;
    });
    EXPECT_NEAR(run(quadric, "curvature").at(1, 1), -(0.0018 + 0.0024 - 0.0096) / 0.25, 1e-6);
    EXPECT_NEAR(run(quadric, "curvature kind=plan").at(1, 1), -(0.0032 - 0.0024 - 0.0054) / 0.25, 1e-6);
    EXPECT_NEAR(run(quadric, "curvature kind=mean").at(1, 1), 0.02, 1e-6);
  }
  EXPECT_THAT(run(filled(terrain(3, 3), level), "curvature").values, Each(0));
}

TEST_P(Relief, SkyViewOfAPlane) {
  EXPECT_NEAR(run(filled(terrain(21, 21), eastward), "sky-view").at(10, 10), 0.723, 5e-4);
  EXPECT_THAT(run(filled(terrain(21, 21), level), "sky-view").values, Each(1));
  EXPECT_THAT(run(filled(terrain(21, 21), level), "openness").values, Each(90));
  for (const double tall : {10, 20, 50, 2}) {
    for (int degrees = 0; degrees < 360; degrees += 25) {
      const Dataset plane =
          filled(terrain(21, 21, 10, tall), [&](Vec3 p) { return Affine::rotation(zAxis, degrees)(p).x; });
      EXPECT_THAT(run(plane, "sky-view").at(10, 10), AllOf(testing::Ge(0.63), testing::Le(0.76)))
          << tall << " " << degrees;
    }
  }
}

TEST_P(Relief, OpennessOfAConeIsItsAngle) {
  const Dataset cone =
      filled(terrain(21, 21), [](Vec3 p) { return -length(p - Vec3{100, -100, 0}) * std::tan(M_PI / 6); });
  EXPECT_NEAR(run(cone, "openness").at(10, 10), 120, 1e-3);
  EXPECT_NEAR(run(cone, "openness sign=negative").at(10, 10), 60, 1e-3);
}

TEST_P(Relief, AWallCastsAShadowOfTheRightLengthAndNodataNone) {
  const Dataset wall = withValues(terrain(8, 1), {NAN, 0, 25, 0, 0, 0, 0, 0});
  EXPECT_THAT(run(wall, "cast-shadow azimuth=270").values, ElementsAre(testing::IsNan(), 1, 1, 0, 0, 1, 1, 1));
  EXPECT_THAT(run(wall, "cast-shadow azimuth=90").values, ElementsAre(testing::IsNan(), 0, 1, 1, 1, 1, 1, 1));
}

TEST_P(Relief, LocalReliefAveragesOnlyTheCellsThatAreThere) {
  EXPECT_THAT(run(withValues(terrain(4, 1), {2, 4, NAN, 9}), "local-relief radius=1").values,
              ElementsAre(-1, 1, testing::IsNan(), 0));
}

// On level ground the shade is sin 35 degrees, the slope's layer 1, the openness's 22/25 and the sky view's 1.
TEST_P(Relief, TheBlendForArchaeologyOnLevelGround) {
  const double base = (std::sin(35 * radiansPerDegree) + 1) / 2;
  EXPECT_THAT(run(filled(terrain(5, 5), level), "vat").values,
              Each(FloatNear((base + 1 - 2 * (1 - base) * 0.12) / 2, 1e-3)));
}

TEST_P(Relief, ColourFilesAreReadAsPeopleSaveThem) {
  const TemporaryFolder folder;
  const Dataset heights = withValues(terrain(5, 1), {0, 25, 100, 200, NAN});
  const std::string words = "color-relief ramp=" + (folder / "ramp.txt").string();
  for (const char* text : {"0 0 0 255\n50% 200 100 55 155\n150 white\n",
                           "\xEF\xBB\xBFHeight,R,G,B\r\n\r\n150\tWHITE\r\n# sea\r\n0,0,0,255\r\n50%:200:100:55:155",
                           "0,0;0;0;255\n50,0%;200;100;55;155\n150;255;255;255",
                           "0,0\t0\t0\t255\r50,0% 200 100 55 155\r\"150\",\"255\",\"255\",\"255\"\r"}) {
    writeFile(folder / "ramp.txt", text);
    EXPECT_THAT(run(heights, words).values,
                ElementsAre(0, 0, 255, 255, 50, 25, 205, 230, 200, 100, 55, 155, 255, 255, 255, 255, 0, 0, 0, 0));
  }
  writeFile(folder / "ramp.txt", "nv 1 2 3\n0 red");
  EXPECT_EQ(run(heights, words).at(4, 0, 0, 2), 3);
  writeFile(folder / "ramp.txt", "0 red\n5 1 2");
  EXPECT_THAT(refusal(heights, words), HasSubstr("ramp.txt: line 2"));
  writeFile(folder / "ramp.txt", "1,200 red");
  EXPECT_THAT(refusal(heights, words), HasSubstr("decimals or thousands"));
  EXPECT_THAT(refusal(heights, "color-relief ramp=nowhere"), HasSubstr("one of terrain"));
}

TEST_P(Relief, EveryStepGoesThroughInPages) {
  Description degrees = terrain(90, 70, 0.001, 0.001);
  degrees.grid.crs.geographic = true;
  degrees.grid.indexToWorld.origin.y = 60;
  degrees.encoding = {.type = ValueType::int16, .hasNodata = true, .nodata = 7};
  for (const Dataset& input : {noisy(terrain(90, 70), 0, 30), noisy(degrees)}) {
    for (const char* words :
         {"tri", "tpi", "roughness", "curvature", "sky-view", "openness", "local-relief", "cast-shadow"}) {
      expectPageless(input, recipeOf(words), 1e-3);
    }
    expectPageless(input, recipeOf("vat"), 0.01);
    expectPageless(input, findPreset("relief").recipe, 2);
  }
}

}  // namespace
}  // namespace diptych::test

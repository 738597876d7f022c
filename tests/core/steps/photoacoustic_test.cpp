#include <gmock/gmock.h>

#include "core/data/acquisition.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/run/plan.h"
#include "tests/core/results.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using Photoacoustics = StepTest;
ON_EACH_DEVICE(Photoacoustics);

constexpr double rate = 4e7;

std::vector<Vec3> ring(int count, Vec3 centre = {}) {
  std::vector<Vec3> positions(count);
  for (int d = 0; d < count; ++d) positions[d] = centre + Affine::rotation(zAxis, 360. * d / count)({10, 0, 0});
  return positions;
}

/// Its world coordinates are the sample and the detector.
Description signals(std::int64_t samples, Acquisition acquisition, std::int64_t frames = 1) {
  acquisition.samplingHertz = rate;
  return {.kind = Kind::signals,
          .grid = {.size = {samples, std::ssize(acquisition.detectorsMillimetres), 1}, .space = Space::sinogram},
          .frames = frames,
          .acquisition = std::make_shared<Acquisition>(std::move(acquisition))};
}

Description signals(std::int64_t samples, std::vector<Vec3> detectors, std::int64_t frames = 1) {
  return signals(samples, Acquisition{.detectorsMillimetres = std::move(detectors), .speedMetresPerSecond = 1500},
                 frames);
}

/// The N-shaped waves of a Gaussian absorber.
Dataset absorberAt(Vec3 source, const std::vector<Vec3>& detectors, double speed = 1500) {
  return filled(signals(600, detectors), [&](Vec3 p) {
    const double ahead = length(detectors[p.y] - source) - p.x / rate * speed * 1e3;
    return ahead * std::exp(-ahead * ahead / (2 * 0.12 * 0.12));
  });
}

Vec3 centroidAboveHalf(const Result& image) {
  const float half = std::ranges::max(image.values) / 2;
  const auto [width, height, depth] = image.size();
  Vec3 sum;
  double total = 0;
  for (std::int64_t i = 0; i < std::ssize(image.values); ++i) {
    const std::int64_t x = i % width, y = i / width % height, z = i / width / height;
    const double weight = image.values[i] > half ? image.values[i] : 0;
    sum = sum + Vec3{1. * x, 1. * y, 1. * z} * weight;
    total += weight;
  }
  return image.description.grid.indexToWorld(sum * (1 / total));
}

TEST_P(Photoacoustics, EveryDetectorCountsAndNothingPastTheEndOfATrace) {
  for (const int detectors : {3, 96, 192, 500}) {
    for (const int frames : {1, 30}) {
      const Dataset ones = filled(signals(400, ring(detectors), frames), [](Vec3) { return 1; });
      EXPECT_THAT(run(ones, "backproject pixels=5").values, Each(detectors));
      EXPECT_THAT(run(ones, "backproject pixels=5 center=40,0,0 lookup=floor").values, Each(0));
      EXPECT_THAT(run(ones, "backproject pixels=5 delay=50").values, Each(0));
    }
  }
}

TEST_P(Photoacoustics, LookupsAndDelayFindTheRightSample) {
  const Dataset ramp = filled(signals(400, {{0, 0, 0}}), [](Vec3 p) { return p.x; });
  const std::string at = "backproject pixels=1,1,1 center=3,0,4 ";  // 5 mm is 133.3 samples.
  EXPECT_NEAR(run(ramp, at + "lookup=linear").values[0], 400. / 3, 1e-4);
  EXPECT_EQ(run(ramp, at + "lookup=floor").values[0], 133);
  EXPECT_NEAR(run(ramp, at + "speed=2000 delay=1").values[0], 60, 1e-4);
}

TEST_P(Photoacoustics, MethodsFollowTheirFormulas) {
  const Dataset three = filled(signals(400, ring(3)), [](Vec3 p) { return std::array{1, -4, -9}[p.y]; });
  const auto centre = [&](const std::string& words) {
    return run(three, "backproject pixels=1,1,1 " + words).values[0];
  };
  EXPECT_NEAR(centre("method=dmas"), -2 - 3 + 6, 1e-5);
  EXPECT_NEAR(centre("method=sdmas"), -1, 1e-5);
  EXPECT_NEAR(centre("weighting=coherence"), -12. * 144 / (3 * 98), 1e-5);
  EXPECT_THAT(refusal(three, "backproject f-number=1"), HasSubstr("line arrays"));
}

TEST_P(Photoacoustics, AnApertureGrowsWithDepthAndItsWindowSpansIt) {
  std::vector<Vec3> line(11);
  for (int d = 0; d < 11; ++d) line[d] = {d - 5., 0, 0};
  const Dataset ones = filled(signals(600, line), [](Vec3) { return 1; });
  const std::string column = "backproject pixels=1,1,2 fov=0,0,4 center=0,0,7 f-number=1 apodization=";
  EXPECT_THAT(run(ones, column + "box").values, ElementsAre(5, 9));
  EXPECT_THAT(run(ones, column + "hann").values, ElementsAre(FloatNear(2, 1e-5), FloatNear(4, 1e-5)));
  EXPECT_NEAR(run(ones, column + "hamming").values[0], 2.24, 1e-5);
  EXPECT_THAT(run(ones, column + "box weighting=coherence").values,
              ElementsAre(FloatNear(5, 1e-5), FloatNear(9, 1e-5)));
  EXPECT_THAT(run(ones, "backproject").size(), ElementsAre(333, 1, 333));
}

TEST_P(Photoacoustics, AnAbsorberStaysInPlaceWhileTheArrayMoves) {
  const Vec3 source{1, 1, 0};
  const std::vector<Vec3> shifts{{0, 0, 0}, {1, 0, 0}, {2, -1, 0}};
  Description moving = signals(600, ring(64), 3);
  detail::setArrayShifts(moving, shifts);
  std::vector<float> traces;
  for (const Vec3 shift : shifts)
    std::ranges::copy(run(absorberAt(source, ring(64, shift)), "select").values, std::back_inserter(traces));
  const Dataset scan = datasetInMemory(moving, traces);
  for (const std::string frame : {"0", "1", "2"}) {
    for (const std::string& words : {"ubp-filter backproject pixels=101 select frames=" + frame,
                                     "select frames=" + frame + " ubp-filter backproject pixels=101"})
      EXPECT_LT(length(centroidAboveHalf(run(scan, words)) - source), 0.02) << words;
  }
}

TEST_P(Photoacoustics, AnAbsorberIsFoundInPlaceOnAnyGridAndPlane) {
  const Vec3 centre{-30, -20, 7}, source = centre + Vec3{1.2, -0.7, 0};
  const Dataset scan = absorberAt(source, ring(64, centre));
  for (const char* pixels : {"100", "101"}) {
    EXPECT_LT(length(centroidAboveHalf(run(scan, std::string("ubp-filter backproject pixels=") + pixels)) - source),
              0.01);
  }
  std::vector<Vec3> shell(200);
  for (int d = 0; d < 200; ++d) {
    const double z = (d - 99.5) / 10;
    shell[d] = Affine::rotation(zAxis, 137.508 * d)({std::sqrt(100 - z * z), 0, z});
  }
  const Result solid = run(absorberAt({0.3, 0.2, -0.4}, shell), "ubp-filter backproject pixels=41 fov=2");
  EXPECT_THAT(solid.size(), ElementsAre(41, 41, 41));
  EXPECT_LT(length(centroidAboveHalf(solid) - Vec3{0.3, 0.2, -0.4}), 0.02);
}

TEST_P(Photoacoustics, TheOrderOfTheDetectorsDoesNotMatter) {
  std::vector<Vec3> shuffled = ring(48);
  for (std::size_t d = 0; d < 48; ++d) shuffled[d] = ring(48)[d * 19 % 48];
  EXPECT_LT(largestDifference(run(absorberAt({1, 2, 0}, shuffled), "backproject pixels=40").values,
                              run(absorberAt({1, 2, 0}, ring(48)), "backproject pixels=40").values),
            1e-5);
}

TEST_P(Photoacoustics, TheBestFocusGivesTheSpeed) {
  Engine engine({device()});
  const Plan plan = makePlan(engine, {absorberAt({1, -1, 0}, ring(64), 1467)},
                             recipeOf("ubp-filter backproject pixels=121 speed=auto"));
  EXPECT_NEAR(plan.steps[1].findings.at(0).value, 1467, 3);
  EXPECT_NEAR(std::stod(plan.record.steps[1].values.at("speed")), 1467, 3);
}

TEST_P(Photoacoustics, FiltersKeepASineInItsBandAtOddAndEvenLengths) {
  for (const int samples : {400, 401, 2030}) {
    const auto sine = [&](double periods, double offset, double phase = 0) {
      return filled(signals(samples, ring(3)),
                    [=](Vec3 p) { return offset + std::sin(2 * M_PI * periods * p.x / samples + phase); });
    };
    EXPECT_LT(largestDifference(run(sine(20, 5), "bandpass").values, Result(sine(20, 0)).values), 1e-5);
    EXPECT_LT(largestDifference(run(sine(20, 5), "remove-mean").values, Result(sine(20, 0)).values), 1e-5);
    EXPECT_THAT(run(sine(20, 0), "hilbert").values, Each(FloatNear(1, 1e-5)));
    EXPECT_LT(
        largestDifference(run(sine(20, 0), "hilbert output=imaginary").values, Result(sine(20, 0, -M_PI / 2)).values),
        1e-5);
    // Half way down the upper slope.
    EXPECT_THAT(run(sine(22, 0), "bandpass high=" + std::to_string(20 * rate / samples) + " hilbert").values,
                Each(FloatNear(0.5, 1e-4)));
  }
}

TEST_P(Photoacoustics, DeconvolvingUndoesAnImpulseResponse) {
  Acquisition acquisition{.detectorsMillimetres = ring(1), .impulseResponse = std::vector<double>(16)};
  acquisition.impulseResponse[8] = 2;
  acquisition.impulseResponse[9] = 1;
  const Dataset echo = filled(signals(16, acquisition), [](Vec3 p) { return p.x == 3 ? 2 : p.x == 4 ? 1 : 0; });
  std::vector<float> pulse(16);
  pulse[3] = 1;
  EXPECT_LT(largestDifference(run(echo, "deconvolve regularization=1e-9").values, pulse), 1e-5);
  EXPECT_THAT(refusal(noisy(signals(16, ring(1))), "deconvolve"), HasSubstr("no impulse response"));
}

TEST_P(Photoacoustics, TheUniversalTermOfAParabola) {
  EXPECT_EQ(run(filled(signals(9, ring(1)), [](Vec3 p) { return p.x * p.x; }), "ubp-filter").at(5, 0), 2 * (25 - 50));
}

TEST_P(Photoacoustics, EnergyIsCorrectedOnceAndFollowsItsFrames) {
  const auto scan = [](double gain) {
    const Description pulses =
        signals(400, {.detectorsMillimetres = ring(8), .pulseEnergies = {gain, 4 * gain, 2 * gain}}, 3);
    return filled(pulses, [=](Vec3 p) { return gain * (8 + std::sin(p.x)); });
  };
  for (const char* words : {"correct-energy backproject pixels=9", "patato-preprocess backproject pixels=9"}) {
    EXPECT_EQ(run(scan(2), words).values, run(scan(1), words).values);
  }
  EXPECT_EQ(run(scan(1), "select frames=1 correct-energy correct-energy").at(0, 0), 2);
  EXPECT_THAT(refusal(scan(0), "correct-energy"), HasSubstr("frame 0"));
}

Dataset series(const std::vector<double>& nanometres, const std::vector<double>& values) {
  Description description = volume({1, 1, 1});
  description.wavelengths = std::ssize(nanometres);
  description.frames = std::ssize(values) / description.wavelengths;
  description.wavelengthsNanometres = nanometres;
  for (int frame = 0; frame < description.frames; ++frame) description.frameZMillimetres.push_back(frame % 2);
  return withValues(description, values);
}

TEST_P(Photoacoustics, FramesAndWavelengthsAreSelectedAndAveraged) {
  const Dataset input = series({700, 800}, {1, 2, 3, 4, 5, 6});
  EXPECT_THAT(run(input, "select frames=2,0..1 wavelengths=800").values, ElementsAre(6, 2, 4));
  EXPECT_THAT(run(input, "select z=0 average-frames").values, ElementsAre(3, 4));
  EXPECT_THAT(refusal(input, "select wavelengths=750"), HasSubstr("has 700, 800"));
  EXPECT_THAT(run(series({700}, std::vector<double>(21, 3)), "average-frames").values, ElementsAre(FloatNear(3, 1e-5)));
}

TEST_P(Photoacoustics, DecibelsAreMeasuredFromTheChosenReference) {
  const Dataset input = series({700, 800}, {-100, 10, 1, 0});
  const auto near = [](float value) { return FloatNear(value, 1e-4); };
  EXPECT_THAT(run(input, "log-compress range=50").values, ElementsAre(near(0), near(-20), near(-40), -50));
  EXPECT_THAT(run(input, "log-compress reference=frame").values, ElementsAre(near(0), near(-20), near(0), -40));
  EXPECT_THAT(run(input, "log-compress reference=10").values, ElementsAre(near(20), near(0), near(-20), -40));
}

// Prahl gives HbO2 and Hb as 518 and 1405.24 at 750 nm, 816 and 761.72 at 800 nm, and 1058 and 691.32 at 850 nm.
TEST_P(Photoacoustics, UnmixingRecoversTheAmounts) {
  const std::vector<double> blood{3 * 518 + 1405.24, 3 * 816 + 761.72, 3 * 1058 + 691.32};
  const Dataset input = series({750, 800, 850}, blood);
  EXPECT_NEAR(run(input, "unmix").values[0], 0.75, 1e-5);
  EXPECT_NEAR(run(input, "unmix output=thb wavelengths=750,850").values[0], 4, 1e-5);
  EXPECT_NEAR(run(input, "unmix output=hb").values[0], 1, 1e-5);
  EXPECT_THAT(run(input, "unmix threshold=5").values[0], testing::IsNan());
  EXPECT_THAT(refusal(input, "unmix wavelengths=750"), HasSubstr("2 absorbers"));
  EXPECT_THAT(refusal(series({750, 1064}, {1, 1}), "unmix"), HasSubstr("has 1064"));

  const TemporaryFolder folder;
  const Dataset dyed = series({750, 800, 850}, {blood[0] + 2 * 2000. / 3, blood[1] + 2 * 1000, blood[2]});
  const std::string words = "unmix output=dye spectra=" + (folder / "dye.csv").string();
  for (const char* table :
       {"nm;Dye\r\n850;0\r\n700;0\r\n790;1200,0\r\n", "My dye\r\rnm  dye\r700  0\r790  1200\r850  0\r",
        "\xEF\xBB\xBF\"nm\",\"dye\",note\n700,0,a\n790,1200,b\n850,0,c\n"}) {
    writeFile(folder / "dye.csv", table);
    EXPECT_NEAR(run(dyed, words).values[0], 2, 1e-4) << table;
  }
  for (const auto& [table, cause] : {std::pair{"700,0\n850,1\n", "needs a heading"},
                                     {"nm,dye\n700,0\n700,1\n", "two rows for 700"},
                                     {"nm,dye\n700,0\n790,1\n850,x\n", "line 4"}}) {
    writeFile(folder / "dye.csv", table);
    EXPECT_THAT(refusal(dyed, words), HasSubstr(cause));
  }
}

TEST_P(Photoacoustics, EveryStepGoesThroughInPages) {
  Description scan = signals(350, ring(19), 35);
  scan.wavelengths = 2;
  scan.wavelengthsNanometres = {750, 850};
  scan.encoding.type = ValueType::uint16;
  const Dataset input = noisy(scan, 0, 4);
  for (const char* words : {"select frames=3,1 remove-mean bandpass hilbert", "select frames=0..1 patato-preprocess",
                            "backproject pixels=21,18 average-frames unmix output=hb",

                            "select frames=0..2 backproject pixels=21,18 envelope log-compress reference=frame"}) {
    expectPageless(input, recipeOf(words), 0.02);
  }
  // Its values reach several hundred, and roots magnify the rounding of samples near 0.
  expectPageless(input, recipeOf("select frames=0..2 backproject pixels=21,18 method=sdmas weighting=coherence"), 0.2);
  expectPageless(input, recipeOf("backproject pixels=21,18 lookup=floor"), 3);  // A delay may floor either way.
}

}  // namespace
}  // namespace diptych::test

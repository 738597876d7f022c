#include <QAbstractButton>
#include <QLabel>
#include <QLineEdit>
#include <algorithm>

#include "core/data/text.h"
#include "tests/support/matlab_bytes.h"
#include "tests/support/scans.h"
#include "tests/window/support/window_test.h"
#include "ui/controls/plot.h"
#include "ui/controls/value_slider.h"

namespace diptych::test {
namespace {

using Photoacoustics = WindowTest;

std::string speedIn(const Recipe& recipe) {
  return std::ranges::find(recipe.steps, "backproject", &Step::op)->values.at("speed");
}

TEST_F(Photoacoustics, AScanIsFocusedAndExported) {
  window->opener().open("sample:photoacoustic");
  settle();
  EXPECT_EQ(find<SliceView>("input")->scene().grid.space, Space::sinogram);
  auto* image = find<SliceView>("axial");
  auto* speed = find<ValueSlider>("Speed");
  drag(speed, {speed->width() / 2.0, 10}, {10, 10});
  settle();
  const QImage blurred = pixelsOf(image);
  const double blurredPeak = frame().legends.after.histogram.extent.high;

  click(find<QAbstractButton>("Focus"));
  settle();
  // The sample is simulated at 1536 m/s.
  EXPECT_NEAR(toNumber(speedIn(document().recipe())).value(), 1536, 4);
  EXPECT_NE(pixelsOf(image), blurred);
  EXPECT_GT(frame().legends.after.histogram.extent.high, blurredPeak);
  EXPECT_GT(find<Plot>("Scores")->content().curves.at(0).x.size(), 40);

  exportTo(folder / "image.npy");
  const std::vector<float> previewed = frame().slices[0].after.patch->values, exported = valuesIn(folder / "image.npy");
  ASSERT_GE(exported.size(), previewed.size());
  EXPECT_TRUE(std::equal(previewed.begin(), previewed.end(), exported.begin()));
}

TEST_F(Photoacoustics, PointingAtAPixelDrawsItsDelaysOnTheSinogram) {
  open("sample:photoacoustic", {"backproject", "speed=1600", "pixels=65,65,1", "fov=20,20,0"});
  auto* sinogram = find<SliceView>("input");
  auto* image = find<SliceView>("axial");
  const auto isOnCurve = [&](double microseconds) {
    const QPointF point = pointOf(sinogram, {microseconds, 100, 0});
    const auto saturationAt = [&](int dx) { return colourAt(sinogram, point + QPointF(dx, 0)).saturation(); };
    return std::max({saturationAt(-1), saturationAt(0), saturationAt(1)}) > 100;
  };
  EXPECT_FALSE(isOnCurve(25));
  // The middle of the ring is 40 mm from every detector.
  hover(image, pointOf(image, {0, 0, 0}));
  EXPECT_TRUE(isOnCurve(25));
  EXPECT_FALSE(isOnCurve(10));
}

TEST_F(Photoacoustics, ARegionsMeanIsPlottedOverTheFrames) {
  open("sample:photoacoustic", {"backproject", "speed=1536", "pixels=65,65,1", "fov=20,20,0"});
  auto* image = find<SliceView>("axial");
  press({"E"});
  drag(image, pointOf(image, {-8, -8, 0}), pointOf(image, {8, 8, 0}));
  settle();
  EXPECT_EQ(find<Plot>("Measurements")->content().curves.at(0).x, document().input().frameSeconds);
}

TEST_F(Photoacoustics, AResultWithDepthUsesTheVolumeViews) {
  open("sample:photoacoustic", {"backproject", "speed=1536", "pixels=24,24,8", "fov=20,20,6"});
  for (const char* name : {"input", "axial", "coronal", "sagittal", "3d"}) EXPECT_GT(find(name)->width(), 200);
  EXPECT_EQ(frame().slices[1].after.picture->height, 8);
}

TEST_F(Photoacoustics, AMatlabArrayIsDescribedBesideItsSinogram) {
  const Scan scan{.detectors = rowOf(32, 0.3), .spheres = {{{1, 0, 8}, 0.1}}, .samples = 300, .delayMicroseconds = 3};
  writeFile(folder / "line.mat", matlab::file(matlab::singles("rf", {300, 32}, scan.traces())));
  window->opener().open(toQt(folder / "line.mat"));
  settle();
  click(find<QAbstractButton>("Describe the scan…"));
  settle();
  auto* dialog = find("Sinogram")->window();
  EXPECT_FALSE(find<QLabel>("Sinogram")->pixmap().isNull());
  EXPECT_FALSE(find<QAbstractButton>("Open", dialog)->isEnabled());
  for (const auto& [field, value] :
       {std::pair{"Pitch", "0.3"}, {"Sampling rate", "40"}, {"Delay", "3"}, {"Wavelengths", "700, 800"}})
    fill(find<QLineEdit>(field, dialog), value, false);
  settle();
  EXPECT_THAT(textsIn(dialog), testing::Contains(testing::HasSubstr("2 are named")));
  fill(find<QLineEdit>("Wavelengths", dialog), "700", false);
  settle();
  EXPECT_THAT(textsIn(dialog), testing::Contains(testing::HasSubstr("32 detectors, 300 samples from 3 to 10.4")));
  click(find<QAbstractButton>("Open", dialog));
  settle();
  const Patch& image = *frame().slices[0].after.patch;
  const Vec3 brightest =
      Scan::placeOf(image.description.grid, std::ranges::max_element(image.values) - image.values.begin());
  EXPECT_LT(length(brightest - Vec3{1, 0, 8}), 0.25);
}

TEST_F(Photoacoustics, AModelShowsItsResidualAndWhatItLeavesUnexplained) {
  open("sample:photoacoustic", {"reconstruct", "speed=1536", "pixels=65,65,1", "iterations=5"});
  const auto residual = [&] { return find<QLabel>("remarks")->text().split(' ').at(2).toDouble(); };
  const double focused = residual();
  choose(find("Layer before"), "unexplained");
  set("reconstruct", "Speed", "1480");
  settle();
  EXPECT_GT(residual(), 1.2 * focused);
  EXPECT_EQ(frame().legends.before.description.quantity, "unexplained signal");
}

}  // namespace
}  // namespace diptych::test

#include <QAbstractButton>
#include <QComboBox>
#include <cstring>

#include "tests/window/support/window_test.h"
#include "ui/style/theme.h"

namespace diptych::test {
namespace {

class Solids3d : public WindowTest {
 protected:
  /// Of 40 cells on each axis, whose values are a function of the offset from the middle, in cells.
  void writeCube(const std::string& name, const std::function<int(Vec3)>& valueAt, const std::string& spacing = "1") {
    std::string text = "ObjectType = Image\nNDims = 3\nBinaryData = True\nElementSpacing = " + spacing + " " + spacing +
                       " " + spacing + "\nDimSize = 40 40 40\nElementType = MET_SHORT\nElementDataFile = LOCAL\n";
    for (int i = 0; i < 40 * 40 * 40; ++i) {
      const int x = i % 40, y = i / 40 % 40, z = i / 1600, value = valueAt({x - 19.5, y - 19.5, z - 19.5});
      text += {static_cast<char>(value & 255), static_cast<char>(value >> 8)};
    }
    writeFile(folder / name, text);
  }

  /// A body of soft tissue in air, with a bone on its left.
  static int phantom(Vec3 at) { return length(at - Vec3{9, 0, 0}) < 5 ? 700 : length(at) < 18 ? 40 : -1000; }

  void openIn3d(const std::string& name, const std::string& labels = {}) {
    open(folder / name, {}, labels.empty() ? "" : folder / labels);
    document().changeView([](ViewSettings& view) { view.compare = Compare::result; });
    press({"D"});
    lookFrom("Front");
  }

  void lookFrom(const QString& standardView) {
    click(find("Standard views"));
    pick(standardView);
    settle();
  }

  void takeBoneContrast() {
    click(find<QAbstractButton>("Contrast"));
    pick("CT bone");
    settle();
  }

  /// Where a place is seen from the front. The view is 1.7 radii high.
  static QPointF pointAt(double x, double z = 0) {
    const QWidget* view = find("3d");
    return QRectF(view->rect()).center() + QPointF(x, -z) * view->height() / (1.7 * 20 * std::sqrt(3));
  }
  static QColor seenAt(double x, double z = 0) { return colourAt(find("3d"), pointAt(x, z)); }
  static bool isEmptyAt(double x, double z = 0) { return seenAt(x, z) == themed(colour::canvas); }
};

TEST_F(Solids3d, TheContrastForBoneShowsOnlyBoneAndTheCurveBringsTheRestBack) {
  writeCube("ct.mha", phantom);
  openIn3d("ct.mha");
  EXPECT_FALSE(isEmptyAt(-9));
  takeBoneContrast();
  EXPECT_TRUE(isEmptyAt(-9));
  EXPECT_FALSE(isEmptyAt(9));
  lookFrom("Back");
  EXPECT_FALSE(isEmptyAt(-9));
  EXPECT_TRUE(isEmptyAt(9));

  QWidget* curve = find("Opacity curve");
  click(curve, QPointF(0.27 * curve->width(), 8));
  settle();
  EXPECT_FALSE(isEmptyAt(9));
  choose(find("Opacity preset"), "CT skeleton");
  settle();
  EXPECT_TRUE(isEmptyAt(9));
  press({"D"});
  EXPECT_FALSE(curve->isVisible());
}

TEST_F(Solids3d, AMaximumProjectionHasTheGreysOfTheSlices) {
  writeCube("ct.mha", phantom);
  openIn3d("ct.mha");
  takeBoneContrast();
  choose(find("3D style"), "Maximum");
  settle();
  EXPECT_NEAR(seenAt(9).red(), 255 * (700 + 500) / 1800.0, 3);
  EXPECT_NEAR(seenAt(-9).red(), 255 * (40 + 500) / 1800.0, 3);
}

TEST_F(Solids3d, IsClippedAndPanned) {
  writeCube("ct.mha", phantom);
  openIn3d("ct.mha");
  QWidget* slider = find("Clip z");
  drag(slider, {slider->width() - 8.0, 10}, {slider->width() / 2.0, 10});
  settle();
  EXPECT_TRUE(isEmptyAt(0, 3));
  EXPECT_FALSE(isEmptyAt(0, -3));
  drag(find("3d"), pointAt(0, 0), pointAt(0, 12), Qt::MiddleButton);
  settle();
  EXPECT_FALSE(isEmptyAt(0, 10));
  EXPECT_TRUE(isEmptyAt(0, 14));
}

TEST_F(Solids3d, LabelSurfacesFollowTheLookAndLeaveAsStl) {
  writeCube("ct.mha", phantom);
  writeCube("labels.mha", [](Vec3 at) {
    return length(at - Vec3{9, 0, 0}) < 5 ? 1 : length(at + Vec3{9, 0, 0}) < 5 ? 2 : 0;
  });
  openIn3d("ct.mha", "labels.mha");
  choose(find("3D style"), "Label surfaces");
  settle();
  EXPECT_TRUE(isEmptyAt(0));
  EXPECT_FALSE(isEmptyAt(-9));
  document().changeView([](ViewSettings& view) { view.labelLook = {.hidden = {2}, .colours = {{1, 0xff00ff00}}}; });
  settle();
  EXPECT_TRUE(isEmptyAt(-9));
  EXPECT_GT(seenAt(9).green(), seenAt(9).red() + 150);

  click(find("Export as STL…"));
  chooseFile(folder / "bone.stl");
  const std::string stl = readFile(folder / "bone.stl");
  ASSERT_GT(stl.size(), 5000);
  for (std::size_t first = 84; first < stl.size(); first += 50) {
    std::array<float, 3> corner{};
    std::memcpy(corner.data(), &stl[first + 12], sizeof corner);
    ASSERT_NEAR(length(Vec3{corner[0], corner[1], corner[2]} - Vec3{28.5, 19.5, 19.5}), 5, 0.6);
  }
}

TEST_F(Solids3d, AStackInMicrometresLooksAsInMillimetres) {
  const auto middleOf = [&](const std::string& name, const std::string& spacing) {
    writeCube(name, phantom, spacing);
    openIn3d(name);
    choose(find("Opacity preset"), "Surfaces");
    settle();
    return pixelsOf(find("3d")).copy(QRectF(pointAt(-20, 20), pointAt(20, -20)).toRect());
  };
  // Both have the bar of tabs above them.
  writeCube("first.mha", phantom);
  open(folder / "first.mha");
  const QImage large = middleOf("mm.mha", "1.1");
  EXPECT_EQ(find("3d")->accessibleDescription(), "Axes LPS, scale bar 10 mm");
  const QImage small = middleOf("cells.mha", "0.0011");
  EXPECT_EQ(find("3d")->accessibleDescription(), "Axes xyz, scale bar 10 µm");
  EXPECT_FALSE(isEmptyAt(0));
  ASSERT_EQ(small.size(), large.size());
  double apart = 0;
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) apart += std::abs(qGray(small.pixel(x, y)) - qGray(large.pixel(x, y)));
  }
  EXPECT_LT(apart / small.width() / small.height(), 2);
}

}  // namespace
}  // namespace diptych::test

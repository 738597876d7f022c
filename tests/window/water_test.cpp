#include "core/data/text.h"
#include "tests/window/support/plane_test.h"

namespace diptych::test {
namespace {

bool isBlue(const QColor& colour) { return colour.blue() > colour.red() + 40; }

class WaterWindow : public PlaneTest {
 protected:
  void showOnlyAfter() {
    document().changeView([](ViewSettings& view) { view.wipe = 0; });
    settle();
  }
};

// On the plane, each row drains westward by itself.
TEST_F(WaterWindow, ACatchmentFollowsAClickAndItsPin) {
  openPlane({"catchment", "at=500305,5100195", "snap=0"});
  showOnlyAfter();
  click(view(), at(20, 8));
  settle();
  EXPECT_TRUE(isBlue(colourAt(view(), at(40, 8))));
  EXPECT_FALSE(isBlue(colourAt(view(), at(10, 8))));

  const QPointF toHead(0, -14);
  drag(view(), at(20, 8) + toHead, at(45, 30) + toHead);
  settle();
  EXPECT_FALSE(isBlue(colourAt(view(), at(40, 8))));
  EXPECT_TRUE(isBlue(colourAt(view(), at(55, 30))));
  document().undo();
  settle();
  EXPECT_TRUE(isBlue(colourAt(view(), at(40, 8))));

  const std::string before = valueOf(0, "at");
  drag(view(), at(5, 30), at(10, 35));
  EXPECT_EQ(valueOf(0, "at"), before);
}

TEST_F(WaterWindow, AnObserverIsPlacedOnTheGroundIn3D) {
  openPlane({"viewshed", "at=500055,5100055"});
  document().changeView([](ViewSettings& view) { view.soloPane = "3d"; });
  showOnlyAfter();
  click(find("3D view"));
  settle();
  const std::vector<std::string> place = split(valueOf(0, "at"), ",");
  EXPECT_NEAR(*toNumber(place.at(0)), 500300, 15);
  EXPECT_NEAR(*toNumber(place.at(1)), 5100200, 15);
}

TEST_F(WaterWindow, StreamsStayWholeWhenTheMapIsShrunk) {
  writeGrid(folder / "valley.asc", 3000, 40, [](int column, int row) { return column + 50. * std::abs(row - 21); });
  open(folder / "valley.asc", {"streams", "area=10000"});
  const Patch& patch = *frame().slices.front().after.patch;
  ASSERT_GT(patch.shrink[1], 1);
  EXPECT_NEAR(std::ranges::count(patch.values, 1), patch.description.grid.size[0], 3);
}

}  // namespace
}  // namespace diptych::test

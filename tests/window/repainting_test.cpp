#include <QScreen>

#include "tests/window/support/plane_test.h"
#include "ui/controls/value_slider.h"

namespace diptych::test {
namespace {

/// Only what has changed is repainted, and what the display then holds must equal a painting from scratch.
class Repainting : public PlaneTest {
 protected:
  int stalePixels() {
    settle();
    QTest::qWait(100);
    const QImage held = window->screen()->grabWindow(window->winId()).toImage(), fresh = window->grab().toImage();
    const QWidget* views = window->findChild<SliceView*>()->parentWidget();
    const QRect area(views->mapTo(window.get(), QPoint()) * views->devicePixelRatio(),
                     views->size() * views->devicePixelRatio());
    int stale = 0;
    for (int y = area.top() + 1; y < area.bottom(); ++y) {
      for (int x = area.left() + 1; x < area.right(); ++x)
        stale += std::abs(qGray(held.pixel(x, y)) - qGray(fresh.pixel(x, y))) > 24 ? 1 : 0;
    }
    return stale;
  }
};

TEST_F(Repainting, LeavesNothingStaleOnAMapAtAnyScale) {
  openPlane({"hillshade"});
  ASSERT_EQ(stalePixels(), 0);
  drag(find<ValueSlider>("Azimuth"), {20, 8}, {60, 8});
  EXPECT_EQ(stalePixels(), 0) << "a slider";
  drag(view(), {*view()->scene().wipeX, 200}, {200, 200});
  EXPECT_EQ(stalePixels(), 0) << "the wipe";
  press({"L"});
  drag(view(), at(25, 5), at(48, 19));
  EXPECT_EQ(stalePixels(), 0) << "a line";
  drag(view(), at(48, 19), at(30, 30));
  EXPECT_EQ(stalePixels(), 0) << "its end";
  scroll(view(), at(30, 20), 2);
  EXPECT_EQ(stalePixels(), 0) << "the zoom";
  drag(view(), at(35, 15), at(40, 10), Qt::RightButton);
  EXPECT_EQ(stalePixels(), 0) << "the legend";
}

TEST_F(Repainting, LeavesNothingStaleAmongSlices) {
  open("sample:head", {"blur"});
  scroll(view(), view()->rect().center(), 3);
  EXPECT_EQ(stalePixels(), 0) << "another slice";
  drag(view(), {60, 90}, {90, 120});
  EXPECT_EQ(stalePixels(), 0) << "the crosshair";
  document().changeView([](ViewSettings& view) { view.soloPane = "coronal"; });
  set("Blur", "Sigma", "5");
  EXPECT_EQ(stalePixels(), 0) << "one view alone";
  document().changeView([](ViewSettings& view) { view.soloPane = ""; });
  EXPECT_EQ(stalePixels(), 0) << "the views that were hidden meanwhile";
}

}  // namespace
}  // namespace diptych::test

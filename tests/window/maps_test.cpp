#include "core/data/contours.h"
#include "tests/window/support/plane_test.h"

namespace diptych::test {
namespace {

class Maps : public PlaneTest {
 protected:
  const detail::Contours& contours() { return *frame().legends.after.description.contours; }

  /// A hillshade is grey, and a line over it is not.
  static bool hasLineNear(double column, double row) {
    const QImage pixels = pixelsOf(view());
    const QPoint point = (at(column, row) * view()->devicePixelRatio()).toPoint();
    for (int x = -2; x <= 2; ++x) {
      const QColor colour = pixels.pixelColor(point + QPoint(x, 0));
      if (colour.red() > colour.blue() + 30) return true;
    }
    return false;
  }
};

TEST_F(Maps, ContoursLieOverTheShadingAndFollowTheirInterval) {
  openPlane({"contours", "interval=50", "hillshade"});
  EXPECT_TRUE(hasLineNear(45, 30));
  EXPECT_FALSE(hasLineNear(42, 30));
  set("Contours", "Interval", "70");
  EXPECT_FALSE(hasLineNear(45, 30));
  EXPECT_TRUE(hasLineNear(42, 30));
  EXPECT_EQ(frame().legends.before.description.contours, nullptr);

  exportTo(folder / "lines.geojson");
  EXPECT_THAT(readFile(folder / "lines.geojson"), testing::ContainsRegex(R"("elev": ?420)"));

  set("Contours", "Interval", "0.01");
  EXPECT_TRUE(contours().isThinned);
  EXPECT_LT(contours().lines.size(), view()->width() / 4);
}

TEST_F(Maps, PolygonsAreALayerToMaskWith) {
  writeFile(folder / "area.geojson",
            R"({"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:32610"}},
    "features": [{"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates":
    [[[500100, 5100100], [500300, 5100100], [500300, 5100200], [500100, 5100200], [500100, 5100100]]]}}]})");
  openPlane({});
  addLayer("area", folder / "area.geojson");
  addStep("Mask");
  exportTo(folder / "masked.tif");
  EXPECT_EQ(std::ranges::count_if(valuesIn(folder / "masked.tif"), [](float value) { return !std::isnan(value); }),
            200);
}

}  // namespace
}  // namespace diptych::test

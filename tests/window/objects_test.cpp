#include <QAbstractButton>
#include <QHeaderView>
#include <QLabel>
#include <QTableView>

#include "core/data/text.h"
#include "tests/window/support/window_test.h"

namespace diptych::test {
namespace {

class Objects : public WindowTest {
 protected:
  /// On a level of 10: a square of 50 with 100 cells, and one of 90 with 400.
  void openSquares(const std::vector<std::string>& steps) {
    writeGrid(folder / "squares.asc", 100, 60, [](int column, int row) {
      const auto holds = [&](int left, int top, int side) {
        return column >= left && column < left + side && row >= top && row < top + side;
      };
      return holds(60, 5, 10) ? 50 : holds(70, 30, 20) ? 90 : 10;
    });
    open(folder / "squares.asc", steps);
    click(find<QAbstractButton>("Table"));
    settle();
  }

  static QString cell(int row, int column) {
    return find<QTableView>("Objects")->model()->index(row, column).data().toString();
  }
};

TEST_F(Objects, DraggingALimitOnTheHistogramPaintsThemOverTheImage) {
  openSquares({"threshold"});
  auto* view = find<SliceView>("axial");
  const auto colourOf = [&](double x, double y) { return colourAt(view, pointOf(view, {500000 + x, 5100600 - y, 0})); };
  const QColor ground = colourOf(570, 400), tinted = colourOf(650, 100);
  EXPECT_EQ(ground, colourAt(view, pointOf(view, {500100, 5100300, 0}, Side::before)));
  EXPECT_THAT(find<QAbstractButton>("Otsu")->text().toStdString(), testing::StartsWith("Otsu: "));

  QWidget* limits = find("Limits");
  drag(limits, {20, 30}, {0.75 * limits->width(), 30});
  settle();
  EXPECT_NEAR(*toNumber(valueOf(0, "low")), 70, 2);
  EXPECT_NE(colourOf(650, 100), tinted);
  EXPECT_EQ(colourOf(570, 400), ground);
  EXPECT_EQ(cell(0, 2), "400");

  click(find<QAbstractButton>("Otsu"));
  settle();
  EXPECT_EQ(colourOf(650, 100), tinted);
}

TEST_F(Objects, TheirTableSortsGoesToOneAndSavesWhatTheCommandPrints) {
  openSquares({"threshold", "low=20", "components"});
  EXPECT_EQ(find<QLabel>("count")->text(), "2 labels");
  auto* table = find<QTableView>("Objects");
  const QPointF area(table->columnViewportPosition(1) + 50, 8);
  for (int times = 0; times < 2; ++times) click(table->horizontalHeader()->viewport(), area);
  EXPECT_EQ(cell(0, 0), "2");
  EXPECT_EQ(cell(0, 3), "90");

  click(table->viewport(), area);
  settle();
  EXPECT_LT(length(document().view().framings.at("axial").centre - Vec3{500800, 5100200, 0}), 1e-6);

  click(find<QAbstractButton>("Save the objects"));
  chooseFile(folder / "window.csv");
  settle();
  ASSERT_EQ(runDiptych({"stats", folder / "squares.asc", "--zones", "blobs", "-o", folder / "command.csv", "--",
                        "threshold", "low=20", "components", "as=blobs", "formula", "from=input", "value=v"})
                .status,
            0);
  EXPECT_EQ(readFile(folder / "window.csv"), readFile(folder / "command.csv"));
}

}  // namespace
}  // namespace diptych::test

#include "ui/folder/folder_strip.h"

#include <QAction>
#include <QListView>
#include <QPushButton>
#include <QScrollBar>
#include <algorithm>

#include "ui/controls/typed_field.h"
#include "ui/controls/widgets.h"
#include "ui/folder/folder_browser.h"
#include "ui/folder/strip_delegate.h"
#include "ui/folder/strip_order.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

class FolderStrip : public QFrame {
 public:
  FolderStrip(Workbench& workbench, FolderBrowser& browser, QAction* shown, QAction* batch)
      : workbench_(workbench),
        shown_(shown),
        model_(new StripModel(this)),
        list_(new QListView),
        place_(makeLabel({}, "muted")) {
    setObjectName("strip");
    makeList();
    arrange(batch);
    hide();
    connect(list_, &QListView::clicked, this, [this, &browser](const QModelIndex& index) {
      enterPending(window());
      browser.goTo(index.row());
    });
    connect(shown, &QAction::toggled, this, &FolderStrip::followWork);
    connect(&workbench.document, &Document::inputsChanged, this, &FolderStrip::followWork);
    connect(&workbench.document, &Document::changed, this, &FolderStrip::drawThumbnails);
    connect(&workbench.previewer, &Previewer::frameChanged, this, &FolderStrip::drawThumbnails);
    connect(list_->verticalScrollBar(), &QScrollBar::valueChanged, this, &FolderStrip::drawThumbnails);
  }

 private:
  void makeList() {
    list_->setAccessibleName("Files of the folder");
    list_->setProperty("tiles", true);
    list_->setModel(model_);
    list_->setItemDelegate(new StripDelegate(this));
    list_->setUniformItemSizes(true);
    list_->setVerticalScrollMode(QListView::ScrollPerPixel);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // The mark is on the file that is shown, and not on one that was only clicked.
    list_->setSelectionMode(QListView::NoSelection);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->viewport()->setAttribute(Qt::WA_Hover);
  }

  void arrange(QAction* batch) {
    place_->setObjectName("place");
    place_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* close = makeIconButton("chevron-left", "Hide the strip");
    close->setToolTip("Hide the strip  (" + shown_->shortcut().toString(QKeySequence::NativeText) + ")");
    connect(close, &QToolButton::clicked, shown_, &QAction::trigger);
    QHBoxLayout* header = makeRow(nullptr, 0);
    header->setContentsMargins(StripDelegate::margin, 0, 2, 0);
    header->addWidget(place_, 1);
    header->addWidget(close);

    auto* start = new QPushButton("Batch…");
    start->setToolTip("Apply the steps to all of them");
    start->setFocusPolicy(Qt::NoFocus);
    connect(start, &QPushButton::clicked, batch, &QAction::trigger);
    connect(batch, &QAction::enabledChanged, start, &QWidget::setEnabled);
    constexpr int scrollBarWidth = 8;
    QHBoxLayout* footer = makeRow();
    footer->setContentsMargins(StripDelegate::margin, 2, StripDelegate::margin + scrollBarWidth, 0);
    footer->addWidget(start);

    QVBoxLayout* column = makeColumn(this, 2);
    column->setContentsMargins(6, 6, 0, 6);
    column->addLayout(header);
    column->addWidget(list_, 1);
    column->addLayout(footer);
    setFixedWidth(StripDelegate::pictureSize.width() + 2 * StripDelegate::margin + scrollBarWidth + 7);
  }

  void followWork() {
    const Work& work = workbench_.document.work();
    const bool hasOthers = work.folder && work.folder->listing->items.size() > 1;
    if (const auto listing = hasOthers ? work.folder->listing : nullptr; listing != model_->listing()) {
      order_.reset();
      stop();
      model_->setListing(listing);
    }
    setVisible(hasOthers && shown_->isChecked());
    if (isHidden()) return stop();
    place_->setText(QString("%1 / %2").arg(work.placeInFolder + 1).arg(model_->rowCount()));
    place_->setToolTip(plainTip(toQt(model_->listing()->root) + "\nPage Down and Page Up step through the files."));
    const int row = static_cast<int>(work.placeInFolder);
    list_->selectionModel()->select(model_->index(row), QItemSelectionModel::ClearAndSelect);
    // Later, since a strip that has just appeared has no height yet.
    QMetaObject::invokeMethod(this, [this, row] { reveal(row); }, Qt::QueuedConnection);
  }

  /// With its neighbours, so that one sees what comes next.
  void reveal(int row) {
    for (const int near : {row - 1, row + 1, row}) list_->scrollTo(model_->index(near));
    drawThumbnails();
  }

  void resizeEvent(QResizeEvent* /*event*/) override {
    QMetaObject::invokeMethod(this, &FolderStrip::drawThumbnails, Qt::QueuedConnection);
  }

  void stop() {
    if (std::exchange(asked_, {}).empty()) return;
    ++serial_;
    workbench_.jobs.cancel(Channel::strip);
  }

  std::vector<int> staleRowsInSight() const {
    const int first = list_->indexAt({1, 0}).row(), last = list_->indexAt({1, list_->viewport()->height() - 1}).row();
    std::vector<int> rows;
    for (int row = std::max(first, 0); first >= 0 && row <= (last < 0 ? model_->rowCount() - 1 : last); ++row) {
      if (model_->tile(row) == nullptr || model_->tile(row)->isStale) rows.push_back(row);
    }
    return rows;
  }

  void drawThumbnails() {
    const Document& document = workbench_.document;
    const Folder* folder = document.work().folder.get();
    if (isHidden() || folder == nullptr || folder->listing != model_->listing()) return;
    if (document.isDragging()) return stop();
    const StripOrder order(document, StripDelegate::pictureSize * 2 * devicePixelRatio());
    if (!order_ || !order_->looksLike(order)) {
      stop();
      model_->outdate();
      list_->viewport()->update();
    }
    order_ = order;
    // The picture comes first.
    if (!workbench_.previewer.isCurrent() && workbench_.previewer.failure().isEmpty()) return;
    const std::vector<int> rows = staleRowsInSight();
    if (std::ranges::includes(asked_, rows)) return;
    asked_ = rows;
    const auto work = [=, this, serial = ++serial_, listing = folder->listing](Engine& engine, const Job& job,
                                                                               const Send& send) {
      for (const int row : rows) {
        job.checkpoint();
        send([=, this, tile = order.tileOf(listing->items[row], engine, job)] {
          if (serial != serial_) return;
          model_->setTile(row, tile);
          std::erase(asked_, row);
        });
      }
    };
    workbench_.jobs.ask(Channel::strip, this, work);
  }

  Workbench& workbench_;
  QAction* shown_;
  StripModel* model_;
  QListView* list_;
  QLabel* place_;
  std::optional<StripOrder> order_;
  std::vector<int> asked_;  ///< The rows that the latest job has yet to draw.
  std::uint64_t serial_ = 0;
};

}  // namespace

QWidget* makeFolderStrip(Workbench& workbench, FolderBrowser& browser, QAction* shown, QAction* batch) {
  return new FolderStrip(workbench, browser, shown, batch);
}

}  // namespace diptych

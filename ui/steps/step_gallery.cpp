#include "ui/steps/step_gallery.h"

#include <QCoreApplication>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <algorithm>

#include "ui/controls/choice_box.h"
#include "ui/controls/tile_list.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/layer_choices.h"
#include "ui/steps/thumbnails.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {

namespace {

QString helpFor(const Offer& offer) {
  return toQt(offer.help +
              (offer.placement.empty()
                   ? ""
                   : "\n" + offer.placement + ". With Shift it goes last; “Apply to” starts it from any layer."));
}

}  // namespace

StepGallery::StepGallery(Workbench& workbench, QWidget* anchor)
    : QFrame(anchor->window(), Qt::Popup),
      workbench_(workbench),
      search_(new QLineEdit),
      source_(new ChoiceBox("Apply to")),
      tiles_(new TileList("Steps to add", {128, 96})),
      help_(makeLabel({}, "muted")) {
  setObjectName("gallery");
  setAttribute(Qt::WA_DeleteOnClose);
  search_->setPlaceholderText("Search steps");
  search_->setAccessibleName("Search steps");
  search_->addAction(icon("search", colour::muted), QLineEdit::LeadingPosition);
  search_->installEventFilter(this);
  help_->setWordWrap(true);
  help_->setAlignment(Qt::AlignTop);
  help_->setFixedHeight(2 * fontMetrics().lineSpacing());
  QVBoxLayout* column = makeColumn(this, 8);
  column->setContentsMargins(12, 12, 12, 8);
  QHBoxLayout* top = makeRow(nullptr, 8);
  top->addWidget(search_, 1);
  listSources();
  QLabel* sourceLabel = makeLabel("Apply to", "muted");
  sourceLabel->setIndent(8);
  for (QWidget* part : std::initializer_list<QWidget*>{sourceLabel, source_}) {
    top->addWidget(part);
    if (sources_.size() == 1) part->hide();
  }
  column->addLayout(top);
  column->addWidget(tiles_);
  column->addWidget(help_);

  listOffers();
  constexpr int columns = 5, mostRows = 4;
  const int roomForRows = (anchor->window()->height() - 220) / tiles_->gridSize().height();
  const int rows = std::min<int>({mostRows, roomForRows, static_cast<int>(divideUp(tiles_->count(), columns))});
  tiles_->setFixedSize(tiles_->sizeFor(columns, std::max(rows, 1)));

  connect(&workbench.document, &Document::recipeChanged, this, &QWidget::close);  // The offers no longer hold.
  connect(search_, &QLineEdit::textChanged, this, &StepGallery::filter);
  connect(source_, &QComboBox::activated, this, [this] {
    listOffers();
    filter(search_->text());
    // Later, or the Enter that made the choice would add a step too.
    QMetaObject::invokeMethod(search_, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
  });
  connect(tiles_, &TileList::chosen, this, &StepGallery::add);
  connect(tiles_, &TileList::itemEntered, this, [this](QListWidgetItem* item) { tiles_->setCurrentItem(item); });
  connect(tiles_, &TileList::currentRowChanged, this,
          [this](int row) { help_->setText(row < 0 ? "No step matches." : helpFor(offers_[row])); });
  filter({});
  adjustSize();
  const QPoint below = anchor->mapToGlobal(anchor->rect().bottomRight()) + QPoint(-width(), 6);
  // The list of layers may have pushed the anchor far down.
  move(below.x(), std::min(below.y(), anchor->window()->geometry().bottom() - height()));
  show();
  search_->setFocus();
}

void StepGallery::listSources() {
  const Recipe& recipe = workbench_.document.recipe();
  sources_ = detail::choicesBefore(workbench_.document.inputs(), recipe, recipe.steps.size());
  // The result so far is the likeliest.
  if (!recipe.steps.empty()) std::ranges::rotate(sources_, sources_.end() - 1);
  source_->setMinimumContentsLength(18);
  source_->setToolTip("With an earlier layer, the step starts a branch");
  source_->addItem("Where it fits");
  for (const detail::LayerChoice& source : sources_) {
    source_->addItem(source.step && *source.step + 1 == recipe.steps.size() ? "The result" : titleOf(source, recipe));
  }
}

void StepGallery::listOffers() {
  const Document& document = workbench_.document;
  const int source = source_->currentIndex();
  tiles_->clear();
  offers_ = source == 0
                ? offersFor(document.inputs(), document.recipe())
                : detail::offersFrom(document.inputs(), document.recipe(), sources_[source - 1], document.layerFiles());
  for (const Offer& offer : offers_) tiles_->addTile(toQt(offer.title));
  std::vector<Recipe> recipes(offers_.size());
  std::ranges::transform(offers_, recipes.begin(), &Offer::recipe);
  fillTiles(workbench_.jobs, tiles_, workbench_.document.inputs(), recipes);
}

void StepGallery::filter(const QString& words) {
  int best = -1, bestScore = 0;
  for (int row = 0; row < tiles_->count(); ++row) {
    const Offer& offer = offers_[row];
    const QString wanted = words.trimmed().toLower(), title = toQt(offer.title).toLower();
    const QString everything = toQt(offer.title + " " + offer.keywords + " " + offer.help).toLower();
    const int score = everything.contains(wanted) + title.startsWith(wanted) + (title == wanted);
    tiles_->item(row)->setHidden(score == 0);
    if (score > bestScore) std::tie(best, bestScore) = std::pair(row, score);
  }
  tiles_->setCurrentRow(best);
}

void StepGallery::add(int row) {
  close();
  workbench_.document.edit([&](Edits& edits) {
    if (offers_[row].placement.empty() || !(QGuiApplication::keyboardModifiers() & Qt::ShiftModifier)) {
      edits.recipe = offers_[row].recipe;
    } else {
      std::ranges::copy(offers_[row].steps, std::back_inserter(edits.recipe.steps));
    }
  });
}

// The arrows and Enter work on the tiles while the user types in the search field.
bool StepGallery::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::KeyPress) return false;
  const int key = static_cast<QKeyEvent*>(event)->key();
  if (key != Qt::Key_Return && key != Qt::Key_Enter && (key < Qt::Key_Left || key > Qt::Key_Down)) return false;
  QCoreApplication::sendEvent(tiles_, event);
  return true;
}

void StepGallery::closeEvent(QCloseEvent* /*event*/) { workbench_.jobs.cancel(Channel::thumbnails); }

}  // namespace diptych

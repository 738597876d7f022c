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
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {

namespace {

constexpr int columns = 5;

/// 0 if the words are nowhere, and more than 1 if the title starts with them.
int scoreOf(const QString& words, const std::string& title, const std::string& others) {
  const QString wanted = words.trimmed().toLower(), lowered = toQt(title).toLower();
  const bool isItsName = toQt(others).startsWith(wanted + " ");
  return toQt(title + " " + others).toLower().contains(wanted) + (lowered.startsWith(wanted) || isItsName) +
         (lowered == wanted);
}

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
  constexpr int mostRows = 4;
  const int roomForRows = (anchor->window()->height() - 220) / tiles_->sizeFor(1, 1).height();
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
  connect(tiles_, &TileList::itemEntered, this, [this](QListWidgetItem* item) {
    if (tiles_->tileOf(item) >= 0) tiles_->setCurrentItem(item);
  });
  connect(tiles_, &TileList::currentItemChanged, this, [this](QListWidgetItem* item) {
    restyle(help_, "tone", "muted");
    help_->setText(tiles_->tileOf(item) < 0 ? "No step matches." : helpFor(offers_[tiles_->tileOf(item)]));
  });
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
  refusals_ =
      detail::refusalsFor(document.inputs(), document.recipe(),
                          source == 0 ? std::nullopt : std::optional(sources_[source - 1]), document.layerFiles());
  for (std::size_t i = 0; i < offers_.size(); ++i) {
    if (i == 0 || offers_[i].group != offers_[i - 1].group) tiles_->addHeading(toQt(offers_[i].group), columns);
    tiles_->addTile(toQt(offers_[i].title));
  }
  std::vector<Recipe> recipes(offers_.size());
  std::ranges::transform(offers_, recipes.begin(), &Offer::recipe);
  fillTiles(workbench_.jobs, tiles_, workbench_.document, recipes);
}

void StepGallery::filter(const QString& words) {
  int best = -1, bestScore = 0;
  QListWidgetItem* heading = nullptr;
  for (int row = 0; row < tiles_->count(); ++row) {
    const int tile = tiles_->tileOf(tiles_->item(row));
    const int score =
        tile < 0 ? 0 : scoreOf(words, offers_[tile].title, offers_[tile].keywords + " " + offers_[tile].help);
    tiles_->item(row)->setHidden(score == 0);
    if (tile < 0) heading = tiles_->item(row);
    if (score > 0 && heading != nullptr) heading->setHidden(false);
    if (score > bestScore) std::tie(best, bestScore) = std::pair(row, score);
  }
  const auto scoreOfRefusal = [&](const detail::Refusal& step) { return scoreOf(words, step.title, step.keywords); };
  const auto refusal = std::ranges::max_element(refusals_, {}, scoreOfRefusal);
  // Enter must not add some other step that merely mentions the one that is meant.
  const bool isRefused = refusal != refusals_.end() && scoreOfRefusal(*refusal) > bestScore;
  tiles_->setCurrentRow(isRefused ? -1 : best);
  if (best >= 0 && !isRefused) return;
  restyle(help_, "tone", isRefused ? "warning" : "muted");
  help_->setText(isRefused ? sentence(refusal->why.within(refusal->title + " does not suit")) : "No step matches.");
}

void StepGallery::add(int tile) {
  close();
  workbench_.document.edit([&](Edits& edits) {
    if (offers_[tile].placement.empty() || !(QGuiApplication::keyboardModifiers() & Qt::ShiftModifier)) {
      edits.recipe = offers_[tile].recipe;
    } else {
      std::ranges::copy(offers_[tile].steps, std::back_inserter(edits.recipe.steps));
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

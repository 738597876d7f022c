#include "ui/steps/step_gallery.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <algorithm>

#include "core/recipe/presets.h"
#include "core/steps/step_type.h"
#include "ui/controls/tile_list.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/thumbnails.h"
#include "ui/style/icons.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {

StepGallery::StepGallery(Workbench& workbench, QWidget* anchor)
    : QFrame(anchor->window(), Qt::Popup),
      workbench_(workbench),
      search_(new QLineEdit),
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
  column->addWidget(search_);
  column->addWidget(tiles_);
  column->addWidget(help_);

  collectOffers();
  for (const Offer& offer : offers_) tiles_->addTile(offer.title);
  constexpr int columns = 5, mostRows = 4;
  const int roomForRows = (anchor->window()->height() - 220) / tiles_->gridSize().height();
  const int rows = std::min<int>({mostRows, roomForRows, static_cast<int>(divideUp(tiles_->count(), columns))});
  tiles_->setFixedSize(tiles_->sizeFor(columns, std::max(rows, 1)));

  connect(search_, &QLineEdit::textChanged, this, &StepGallery::filter);
  connect(tiles_, &TileList::chosen, this, &StepGallery::add);
  connect(tiles_, &TileList::itemEntered, this, [this](QListWidgetItem* item) { tiles_->setCurrentItem(item); });
  connect(tiles_, &TileList::currentRowChanged, this,
          [this](int row) { help_->setText(row < 0 ? "No step matches." : offers_[row].help); });
  filter({});
  adjustSize();
  move(anchor->mapToGlobal(anchor->rect().bottomRight()) + QPoint(-width(), 6));
  show();
  search_->setFocus();
  drawThumbnails();
}

void StepGallery::collectOffers() {
  const Description& input = workbench_.document.outline().output;
  for (const StepType& type : stepTypes()) {
    if (!whyUnsuitable(type, input).empty()) continue;
    offers_.push_back({toQt(type.title),
                       toQt(type.help),
                       toQt(type.name + " " + type.family),
                       {{.op = type.name, .values = tellingValues(type, input)}}});
  }
  for (const Preset& preset : presets()) {
    if (preset.kind != input.kind) continue;
    offers_.push_back({"Preset: " + toQt(preset.name), toQt(preset.help), {}, preset.recipe.steps});
  }
}

void StepGallery::drawThumbnails() {
  std::vector<Recipe> recipes(offers_.size(), workbench_.document.recipe());
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    std::ranges::copy(offers_[i].steps, std::back_inserter(recipes[i].steps));
  }
  fillTiles(workbench_.jobs, tiles_, workbench_.document.inputs(), recipes);
}

void StepGallery::filter(const QString& words) {
  int best = -1, bestScore = 0;
  for (int row = 0; row < tiles_->count(); ++row) {
    const Offer& offer = offers_[row];
    const QString wanted = words.trimmed().toLower(), title = offer.title.toLower();
    const QString everything = (title + " " + offer.keywords + " " + offer.help).toLower();
    const int score = everything.contains(wanted) + title.startsWith(wanted) + (title == wanted);
    tiles_->item(row)->setHidden(score == 0);
    if (score > bestScore) std::tie(best, bestScore) = std::pair(row, score);
  }
  tiles_->setCurrentRow(best);
}

void StepGallery::add(int row) {
  close();
  workbench_.document.edit(
      [&](Edits& edits) { std::ranges::copy(offers_[row].steps, std::back_inserter(edits.recipe.steps)); });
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

#include "ui/steps/step_list.h"

#include <QApplication>
#include <QScrollBar>
#include <algorithm>

#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/steps/step_card.h"

namespace diptych {
namespace {

constexpr int gap = 8, margin = 10;

}  // namespace

StepList::StepList(Workbench& workbench) : workbench_(workbench), hint_(makeNote("muted")) {
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setFocusPolicy(Qt::NoFocus);
  setWidget(new QWidget);
  column_ = makeColumn(widget(), gap);
  column_->setContentsMargins(margin, 0, margin, margin);
  hint_->setAlignment(Qt::AlignCenter);
  hint_->setMargin(24);
  column_->addWidget(hint_);
  column_->addStretch();

  dropLine_ = new QWidget(widget());
  dropLine_->setStyleSheet("background: palette(highlight)");
  dropLine_->hide();

  // A card has its place only after the layouts that its notes and the panels around call for.
  connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &StepList::keepInSight, Qt::QueuedConnection);
  connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { followed_ = nullptr; });
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* old, QWidget* now) {
    // When a popup closes, the keyboard merely comes back.
    if (old != nullptr && old->window() == window() && followed_ && isAncestorOf(now) && !followed_->isAncestorOf(now))
      followed_ = nullptr;
  });
  connect(&workbench.document, &Document::recipeChanged, this, &StepList::matchRecipe);
  connect(&workbench.previewer, &Previewer::frameChanged, this, [this] {
    // Without a frame the inputs have just changed, and the cards are still those of the old ones.
    if (workbench_.previewer.frame()) std::ranges::for_each(cards_, &StepCard::refresh);
  });
}

void StepList::matchRecipe() {
  const std::size_t count = workbench_.document.recipe().steps.size();
  const bool oneAdded = count == cards_.size() + 1;
  cards_.resize(std::max(count, cards_.size()));
  std::set<std::string> ids;
  for (std::size_t i = 0; i < count; ++i) ids.insert(stepId(workbench_.document.recipe(), i));
  std::erase_if(folded_, [&](const std::string& id) { return !ids.contains(id); });
  // Cards are kept where they can be, since one may be in the middle of a drag.
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    if (cards_[i] != nullptr && (i >= count || !cards_[i]->stillFits())) {
      if (workbench_.pointer.tool() == Tool::box) workbench_.pointer.setTool(Tool::move);
      column_->removeWidget(cards_[i]);
      cards_[i]->hide();
      std::exchange(cards_[i], nullptr)->deleteLater();
    }
    if (i >= count) continue;
    if (cards_[i] == nullptr) cards_[i] = makeCard(i);
    cards_[i]->setFolded(folded_.contains(stepId(workbench_.document.recipe(), i)));
    cards_[i]->refresh();
  }
  cards_.resize(count);
  setNote(hint_, count == 0 ? "No steps yet. Add one, and its result appears beside the original." : "");

  followed_ = oneAdded ? cards_.back() : nullptr;
  for (std::size_t i = 0; i < count; ++i) {
    const bool isWrong = !workbench_.document.outline().steps[i].error.empty();
    if (isWrong && cards_[i]->isAncestorOf(window()->focusWidget()) && !workbench_.document.isDragging())
      followed_ = cards_[i];
  }
}

void StepList::keepInSight() {
  if (followed_) ensureWidgetVisible(followed_, 0, margin);
}

StepCard* StepList::makeCard(std::size_t index) {
  auto* card = new StepCard(workbench_, index);
  column_->insertWidget(static_cast<int>(index), card);
  card->show();
  connect(card, &StepCard::dragged, this, [this, index](int y, bool dropped) { dragStep(index, y, dropped); });
  connect(card, &StepCard::moveRequested, this, [this, index](std::size_t to) { moveStep(index, to); });
  connect(card, &StepCard::foldRequested, this, [this, card, index](bool folded) {
    const std::string id = stepId(workbench_.document.recipe(), index);
    folded_.erase(id);
    if (folded) folded_.insert(id);
    card->setFolded(folded);
    card->refresh();
  });
  return card;
}

void StepList::dragStep(std::size_t from, int y, bool dropped) {
  const std::size_t above =
      std::ranges::count_if(cards_, [y](auto* card) { return card->geometry().center().y() < y; });
  const int lineY = above == 0 ? 0 : cards_[above - 1]->geometry().bottom() + gap / 2;
  dropLine_->setGeometry(margin, lineY, widget()->width() - 2 * margin, 2);
  dropLine_->raise();
  dropLine_->setVisible(!dropped);
  ensureVisible(0, y, 0, 20);
  if (dropped) moveStep(from, above > from ? above - 1 : above);
}

void StepList::moveStep(std::size_t from, std::size_t to) {
  if (to >= cards_.size()) return;
  workbench_.document.edit([=](Edits& edits) {
    std::vector<Step>& steps = edits.recipe.steps;
    const Step moved = steps[from];
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(from));
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(to), moved);
  });
  cards_[to]->setFocus();
}

}  // namespace diptych

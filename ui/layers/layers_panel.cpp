#include "ui/layers/layers_panel.h"

#include <QAction>
#include <QScrollArea>
#include <algorithm>

#include "core/view/sides.h"
#include "core/view/thumbnail.h"
#include "ui/controls/widgets.h"
#include "ui/layers/layer_row.h"
#include "ui/model/workbench.h"
#include "ui/steps/thumbnails.h"
#include "ui/style/icons.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

/// Half a row shows that there are more.
constexpr double mostRowsInSight = 4.5;

/// Empty if there are none but those that are always there.
std::vector<std::string> layersOf(const Work& work) {
  std::vector<std::string> names;
  for (const auto& [name, file] : work.workspace.inputs.layers) names.push_back(name);
  for (const Step& step : work.workspace.edits.recipe.steps) {
    if (!step.as.empty() && std::ranges::count(names, step.as) == 0) names.push_back(step.as);
  }
  if (names.empty()) return names;
  if (work.inputs.labels) names.insert(names.begin(), labelsLayer);
  names.insert(names.begin(), inputLayer);
  return names;
}

/// Empty for a layer that is missing or wrong, which is said elsewhere.
Thumbnail thumbnailOf(const FrameRequest& look, Engine& engine, const Inputs& inputs, const std::string& name,
                      const Recipe& recipe, QSize size, const Job& job) {
  try {
    if (!recipe.steps.empty())
      return detail::thumbnailLike(look, engine, inputs, recipe, size.width(), size.height(), job);
    std::map<std::string, Dataset> files = inputs.layers;
    files[inputLayer] = inputs.image;
    if (inputs.labels) files[labelsLayer] = *inputs.labels;
    if (files.contains(name))
      return detail::thumbnailLike(look, engine, {files[name]}, {}, size.width(), size.height(), job);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cancelled || error.code() == ErrorCode::device) throw;
  }
  return {};
}

}  // namespace

LayersPanel::LayersPanel(Workbench& workbench, LayerOpener& opener, QAction* addLayer)
    : workbench_(workbench), opener_(opener), list_(new QScrollArea) {
  setObjectName("layers");
  list_->setWidgetResizable(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setFocusPolicy(Qt::NoFocus);
  list_->setWidget(new QWidget);
  column_ = makeColumn(list_->widget(), 0);
  column_->setContentsMargins(8, 0, 8, 0);

  QToolButton* add = makeIconButton("add", "Add a layer");
  connect(add, &QToolButton::clicked, addLayer, &QAction::trigger);
  QToolButton* fold = makeIconButton("chevron-up", "Fold or unfold the layers");
  connect(fold, &QToolButton::clicked, this, [this, fold] {
    list_->setVisible(list_->isHidden());
    fold->setIcon(icon(list_->isHidden() ? "chevron-down" : "chevron-up", colour::muted));
    drawThumbnails();
  });
  QHBoxLayout* header = makeRow(nullptr, 2);
  header->setContentsMargins(12, 8, 12, 0);
  header->addWidget(makeLabel("Layers", "heading"), 1);
  header->addWidget(add);
  header->addWidget(fold);

  QVBoxLayout* column = makeColumn(this, 4);
  column->addLayout(header);
  column->addWidget(list_);
  column->addWidget(makeRule());
  hide();

  connect(&workbench.document, &Document::inputsChanged, this, [this] {
    workbench_.jobs.cancel(Channel::layers);
    ++serial_;
    drawn_.clear();
    asked_.clear();
    for (LayerRow* row : rows_) row->setThumbnail({});
  });
  connect(&workbench.document, &Document::recipeChanged, this, &LayersPanel::matchLayers);
  connect(&workbench.document, &Document::changed, this, &LayersPanel::drawThumbnails);
  connect(&workbench.previewer, &Previewer::frameChanged, this, &LayersPanel::drawThumbnails);
}

void LayersPanel::matchLayers() {
  const std::vector<std::string> names = layersOf(workbench_.document.work());
  std::vector<LayerRow*> unwanted = std::exchange(rows_, {});
  for (const std::string& name : names) {
    const auto kept = std::ranges::find(unwanted, name, &LayerRow::name);
    LayerRow* row = rows_.emplace_back(kept != unwanted.end() ? *kept : new LayerRow(workbench_, opener_, name));
    std::erase(unwanted, row);
    const int place = static_cast<int>(rows_.size()) - 1;
    if (column_->indexOf(row) != place) column_->insertWidget(place, row);
    row->show();
    row->refresh();
  }
  for (LayerRow* row : unwanted) {
    drawn_.erase(row->name());
    asked_.clear();
    column_->removeWidget(row);
    row->hide();
    row->deleteLater();
  }
  setVisible(!rows_.empty());
  if (rows_.empty()) return;
  list_->setFixedHeight(qRound(std::min<double>(rows_.size(), mostRowsInSight) * rows_.front()->sizeHint().height()));
}

void LayersPanel::drawThumbnails() {
  const Document& document = workbench_.document;
  // The picture comes first.
  if (list_->isHidden() || document.isDragging() || !workbench_.previewer.isComplete()) return;
  if (const FrameRequest look = chosenLook(document); std::exchange(look_, look) != look) {
    drawn_.clear();
    asked_.clear();
  }
  std::map<std::string, Recipe> stale;
  for (const LayerRow* row : rows_) {
    const Recipe recipe = row->step() ? detail::upTo(document.recipe(), *row->step()) : Recipe{};
    if (const auto drawn = drawn_.find(row->name()); drawn == drawn_.end() || drawn->second != recipe) {
      stale[row->name()] = recipe;
    }
  }
  const auto isAskedFor = [this](const auto& layer) { return std::ranges::count(asked_, layer) > 0; };
  if (std::ranges::all_of(stale, isAskedFor)) return;
  asked_ = stale;

  // Twice as fine as the screen, and smoothed, since cells are picked without any averaging.
  const QSize size = LayerRow::thumbnailSize * 2 * devicePixelRatio();
  const auto work = [=, this, serial = ++serial_, look = look_, inputs = document.inputs()](
                        Engine& engine, const Job& job, const Send& send) {
    for (const auto& layer : stale) {
      send([=, this, thumbnail = thumbnailOf(look, engine, inputs, layer.first, layer.second, size, job)] {
        const auto row = std::ranges::find(rows_, layer.first, &LayerRow::name);
        if (serial != serial_ || row == rows_.end()) return;
        (*row)->setThumbnail(thumbnail);
        drawn_[layer.first] = layer.second;
        asked_.erase(layer.first);
      });
    }
  };
  workbench_.jobs.ask(Channel::layers, this, work);
}

}  // namespace diptych

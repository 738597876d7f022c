#include "ui/panels/labels_panel.h"

#include <QColorDialog>
#include <QToolButton>

#include "ui/controls/choice_box.h"
#include "ui/controls/quiet_table.h"
#include "ui/controls/value_slider.h"
#include "ui/controls/widgets.h"
#include "ui/model/label_census.h"
#include "ui/model/workbench.h"
#include "ui/panels/label_model.h"
#include "ui/style/swatches.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

class LabelsPanel : public QWidget {
 public:
  LabelsPanel(Document& document, LabelCensus& census, QAction* table)
      : document_(document),
        census_(census),
        model_(new LabelModel(document, this)),
        list_(new QTableView),
        count_(makeLabel({}, "muted")),
        style_(new ChoiceBox("Draw labels as")),
        opacity_(new ValueSlider("Opacity of labels", {})) {
    QVBoxLayout* column = makeColumn(this, 4);
    column->addLayout(makeHeader(table));
    column->addWidget(makeList(), 1);
    column->addLayout(makeFooter());
    census.serve(this);
    connect(&census, &LabelCensus::changed, this, &LabelsPanel::refresh);
  }

 private:
  QLayout* makeHeader(QAction* table) {
    count_->setObjectName("count");
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    solo_ = new QAction("Solo", this);
    solo_->setToolTip("Show only the selected label");
    solo_->setCheckable(true);
    connect(solo_, &QAction::triggered, this, &LabelsPanel::setSolo);
    showAll_ = new QAction("Show all", this);
    connect(showAll_, &QAction::triggered, this,
            [this] { change([](LabelLook& look) { look = {look.style, {}, {}, look.colours}; }); });
    QHBoxLayout* row = makeRow(nullptr, 2);
    row->addWidget(count_, 1);
    for (QAction* action : {showAll_, solo_, table}) {
      auto* button = new QToolButton;
      button->setProperty("small", true);
      button->setDefaultAction(action);
      row->addWidget(button);
    }
    return row;
  }

  QTableView* makeList() {
    list_->setModel(model_);
    makeQuiet(list_, "List of labels");
    list_->setProperty("narrow", true);
    list_->setToolTip("Click one to go to it, and double-click to choose its colour.");
    list_->setFixedHeight(6 * list_->verticalHeader()->defaultSectionSize());
    list_->horizontalHeader()->hide();
    list_->horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    list_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->setColumnWidth(1, fontMetrics().horizontalAdvance("00000000 mm³"));
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
      if (rows.isEmpty() || isTicking()) return;
      if (solo_->isChecked()) setSolo(true);
      census_.goTo(model_->labelAt(rows.first().top()));
    });
    connect(list_, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
      if (!isTicking()) chooseColour(index.row());
    });
    return list_;
  }

  QLayout* makeFooter() {
    style_->addItems({"Fills", "Outlines", "Both"});
    style_->setMinimumContentsLength(7);
    connect(style_, &QComboBox::activated, this, [this](int index) {
      change([index](LabelLook& look) { look.style = static_cast<LabelLook::Style>(index); });
    });
    connect(opacity_, &ValueSlider::draggingChanged, &document_, &Document::setDragging);
    connect(opacity_, &ValueSlider::moved, this, [this](Interval value) {
      document_.changeView([&](ViewSettings& view) { view.labelOpacity = value.low; });
    });
    QHBoxLayout* row = makeRow(nullptr, 10);
    row->addWidget(style_);
    row->addWidget(makeLabel("Opacity", "muted"));
    row->addWidget(opacity_, 1);
    return row;
  }

  /// A click on a tick box selects its row too, but should not move the view.
  bool isTicking() const {
    constexpr int tickWidth = 24;
    return list_->underMouse() && list_->mapFromGlobal(QCursor::pos()).x() < tickWidth;
  }

  void change(const std::function<void(LabelLook&)>& edit) {
    document_.changeView([&](ViewSettings& view) { edit(view.labelLook); });
  }

  void setSolo(bool on) {
    const int row = std::max(list_->currentIndex().row(), 0);
    change([&](LabelLook& look) { look.solo = on ? std::optional(model_->labelAt(row).key.region) : std::nullopt; });
  }

  void chooseColour(int row) {
    auto* dialog = new QColorDialog(model_->colourAt(row), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this,
            [this, label = model_->labelAt(row).key.region](const QColor& colour) {
              change([&](LabelLook& look) { look.colours[label] = toPixel(colour); });
            });
    dialog->open();
  }

  void refresh() {
    const ViewSettings& view = document_.view();
    const LabelLook& look = view.labelLook;
    const bool isCounted = census_.table() != nullptr;
    if (isCounted || !document_.isDragging()) model_->show(census_.table(), census_.shownKey());
    const int labels = model_->rowCount({});
    count_->setText(!isCounted ? census_.status() : labels == 1 ? "1 label" : numberText(labels) + " labels");
    count_->setToolTip(isCounted ? "" : plainTip(census_.status()));
    list_->setEnabled(isCounted);
    solo_->setEnabled((isCounted && labels > 0) || look.solo);
    solo_->setChecked(look.solo.has_value());
    showAll_->setEnabled(look.solo || !look.hidden.empty());
    style_->setCurrentIndex(static_cast<int>(look.style));
    opacity_->setValue(Interval{view.labelOpacity, view.labelOpacity});
  }

  Document& document_;
  LabelCensus& census_;
  LabelModel* model_;
  QTableView* list_;
  QLabel* count_;
  ChoiceBox* style_;
  ValueSlider* opacity_;
  QAction *solo_ = nullptr, *showAll_ = nullptr;
};

}  // namespace

QWidget* makeLabelsPanel(Workbench& workbench, LabelCensus& census, QAction* table) {
  return new LabelsPanel(workbench.document, census, table);
}

}  // namespace diptych

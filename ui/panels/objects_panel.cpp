#include "ui/panels/objects_panel.h"

#include <QHeaderView>
#include <QPushButton>
#include <QTableView>

#include "core/workspace/tables.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/panels/object_model.h"
#include "ui/style/text.h"
#include "ui/views/pane.h"

namespace diptych {
namespace {

class ObjectsPanel : public QWidget {
 public:
  explicit ObjectsPanel(Workbench& workbench)
      : workbench_(workbench),
        model_(new ObjectModel(this)),
        view_(new QTableView),
        count_(makeLabel({}, "heading")),
        note_(makeNote("muted")),
        save_(new QPushButton("Save CSV…")) {
    count_->setObjectName("count");
    save_->setAccessibleName("Save the objects");
    auto* side = new QWidget;
    side->setFixedWidth(150);
    QVBoxLayout* column = makeColumn(side);
    column->addWidget(count_);
    column->addWidget(note_);
    column->addStretch();
    column->addWidget(save_);
    QHBoxLayout* row = makeRow(this, 16);
    row->setContentsMargins(10, 8, 10, 8);
    row->addWidget(side);
    row->addWidget(makeTable(), 1);
    setFixedHeight(164);
    hide();

    connect(save_, &QPushButton::clicked, this, &ObjectsPanel::saveCsv);
    connect(&workbench.document, &Document::changed, this, &ObjectsPanel::refresh);
    connect(&workbench.document, &Document::inputsChanged, this, &ObjectsPanel::forget);
  }

 private:
  QTableView* makeTable() {
    view_->setAccessibleName("Objects");
    view_->setModel(model_);
    view_->setSelectionBehavior(QAbstractItemView::SelectRows);
    view_->setSelectionMode(QAbstractItemView::SingleSelection);
    view_->setTabKeyNavigation(false);
    view_->setShowGrid(false);
    view_->setSortingEnabled(true);
    view_->sortByColumn(0, Qt::AscendingOrder);
    view_->verticalHeader()->hide();
    view_->verticalHeader()->setMinimumSectionSize(1);
    view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    view_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    view_->horizontalHeader()->setResizeContentsPrecision(0);
    view_->horizontalHeader()->setMinimumSectionSize(88);
    view_->horizontalHeader()->setHighlightSections(false);
    connect(view_, &QTableView::clicked, this, &ObjectsPanel::goTo);
    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this](const QItemSelection& rows) {
      if (!rows.isEmpty()) goTo(rows.first().topLeft());
    });
    return view_;
  }

  void forget() {
    workbench_.jobs.cancel(Channel::objects);
    ++serial_;
    asked_.reset();
    table_ = nullptr;
  }

  void refresh() {
    const Document& document = workbench_.document;
    const bool applies =
        document.isOpen() && document.output().kind == Kind::labels && document.shownLayers().after.empty();
    // Appearing would resize the view under a drag.
    if (!document.isDragging()) setVisible(applies);
    // The picture of a wrong recipe is that of an earlier one, whose objects would pass for the result's.
    if (!applies || !document.mistake().empty() || asked_ != document.shownRecipe()) forget();
    if (applies && document.mistake().empty() && !document.isDragging() && !asked_) measure();

    const ViewSettings& view = document.view();
    if (table_) {
      model_->show(table_, {0, std::min(view.frame, table_->data.frames - 1),
                            std::min(view.wavelength, table_->data.wavelengths - 1),
                            std::clamp(view.channel, 0, table_->zoneChannels - 1)});
    } else if (!applies || !document.mistake().empty()) {
      model_->show(nullptr, {});
    }
    const int objects = model_->rowCount({});
    count_->setText(!table_ ? "Objects" : objects == 1 ? "1 object" : numberText(objects) + " objects");
    const bool isBareMask = objects == 1 && workbench_.document.output().labelNames.empty();
    const char* hint = isBareMask ? "Components numbers its separate parts." : "Click one to go to it.";
    if (table_ || !asked_) setNote(note_, table_ && objects > 0 ? hint : "");
    view_->setEnabled(table_ != nullptr);
    save_->setEnabled(table_ != nullptr);
  }

  void measure() {
    const Document& document = workbench_.document;
    asked_ = document.shownRecipe();
    setNote(note_, "Measuring…");
    const auto work = [this, serial = serial_, recipe = *asked_, inputs = document.inputs()](
                          Engine& engine, const Job& job, const Send& send) {
      send([this, serial,
            table = std::make_shared<detail::ZoneTable>(detail::measureObjects(engine, inputs, recipe, job))] {
        if (serial != serial_) return;
        table_ = table;
        refresh();
      });
    };
    workbench_.jobs.ask(Channel::objects, this, work, [this, serial = serial_](const QString& why) {
      if (serial == serial_) setNote(note_, why);
    });
  }

  /// In a volume the slices meet at it. A plane has no crosshair, and so is enlarged around it.
  void goTo(const QModelIndex& index) {
    constexpr double objectPixels = 120, mostPixelsPerCell = 16;
    if (!table_) return;
    const detail::GroupRow& object = model_->objectAt(index.row());
    const Grid& grid = table_->data.grid;
    const std::optional<Pane> pane = paneFor(workbench_.document, Slot::main);
    workbench_.document.changeView([&](ViewSettings& view) {
      if (isVolume(grid)) {
        view.crosshair = object.centroid;
      } else if (pane) {
        const double cellsAcross = std::sqrt(object.size / detail::cellSizesByRow(grid, {}).front());
        view.framings[pane->name].pixelLength =
            grid.spacing().x * std::max(cellsAcross / objectPixels, 1 / mostPixelsPerCell);
      }
      for (auto& [name, framing] : view.framings) {
        if (name != inputLayer) framing.centre = object.centroid;
      }
    });
  }

  void saveCsv() {
    const std::string& input = workbench_.document.work().workspace.inputs.image;
    const auto text = [input, table = table_] {
      const detail::TallyColumns columns{.zones = true};
      return detail::tallyHeader(columns) +
             detail::tallyRows(input, table->data, table->rows, columns, detail::byLabel(table->names));
    };
    askWhereToSave(this, "Save CSV", bareName(input) + "-objects.csv", "CSV (*.csv)",
                   [this, text](const QString& path) { saveFile(workbench_, path, text); });
  }

  Workbench& workbench_;
  ObjectModel* model_;
  QTableView* view_;
  QLabel *count_, *note_;
  QPushButton* save_;
  std::optional<Recipe> asked_;
  std::uint64_t serial_ = 0;
  std::shared_ptr<const detail::ZoneTable> table_;
};

}  // namespace

QWidget* makeObjectsPanel(Workbench& workbench) { return new ObjectsPanel(workbench); }

}  // namespace diptych

#include "ui/panels/objects_panel.h"

#include <QPushButton>

#include "core/workspace/tables.h"
#include "ui/controls/quiet_table.h"
#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/model/label_census.h"
#include "ui/model/saving.h"
#include "ui/model/workbench.h"
#include "ui/panels/object_model.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

class ObjectsPanel : public QWidget {
 public:
  ObjectsPanel(Workbench& workbench, LabelCensus& census, QAction* wanted)
      : workbench_(workbench),
        census_(census),
        model_(new ObjectModel(this)),
        view_(new QTableView),
        save_(new QPushButton("Save CSV…")) {
    save_->setAccessibleName("Save the objects");
    QHBoxLayout* row = makeRow(this, 16);
    row->setContentsMargins(10, 8, 10, 8);
    row->addWidget(makeTable(), 1);
    row->addWidget(save_, 0, Qt::AlignTop);
    setFixedHeight(164);
    hide();
    census.serve(this);
    connect(save_, &QPushButton::clicked, this, &ObjectsPanel::saveCsv);
    const auto follow = [this, wanted] { refresh(wanted->isChecked()); };
    connect(&census, &LabelCensus::changed, this, follow);
    connect(wanted, &QAction::toggled, this, follow);
  }

 private:
  QTableView* makeTable() {
    view_->setModel(model_);
    makeQuiet(view_, "Objects");
    view_->setSortingEnabled(true);
    view_->sortByColumn(0, Qt::AscendingOrder);
    view_->horizontalHeader()->setMinimumSectionSize(88);
    const auto goTo = [this](const QModelIndex& index) { census_.goTo(model_->objectAt(index.row())); };
    connect(view_, &QTableView::clicked, this, goTo);
    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [goTo](const QItemSelection& rows) {
      if (!rows.isEmpty()) goTo(rows.first().topLeft());
    });
    return view_;
  }

  void refresh(bool wanted) {
    const Document& document = workbench_.document;
    // Appearing would resize the view under a drag.
    if (!document.isDragging()) setVisible(wanted && census_.labels() != nullptr);
    if (census_.table() || !document.isDragging()) model_->show(census_.table(), census_.shownKey());
    view_->setEnabled(census_.table() != nullptr);
    save_->setEnabled(census_.table() != nullptr);
  }

  void saveCsv() {
    const std::string& input = workbench_.document.work().workspace.inputs.image;
    const auto text = [input, table = census_.table()] {
      const detail::TallyColumns columns{.zones = true};
      return detail::tallyHeader(columns) +
             detail::tallyRows(input, table->data, table->rows, columns, detail::byLabel(table->names));
    };
    askWhereToSave(this, "Save CSV", bareName(input) + "-objects.csv", "CSV (*.csv)",
                   [this, text](const QString& path) { saveFile(workbench_, path, text); });
  }

  Workbench& workbench_;
  LabelCensus& census_;
  ObjectModel* model_;
  QTableView* view_;
  QPushButton* save_;
};

}  // namespace

QWidget* makeObjectsPanel(Workbench& workbench, LabelCensus& census, QAction* wanted) {
  return new ObjectsPanel(workbench, census, wanted);
}

}  // namespace diptych

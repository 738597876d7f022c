#include "ui/dialogs/contact_sheet.h"

#include <QFormLayout>
#include <QPushButton>

#include "ui/controls/tile_list.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/model/workbench.h"
#include "ui/steps/thumbnails.h"

namespace diptych {
namespace {

constexpr int columns = 4, rows = 3;

class ContactSheet : public FormDialog {
 public:
  ContactSheet(Workbench& workbench, QWidget* parent)
      : FormDialog(parent, "Next samples", "Twelve more"),
        workbench_(workbench),
        tiles_(new TileList("Samples", {170, 150})),
        next_(workbench.document.recipe().sample + 1) {
    tiles_->setFixedSize(tiles_->sizeFor(columns, rows));
    form()->addRow(tiles_);
    connect(this, &QDialog::finished, this, [this] { workbench_.jobs.cancel(Channel::thumbnails); });
    connect(tiles_, &TileList::chosen, this, [this](int row) {
      workbench_.document.edit([&](Edits& edits) { edits.recipe.sample = next_ - tiles_->count() + row; });
      reject();
    });
    turnPage();
  }

  void accept() override { turnPage(); }

 private:
  void turnPage() {
    std::vector<Recipe> recipes(std::size_t{columns} * rows, workbench_.document.shownRecipe());
    tiles_->clear();
    for (Recipe& recipe : recipes) {
      recipe.sample = next_++;
      tiles_->addTile(QString("Sample %1").arg(recipe.sample));
    }
    fillTiles(workbench_.jobs, tiles_, workbench_.document, recipes);
  }

  Workbench& workbench_;
  TileList* tiles_;
  std::uint64_t next_;
};

}  // namespace

void showContactSheet(Workbench& workbench, QWidget* parent) { (new ContactSheet(workbench, parent))->open(); }

}  // namespace diptych

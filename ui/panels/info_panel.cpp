#include "ui/panels/info_panel.h"

#include <QAction>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QLineEdit>
#include <QTableWidget>

#include "core/io/tags.h"
#include "ui/controls/quiet_table.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/style/extents.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// One without a value is a heading.
using Fact = std::pair<QString, QString>;

QString spacingText(const Grid& grid, int dimensions) {
  const Vec3 unit = grid.unitLengthAt(grid.centreIndex());
  QStringList lengths;
  for (int axis = 0; axis < dimensions; ++axis)
    lengths << extentText(length(Affine::scaling(unit).direction(grid.indexToWorld.axes[axis])), 1, grid);
  const QString last = " " + lengths.back().section(' ', -1);
  return lengths.join(" × ").replace(last + " ×", " ×");
}

void describe(const QString& title, const Description& data, std::vector<Fact>& facts) {
  const auto add = [&](const QString& name, const QString& value) {
    if (!value.isEmpty()) facts.emplace_back(name, value);
  };
  facts.emplace_back(title, "");
  add("Size", sizeText(data));
  if (data.grid.space != Space::pixels && data.grid.space != Space::sinogram)
    add("Spacing", spacingText(data.grid, data.dimensions()));
  add("Type", toQt(toText(data.encoding.type)) + ", " + bytesText(1.0 * data.whole().cells() * data.cellBytes()));
  add("Kind", titleOf(toText(data.kind)));
  add("Values", quantityText(data));
  add("CRS", toQt(data.grid.crs.name));
  if (data.encoding.hasNodata) add("Nodata", QString::number(data.encoding.nodata, 'g', 9));
}

class InfoPanel : public QWidget {
 public:
  explicit InfoPanel(Workbench& workbench)
      : workbench_(workbench), table_(new QTableWidget(0, 2)), search_(new QLineEdit) {
    makeQuiet(table_, "Information");
    table_->setProperty("narrow", true);
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setFixedHeight(9 * table_->verticalHeader()->defaultSectionSize());
    table_->horizontalHeader()->hide();
    table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Fixed);
    table_->horizontalHeader()->setSectionResizeMode(1, QHeaderView::Stretch);
    table_->setColumnWidth(0, fontMetrics().horizontalAdvance("Image Orientation  "));
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    table_->addAction("Copy the value", this, [this] {
      if (table_->currentRow() >= 0) QGuiApplication::clipboard()->setText(listed_[table_->currentRow()].second);
    });
    search_->setPlaceholderText("Find a tag");
    search_->setAccessibleName("Find a tag");
    QVBoxLayout* column = makeColumn(this, 4);
    column->addWidget(table_);
    column->addWidget(search_);
    connect(search_, &QLineEdit::textChanged, this, &InfoPanel::refresh);
    connect(&workbench.document, &Document::recipeChanged, this, &InfoPanel::refresh);
  }

 protected:
  void showEvent(QShowEvent* /*event*/) override { refresh(); }

 private:
  void refresh() {
    const Document& document = workbench_.document;
    if (!isVisible() || !document.isOpen()) return;
    readTags(document.inputs().image);
    std::vector<Fact> facts;
    if (!document.shownRecipe().steps.empty()) describe("Result", document.output(), facts);
    describe("Input", document.input(), facts);
    for (const auto& [name, value] : document.input().metadata) facts.emplace_back(titleOf(name), toQt(value));
    facts.insert(facts.end(), tags_.begin(), tags_.end());
    std::erase_if(facts, [this](const Fact& fact) {
      return !(fact.first + " " + fact.second).contains(search_->text(), Qt::CaseInsensitive);
    });
    if (std::exchange(listed_, facts) != facts) list();
  }

  void list() {
    QFont bold = font();
    bold.setWeight(QFont::DemiBold);
    table_->clearSpans();
    table_->setRowCount(static_cast<int>(listed_.size()));
    for (int row = 0; row < table_->rowCount(); ++row) {
      const auto& [name, value] = listed_[row];
      for (const int column : {0, 1}) {
        table_->setItem(row, column, new QTableWidgetItem(column == 0 ? name : value));
        table_->item(row, column)->setToolTip(plainTip(name + "\n" + value));
      }
      if (!value.isEmpty()) continue;
      table_->item(row, 0)->setFont(bold);
      table_->setSpan(row, 0, 1, 2);
    }
  }

  void readTags(const Dataset& input) {
    if (std::exchange(source_, input.source->serial() + 1) == input.source->serial() + 1) return;
    tags_.clear();
    const auto first =
        std::ranges::find_if(input.files, [](const auto& path) { return QFileInfo(toQt(path)).isFile(); });
    if (first == input.files.end()) return;
    const auto work = [this, source = source_, file = *first](const Job&) -> Reply {
      std::vector<Fact> tags;
      for (const auto& [name, value] : detail::tagsOf(file)) {
        if (!value.empty()) tags.emplace_back(toQt(name), toQt(value));
      }
      if (!tags.empty()) tags.insert(tags.begin(), {"Tags of " + shortName(file), ""});
      return [=, this] {
        if (source == source_) tags_ = tags;
        refresh();
      };
    };
    workbench_.jobs.load("Reading the tags", this, work);
  }

  Workbench& workbench_;
  QTableWidget* table_;
  QLineEdit* search_;
  std::uint64_t source_ = 0;
  std::vector<Fact> tags_, listed_;
};

}  // namespace

QWidget* makeInfoPanel(Workbench& workbench) { return new InfoPanel(workbench); }

}  // namespace diptych

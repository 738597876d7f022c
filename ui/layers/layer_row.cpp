#include "ui/layers/layer_row.h"

#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <algorithm>

#include "core/view/thumbnail.h"
#include "core/workspace/layer_names.h"
#include "ui/controls/value_field.h"
#include "ui/controls/widgets.h"
#include "ui/layers/layer_opener.h"
#include "ui/model/workbench.h"
#include "ui/steps/layer_choices.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

constexpr int widestName = 140;

}  // namespace

class LayerRow::Picture : public QWidget {
 public:
  QImage image;

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    QPainterPath frame;
    frame.addRoundedRect(rect(), 3, 3);
    painter.setClipPath(frame);
    painter.fillRect(rect(), themed(colour::canvas));
    painter.drawImage(rect(), image);
  }
};

LayerRow::LayerRow(Workbench& workbench, LayerOpener& opener, std::string name)
    : workbench_(workbench),
      opener_(opener),
      name_(std::move(name)),
      picture_(new Picture),
      title_(makeLabel(fontMetrics().elidedText(toQt(name_), Qt::ElideMiddle, widestName))),
      origin_(makeLabel({}, "muted")),
      nameField_(new ValueField("New name", ValueField::Content::text)) {
  setObjectName("layer " + toQt(name_));
  setProperty("layer", true);
  picture_->setObjectName("thumbnail");
  picture_->setFixedSize(thumbnailSize);
  title_->setMinimumWidth(1);
  origin_->setObjectName("origin");
  origin_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  origin_->installEventFilter(this);
  nameField_->hide();
  nameField_->installEventFilter(this);
  connect(nameField_, &ValueField::entered, this, &LayerRow::rename);

  QToolButton* options = makeIconButton("more", "Options of " + toQt(name_));
  options->setMenu(new QMenu(options));
  connect(options->menu(), &QMenu::aboutToShow, this, [this, options] { fillMenu(options->menu()); });

  QHBoxLayout* row = makeRow(this, 8);
  row->setContentsMargins(3, 2, 3, 2);
  row->addWidget(picture_);
  row->addWidget(title_);
  row->addWidget(nameField_);
  row->addWidget(origin_, 1);
  row->addWidget(options);
}

std::optional<std::size_t> LayerRow::step() const {
  const std::vector<Step>& steps = workbench_.document.recipe().steps;
  const auto found = std::ranges::find(steps, name_, &Step::as);
  return found == steps.end() ? std::nullopt : std::optional<std::size_t>(found - steps.begin());
}

bool LayerRow::hasOwnName() const { return name_ != inputLayer && name_ != labelsLayer; }

QString LayerRow::origin() const {
  const Document& document = workbench_.document;
  const InputNames& names = document.work().workspace.inputs;
  if (const auto index = step()) return stepTitle(document.recipe(), *index);
  if (names.layers.contains(name_)) return toQt(names.layers.at(name_).name);
  return toQt(name_ == labelsLayer && !names.labels.empty() ? names.labels : names.image);
}

void LayerRow::refresh() {
  const Document& document = workbench_.document;
  const bool isMissing = document.work().lacks(name_);
  const QString text = (isMissing ? "Missing: " : "") + shortName(origin().toStdString());
  origin_->setText(
      origin_->fontMetrics().elidedText(text, isMissing ? Qt::ElideRight : Qt::ElideMiddle, origin_->width()));
  restyle(origin_, "tone", isMissing ? "error" : "muted");
  restyle(this, "marked", document.shownLayers().after == name_);
  setToolTip(plainTip(toQt(name_) + ": " + origin() + (isMissing ? "" : "\nClick to see it in place of the result.")));
}

void LayerRow::setThumbnail(const Thumbnail& thumbnail) {
  const auto* bytes = reinterpret_cast<const uchar*>(thumbnail.pixels.data());
  picture_->image = QImage(bytes, thumbnail.width, thumbnail.height, QImage::Format_RGBA8888).copy();
  picture_->update();
}

void LayerRow::fillMenu(QMenu* menu) {
  menu->clear();
  Document& document = workbench_.document;
  const bool isMissing = document.work().lacks(name_);
  for (const Side side : bothSides) {
    menu->addAction(side == Side::before ? "Show on the left" : "Show on the right", this,
                    [this, &document, side] { document.showLayer(side, name_); })
        ->setEnabled(!isMissing);
  }
  if (!hasOwnName()) return;
  menu->addSeparator();
  menu->addAction("Rename", this, &LayerRow::startRenaming);
  if (const auto index = step()) {
    const auto forget = [&document, index] {
      document.edit([&](Edits& edits) { edits.recipe.steps[*index].as.clear(); });
    };
    menu->addAction("Remove the name", this, forget)
        ->setEnabled(std::ranges::count(detail::namesReadBy(document.recipe()), name_) == 0);
    return;
  }
  menu->addAction(isMissing ? "Find the file…" : "Replace by a file…", this, [this] { opener_.replace(name_, false); });
  menu->addAction(isMissing ? "Find the folder…" : "Replace by a folder…", this,
                  [this] { opener_.replace(name_, true); });
  menu->addAction("Open again as…", this, [this] { opener_.reopen(name_); });
  menu->addAction("Remove", this, [this, &document] { document.removeLayer(name_); });
}

void LayerRow::startRenaming() {
  title_->hide();
  nameField_->setValue(toQt(name_));
  nameField_->show();
  nameField_->setFocus();
  nameField_->selectAll();
}

void LayerRow::rename(const std::string& newName) {
  // A field that loses the focus as its row goes may still report a value.
  if (isHidden()) return;
  try {
    workbench_.document.renameLayer(name_, newName);
  } catch (const Error& error) {
    workbench_.notices.fail(sentence(error));
  }
}

void LayerRow::mouseReleaseEvent(QMouseEvent* event) {
  Document& document = workbench_.document;
  if (event->button() != Qt::LeftButton || !rect().contains(event->pos())) return;
  if (document.work().lacks(name_)) return opener_.replace(name_, false);
  document.showLayer(Side::after, document.shownLayers().after == name_ ? "" : name_);
}

bool LayerRow::eventFilter(QObject* watched, QEvent* event) {
  if (watched == origin_ && event->type() == QEvent::Resize) refresh();
  if (watched != nameField_) return false;
  const bool escapes = event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape;
  const bool leaves =
      event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason;
  // Later, since the field has yet to enter or drop what was typed.
  if (escapes || leaves) {
    QMetaObject::invokeMethod(
        this,
        [this] {
          nameField_->hide();
          title_->show();
        },
        Qt::QueuedConnection);
  }
  return false;
}

}  // namespace diptych

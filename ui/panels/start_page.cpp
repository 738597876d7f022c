#include "ui/panels/start_page.h"

#include <QAction>
#include <QDir>
#include <QFileInfo>
#include <QPushButton>
#include <QStandardPaths>

#include "core/io/samples/samples.h"
#include "core/steps/json.h"
#include "core/steps/presets.h"
#include "core/view/thumbnail.h"
#include "ui/controls/tile_list.h"
#include "ui/controls/widgets.h"
#include "ui/model/recent_files.h"
#include "ui/model/workbench.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

constexpr int mostRecentFiles = 5;

/// Making a sample and running its recipe takes seconds, so the picture is kept in the user's cache.
Thumbnail thumbnailOf(const Sample& sample, QSize size, Engine& engine, const Job& job) {
  const Inputs inputs = openSample(sample.name);
  const Recipe recipe = startingRecipe(inputs.image.description);
  const QDir cache(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/diptych/thumbnails");
  const std::size_t key =
      std::hash<std::string>()(sample.name + toText(inputs.image.description.grid) + toJson(recipe));
  const QString path = cache.filePath(QString("%1-%2.png").arg(key).arg(size.width()));
  if (const QImage kept = QImage(path).convertToFormat(QImage::Format_RGBA8888); kept.size() == size) {
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(kept.constBits());
    return {size.width(), size.height(), {pixels, pixels + kept.sizeInBytes() / 4}};
  }
  Thumbnail made = makeThumbnail(engine, inputs, recipe, size.width(), size.height(), job);
  const QImage image(reinterpret_cast<const uchar*>(made.pixels.data()), made.width, made.height,
                     QImage::Format_RGBA8888);
  if (cache.mkpath(".")) image.save(path);
  return made;
}

QWidget* makeDropTarget(QAction* open) {
  auto* logo = new QLabel;
  logo->setPixmap(QIcon(":/diptych.svg").pixmap(52));
  auto* button = new QPushButton("Open…");
  button->setDefault(true);
  QObject::connect(button, &QPushButton::clicked, open, &QAction::trigger);

  auto* target = new QFrame;
  target->setObjectName("drop");
  QVBoxLayout* column = makeColumn(target, 8);
  column->setContentsMargins(20, 22, 20, 22);
  for (QWidget* part : std::initializer_list<QWidget*>{
           logo, makeLabel("Drop a file or a folder here", "heading"),
           makeLabel("A picture, a volume, an elevation model or a photoacoustic scan", "muted"), button}) {
    column->addWidget(part, 0, Qt::AlignHCenter);
  }
  return target;
}

}  // namespace

StartPage::StartPage(Workbench& workbench, QAction* open)
    : workbench_(workbench),
      samples_(new TileList("Samples", {168, 120})),
      recentHeading_(makeLabel("Recent", "heading")),
      recent_(new QListWidget) {
  for (const Sample& sample : samples()) samples_->addTile(toQt(sample.title), toQt(sample.name));
  samples_->setFixedSize(samples_->sizeFor(static_cast<int>(samples().size()), 1));
  recent_->setAccessibleName("Recent files");
  recent_->setProperty("tiles", true);
  recent_->setTextElideMode(Qt::ElideMiddle);
  recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  auto* content = new QWidget;
  content->setFixedWidth(samples_->width());
  QVBoxLayout* column = makeColumn(content, 8);
  column->addStretch();
  column->addWidget(makeDropTarget(open));
  column->addSpacing(10);
  column->addWidget(makeLabel("Synthetic samples", "heading"));
  column->addWidget(samples_);
  column->addWidget(recentHeading_);
  column->addWidget(recent_);
  column->addStretch();
  makeRow(this)->addWidget(content, 0, Qt::AlignHCenter);

  connect(samples_, &TileList::chosen, this, [this](int row) { Q_EMIT chosen(toQt(samples()[row].name)); });
  const auto openRecent = [this](const QListWidgetItem* item) { Q_EMIT chosen(item->data(Qt::UserRole).toString()); };
  connect(recent_, &QListWidget::itemClicked, this, openRecent);
  QAction* enter = recent_->addAction("Open", Qt::Key_Return, this, [=, this] {
    if (recent_->currentItem() != nullptr) openRecent(recent_->currentItem());
  });
  enter->setShortcutContext(Qt::WidgetShortcut);
  // Making the samples takes a while, which is wasted if a file is about to take this page's place.
  pause_.setSingleShot(true);
  pause_.setInterval(std::chrono::milliseconds(400));
  connect(&pause_, &QTimer::timeout, this, &StartPage::drawSamples);
  connect(&workbench.jobs, &Jobs::tasksChanged, &pause_, qOverload<>(&QTimer::start));
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  listRecentFiles();
  findChild<QPushButton*>()->setFocus();
  pause_.start();
}

void StartPage::hideEvent(QHideEvent* /*event*/) {
  workbench_.jobs.cancel(Channel::thumbnails);
  samplesDrawn_ = false;
}

void StartPage::listRecentFiles() {
  recent_->clear();
  for (const QString& path : recentFiles().mid(0, mostRecentFiles)) {
    auto* item = new QListWidgetItem(QFileInfo(path).fileName() + "    –    " + QFileInfo(path).path(), recent_);
    item->setData(Qt::UserRole, path);
  }
  recent_->setFixedHeight(recent_->count() * std::max(recent_->sizeHintForRow(0), 0) + 2);
  recent_->setVisible(recent_->count() > 0);
  recentHeading_->setVisible(recent_->count() > 0);
}

void StartPage::drawSamples() {
  if (!isVisible() || !workbench_.jobs.tasks().empty() || std::exchange(samplesDrawn_, true)) return;
  const auto work = [this, size = samples_->thumbnailSize()](Engine& engine, const Job& job, const Send& send) {
    for (int row = 0; row < std::ssize(samples()); ++row) {
      const Thumbnail thumbnail = thumbnailOf(samples()[row], size, engine, job);
      send([=, this] { samples_->setThumbnail(row, thumbnail); });
    }
  };
  workbench_.jobs.ask(Channel::thumbnails, this, work);
}

}  // namespace diptych

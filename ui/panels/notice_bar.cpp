#include "ui/panels/notice_bar.h"

#include <QEvent>
#include <QPushButton>

#include "ui/controls/widgets.h"

namespace diptych {

NoticeBar::NoticeBar(Notices& notices, QWidget* parent, QWidget* views)
    : QFrame(parent), views_(views), text_(makeLabel()), action_(new QPushButton) {
  setObjectName("notice");
  setProperty("card", true);
  text_->setWordWrap(true);
  text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  QToolButton* close = makeIconButton("close", "Dismiss");
  QHBoxLayout* row = makeRow(this, 10);
  row->setContentsMargins(14, 8, 8, 8);
  row->addWidget(text_, 1);
  row->addWidget(action_);
  row->addWidget(close);
  hide();

  expiry_.setSingleShot(true);
  parent->installEventFilter(this);
  views->installEventFilter(this);
  connect(&expiry_, &QTimer::timeout, this, &NoticeBar::dismiss);
  connect(close, &QToolButton::clicked, this, &NoticeBar::dismiss);
  connect(&notices, &Notices::outdated, this, [this] {
    std::erase_if(notices_,
                  [](const Notice& notice) { return !notice.action || notice.level == Notice::Level::error; });
    showLatest();
  });
  connect(&notices, &Notices::posted, this, &NoticeBar::add);
  connect(action_, &QPushButton::clicked, this, [this] {
    const std::function<void()> action = notices_.back().action;
    dismiss();
    action();
  });
}

void NoticeBar::withdraw(const QString& text) {
  if (std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; }) > 0) showLatest();
}

void NoticeBar::add(const Notice& notice) {
  std::erase_if(notices_,
                [&](const Notice& old) { return old.level == Notice::Level::news || old.text == notice.text; });
  notices_.push_back(notice);
  showLatest();
}

void NoticeBar::dismiss() {
  if (!notices_.empty()) notices_.pop_back();
  showLatest();
}

void NoticeBar::showLatest() {
  expiry_.stop();
  if (notices_.empty()) return hide();
  const Notice& notice = notices_.back();
  const bool isNews = notice.level == Notice::Level::news;
  text_->setText(notice.text);
  restyle(text_, "tone", isNews ? "" : notice.level == Notice::Level::warning ? "warning" : "error");
  action_->setText(notice.actionText);
  action_->setVisible(static_cast<bool>(notice.action));
  if (isNews) expiry_.start(std::chrono::seconds(notice.action ? 15 : 6));
  show();
  raise();
  place();
}

void NoticeBar::place() {
  const QRect room =
      views_->isVisible() ? QRect(views_->mapTo(parentWidget(), QPoint()), views_->size()) : parentWidget()->rect();
  const int besideText = 60 + (action_->isHidden() ? 0 : action_->sizeHint().width() + 10);
  const int wanted = text_->fontMetrics().size(0, text_->text()).width() + besideText + 8;
  const int width = std::min({wanted, room.width() - 40, 720});
  const int height = std::min(heightForWidth(width), room.height() / 2);
  setGeometry(room.center().x() - width / 2, room.bottom() - height - 56, width, height);
}

bool NoticeBar::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize || event->type() == QEvent::Show || event->type() == QEvent::Hide) place();
  return false;
}

}  // namespace diptych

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
  QToolButton* dismiss = makeIconButton("close", "Dismiss");
  QHBoxLayout* row = makeRow(this, 10);
  row->setContentsMargins(14, 8, 8, 8);
  row->addWidget(text_, 1);
  row->addWidget(action_);
  row->addWidget(dismiss);
  hide();

  expiry_.setSingleShot(true);
  parent->installEventFilter(this);
  views->installEventFilter(this);
  connect(&expiry_, &QTimer::timeout, this, &QWidget::hide);
  connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
  connect(&notices, &Notices::outdated, this, [this] {
    if (!notice_.action) hide();
  });
  connect(&notices, &Notices::posted, this, &NoticeBar::present);
  connect(action_, &QPushButton::clicked, this, [this] {
    hide();
    std::exchange(notice_, {}).action();
  });
}

void NoticeBar::withdraw(const QString& text) {
  if (notice_.text == text) hide();
}

void NoticeBar::present(const Notice& notice) {
  notice_ = notice;
  const bool isNews = notice.level == Notice::Level::news;
  text_->setText(notice.text);
  restyle(text_, "tone", isNews ? "" : notice.level == Notice::Level::warning ? "warning" : "error");
  action_->setText(notice.actionText);
  action_->setVisible(static_cast<bool>(notice.action));
  expiry_.stop();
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

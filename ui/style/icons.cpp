#include "ui/style/icons.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include "ui/style/theme.h"

namespace diptych {
namespace {

class ThemedIcon : public QIconEngine {
 public:
  ThemedIcon(QString name, QPalette::ColorRole role) : name_(std::move(name)), role_(role) {}

  QIconEngine* clone() const override { return new ThemedIcon(name_, role_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(area, pixmap(area.size() * painter->device()->devicePixelRatio(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QString ink = themed(mode == QIcon::Disabled ? colour::faint : role_).name();
    const QString key = name_ + ink + QString("%1x%2").arg(size.width()).arg(size.height());
    QPixmap drawn;
    if (QPixmapCache::find(key, &drawn)) return drawn;
    QFile file(":/icons/" + name_ + ".svg");
    if (size.isEmpty() || !file.open(QFile::ReadOnly)) return {};
    drawn = QPixmap(size);
    drawn.fill(Qt::transparent);
    QPainter painter(&drawn);
    const int side = std::min(size.width(), size.height());
    QSvgRenderer(file.readAll().replace("currentColor", ink.toLatin1()))
        .render(&painter, QRectF((size.width() - side) >> 1, 0, side, side));
    painter.end();
    QPixmapCache::insert(key, drawn);
    return drawn;
  }

 private:
  QString name_;
  QPalette::ColorRole role_;
};

}  // namespace

QIcon icon(const QString& name, QPalette::ColorRole role) { return QIcon(new ThemedIcon(name, role)); }

}  // namespace diptych

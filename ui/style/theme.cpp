#include "ui/style/theme.h"

#include <QApplication>
#include <QFile>
#include <QSettings>
#include <QStyleHints>

namespace diptych {
namespace {

QPalette paletteFor(bool dark) {
  QPalette palette;
  const auto set = [&](std::initializer_list<QPalette::ColorRole> roles, QRgb inLight, QRgb inDark) {
    for (const auto role : roles) palette.setColor(role, dark ? inDark : inLight);
  };
  const auto texts = {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText};
  set(texts, 0x1d2127, 0xe3e6eb);
  set({QPalette::Window}, 0xf4f5f7, 0x1e2025);
  set({colour::card, QPalette::Button, QPalette::Light, QPalette::ToolTipBase}, 0xffffff, 0x272a30);
  set({QPalette::Base}, 0xfafbfc, 0x1b1d21);
  set({QPalette::Midlight}, 0xe3e6eb, 0x343840);
  set({colour::canvas}, 0xe1e4e9, 0x121316);
  set({colour::border}, 0xd5d9df, 0x373b43);
  set({colour::faint}, 0xa3a9b3, 0x626873);
  set({colour::muted}, 0x646b76, 0x9aa1ac);
  set({colour::accent, QPalette::Accent, QPalette::Link}, 0x1f6fdc, 0x3d8bf2);
  set({QPalette::HighlightedText}, 0xffffff, 0xffffff);
  set({colour::warning}, 0x966000, 0xe8b554);
  set({colour::error}, 0xc22f2f, 0xff8078);
  for (const auto role : texts) palette.setColor(QPalette::Disabled, role, palette.color(colour::faint));
  return palette;
}

QStringList themeNames() { return {"system", "light", "dark"}; }

}  // namespace

QColor themed(QPalette::ColorRole role, double opacity) {
  QColor color = QApplication::palette().color(QPalette::Active, role);
  color.setAlphaF(opacity);
  return color;
}

Theme savedTheme() {
  return static_cast<Theme>(std::max<qsizetype>(0, themeNames().indexOf(QSettings().value("theme").toString())));
}

void setTheme(Theme theme) {
  QSettings().setValue("theme", themeNames()[static_cast<int>(theme)]);
  const bool systemIsLight = QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Light;
  QApplication::setPalette(paletteFor(theme == Theme::system ? !systemIsLight : theme == Theme::dark));
  // A style sheet reads the palette only when it is set.
  QFile sheet(":/style.qss");
  if (sheet.open(QFile::ReadOnly)) qApp->setStyleSheet(sheet.readAll());
}

}  // namespace diptych

#include "ui/window/application.h"

#include <QApplication>
#include <QFontInfo>
#include <QIcon>
#include <QProxyStyle>
#include <QStyleHints>
#include <clocale>

#include "ui/style/theme.h"
#include "ui/views/quad_canvas.h"

namespace diptych {
namespace {

/// Fusion, without the pictures that it puts on the buttons of dialogs.
class PlainStyle : public QProxyStyle {
 public:
  PlainStyle() : QProxyStyle("fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut) return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
  }
};

/// DejaVu is what a system falls back on when nobody chose a font, and it is too wide for the panels.
void preferNarrowFont() {
  QFont font = QApplication::font();
  if (!QFontInfo(font).family().startsWith("DejaVu")) return;
  font.setFamilies({"Inter", "Noto Sans", "Ubuntu", "DejaVu Sans"});
  font.setPointSize(10);
  QApplication::setFont(font);
}

}  // namespace

std::unique_ptr<QApplication> makeApplication(int& argc, char** argv) {
  prepareOpenGl();
  auto application = std::make_unique<QApplication>(argc, argv);
  // Qt adopts the user's locale, whose decimal commas would corrupt the files that C libraries write.
  std::setlocale(LC_NUMERIC, "C");
  QApplication::setOrganizationName("diptych");
  QApplication::setApplicationName("diptych");
  QApplication::setDesktopFileName("diptych");
  QApplication::setWindowIcon(QIcon(":/diptych.svg"));
  QApplication::setStyle(new PlainStyle);
  preferNarrowFont();
  setTheme(savedTheme());
  QObject::connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, application.get(),
                   [] { setTheme(savedTheme()); });
  return application;
}

}  // namespace diptych

#include "ui/window/application.h"

#include <QApplication>
#include <QFontInfo>
#include <QIcon>
#include <QMessageBox>
#include <QProxyStyle>
#include <QStyleHints>
#include <clocale>

#include "ui/style/icons.h"
#include "ui/style/theme.h"
#include "ui/views/quad_canvas.h"

namespace diptych {
namespace {

/// Fusion, without the pictures that it puts on the buttons of dialogs, and without markup in message boxes.
class PlainStyle : public QProxyStyle {
 public:
  PlainStyle() : QProxyStyle("fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut) return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
  }

  // Fusion's own are black in any theme.
  QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
    switch (which) {
      case SP_ArrowBack: return icon("chevron-left");
      case SP_ArrowForward: return icon("chevron-right");
      case SP_FileDialogToParent: return icon("chevron-up");
      case SP_FileDialogNewFolder: return icon("add");
      case SP_FileDialogListView: return icon("contact-sheet");
      case SP_FileDialogDetailedView: return icon("list");
      default: return QProxyStyle::standardIcon(which, option, widget);
    }
  }

  using QProxyStyle::polish;
  void polish(QWidget* widget) override {
    // Qt's file dialog puts the names of files into message boxes of its own.
    if (auto* box = qobject_cast<QMessageBox*>(widget)) box->setTextFormat(Qt::PlainText);
    QProxyStyle::polish(widget);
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

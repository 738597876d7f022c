#include <QActionGroup>
#include <QMenu>

#include "ui/model/workbench.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"
#include "ui/views/solid_view.h"
#include "ui/views/view_area.h"
#include "ui/window/commands.h"
#include "ui/window/menus.h"

namespace diptych {
namespace {

void addComparisons(Commands& commands, Document& document, QMenu* menu) {
  const auto add = [&](const QString& name, const QString& text, const QKeySequence& key, Compare compare) {
    commands.add(menu,
                 {name, text, key,
                  [&document, compare] { document.changeView([=](ViewSettings& view) { view.compare = compare; }); },
                  [&document, compare] { return document.isOpen() && document.canCompareBy(compare); },
                  [&document, compare] { return document.isOpen() && compare == document.compare(); }});
  };
  add("result", "&Result", {"0"}, Compare::result);
  add("wipe", "&Wipe", {"1"}, Compare::wipe);
  add("side", "&Side by side", {"2"}, Compare::sideBySide);
  add("difference", "&Difference", {"3"}, Compare::difference);
  add("checkerboard", "&Checkerboard", {"4"}, Compare::checkerboard);

  QAction* difference = commands["difference"];
  QObject::connect(&document, &Document::changed, difference, [&document, difference, usual = difference->toolTip()] {
    const bool areUnlike = document.canCompareBy(Compare::wipe) && !document.canCompareBy(Compare::difference);
    const auto what = [&](Side side) {
      const Description& data = document.shown(side);
      return quantityText(data).isEmpty() ? QString(isColour(data) ? "colours" : "plain values") : quantityText(data);
    };
    difference->setToolTip(
        areUnlike ? plainTip("There is no difference of " + what(Side::after) + " and " + what(Side::before) + ".")
                  : usual);
  });
}

void addAids(const WindowParts& parts, QMenu* menu) {
  Document& document = parts.workbench.document;
  const auto addSwitch = [&](const QString& name, const QString& text, const QKeySequence& key,
                             bool ViewSettings::* on) {
    parts.commands.add(menu,
                       {name,
                        text,
                        key,
                        [&document, on] { document.changeView([on](ViewSettings& view) { view.*on = !(view.*on); }); },
                        {},
                        [&document, on] { return document.isOpen() && document.view().*on; }});
  };
  const auto isSolid = [&document] { return document.view().soloPane == SolidView::paneName; };
  const auto toggleSolid = [&document, isSolid] {
    document.changeView([&](ViewSettings& view) { view.soloPane = isSolid() ? "" : SolidView::paneName; });
  };
  parts.commands.add(menu, {"3d", "&3D", {"D"}, toggleSolid, [&document] { return document.hasSolids(); }, isSolid});
  parts.commands.add(menu, {"solo", "One view or &all", {"M"}, [parts] { parts.views->toggleSolo(); }});
  addSwitch("smooth", "S&mooth enlarged cells", {"S"}, &ViewSettings::smooth);
  addSwitch("grid", "Deformed &grid", {"G"}, &ViewSettings::deformedGrid);
  addSwitch("overlays", "&Boxes and detectors", {"B"}, &ViewSettings::overlays);
}

void addThemes(Commands& commands, QMenu* menu) {
  // Ticked by a group, since a command's condition would read the settings at each move of a slider.
  auto* group = new QActionGroup(menu);
  const auto add = [&](const QString& name, const QString& text, Theme theme) {
    QAction* action =
        group->addAction(commands.add(menu, {name, text, {}, [theme] { setTheme(theme); }, Commands::always}));
    action->setCheckable(true);
    action->setChecked(savedTheme() == theme);
  };
  add("system-theme", "As the &system", Theme::system);
  add("light-theme", "&Light", Theme::light);
  add("dark-theme", "&Dark", Theme::dark);
}

}  // namespace

void addViewMenu(const WindowParts& parts) {
  Commands& commands = parts.commands;
  Document& document = parts.workbench.document;
  QMenu* menu = commands.addMenu("&View");
  addComparisons(commands, document, menu);
  menu->addSeparator();
  addAids(parts, menu);
  menu->addSeparator();
  const auto fit = [&document] {
    document.changeView([](ViewSettings& view) {
      view.framings.clear();
      view.orbit = {};
    });
  };
  commands.add(menu, {"fit", "&Fit to window", {"F"}, fit});
  commands.add(menu, {"actual-size", "&100%", {"Ctrl+1"}, [parts] { parts.views->zoomToCells(); }});
  commands.add(menu, {"zoom-in", "Zoom &in", {"+"}, [parts] { parts.views->zoomBy(2); }})->setShortcuts({{"+"}, {"="}});
  commands.add(menu, {"zoom-out", "Zoom &out", {"-"}, [parts] { parts.views->zoomBy(0.5); }});
  menu->addSeparator();
  const auto next = [&document] { document.select((document.currentIndex() + 1) % document.works().size()); };
  commands.add(menu,
               {"next-file", "&Next file", {"Ctrl+Tab"}, next, [&document] { return document.works().size() > 1; }});
  const auto previous = [&document] {
    document.select((document.currentIndex() + document.works().size() - 1) % document.works().size());
  };
  commands.add(menu, {"previous-file", "&Previous file", {"Ctrl+Shift+Tab"}, previous, [&document] {
                        return document.works().size() > 1;
                      }});
  addThemes(commands, menu->addMenu("&Theme"));
}

}  // namespace diptych

#pragma once

class QAction;
class QTabBar;

namespace diptych {

class Document;

/// A tab for each open work, hidden while there is only one. A tab's cross selects its work and triggers `close`.
QTabBar* makeWorkTabs(Document& document, QAction* close);

}  // namespace diptych

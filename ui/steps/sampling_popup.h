#pragma once

class QWidget;

namespace diptych {

class Document;

/// Opens, below `anchor`, the settings that belong to the whole recipe: how it samples, and which draws it takes.
void showSamplingPopup(Document& document, QWidget* anchor);

}  // namespace diptych

#pragma once

#include <QIcon>
#include <QPalette>

namespace diptych {

/// An icon from `resources/icons`, drawn at any scale in a colour of whichever theme is current.
QIcon icon(const QString& name, QPalette::ColorRole role = QPalette::Text);

}  // namespace diptych

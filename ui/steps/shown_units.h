#pragma once

#include <QString>

#include "core/recipe/parameter.h"

// Recipes hold hertz, and people read megahertz. Other units are shown as they are.
namespace diptych {

std::string shownUnit(const std::string& unit);
/// Of a number or a range. A keyword or a mistake stays as it is.
std::string inShownUnit(const std::string& value, const std::string& unit);
/// The way back, for what was typed. It may end in "Hz", "kHz" or "MHz", and from ten thousand on it is hertz.
std::string fromShownUnit(const std::string& typed, const std::string& unit);

/// As it is read, such as "7 MHz" or "Delay and sum".
QString valueText(const Parameter& parameter, const std::string& value);

}  // namespace diptych

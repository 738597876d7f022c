#pragma once

#include <QPalette>

namespace diptych {

enum class Theme { system, light, dark };

/// The palette's roles by what the window uses them for.
namespace colour {
constexpr QPalette::ColorRole card = QPalette::AlternateBase;
constexpr QPalette::ColorRole canvas = QPalette::Dark;
constexpr QPalette::ColorRole border = QPalette::Mid;
constexpr QPalette::ColorRole faint = QPalette::Shadow;
constexpr QPalette::ColorRole muted = QPalette::PlaceholderText;
constexpr QPalette::ColorRole accent = QPalette::Highlight;
constexpr QPalette::ColorRole warning = QPalette::LinkVisited;
constexpr QPalette::ColorRole error = QPalette::BrightText;
}  // namespace colour

/// The colour of a role in the current theme.
QColor themed(QPalette::ColorRole role, double opacity = 1);

Theme savedTheme();
/// Restyles the application, and remembers the choice.
void setTheme(Theme theme);

}  // namespace diptych

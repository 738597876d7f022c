#pragma once

#include <QString>
#include <cstdint>
#include <filesystem>
#include <string>

// How names and numbers are put to people.
namespace diptych {

struct Description;
enum class Side;
template <class T>
struct BySide;

inline QString toQt(const std::string& text) { return QString::fromStdString(text); }
/// With `~` for the home folder, as people type it.
std::filesystem::path toPath(const QString& text);

/// "z-factor" becomes "Z factor".
QString titleOf(const std::string& name);
/// The last part of a path, or a sample's whole name.
QString shortName(const std::string& name);
/// That without its extensions or "sample:", to build other names on.
QString bareName(const std::string& name);
/// With a capital, unless it starts with the name of a file.
QString sentence(const std::string& text);
/// Rounded to some significant digits, but never in its whole part, with a true minus sign.
QString numberText(double number, int digits = 4);
/// What stands between a number and its unit: a space, except before a degree or per cent sign.
QString gapBefore(const QString& unit);
QString withUnit(const QString& number, const std::string& unit);
/// Such as "slope (°)"; may be empty.
QString quantityText(const Description& data);
/// A layer's name, or else "Before" and "After"; beside a layer, those are the input and the result.
QString sideTitle(const BySide<std::string>& layers, Side side);
/// The same within a line of text.
QString sideName(const BySide<std::string>& layers, Side side);
/// Such as "512 × 512 × 40, 3 channels".
QString sizeText(const Description& data);
QString bytesText(double bytes);
QString durationText(double seconds);
/// A tooltip that shows the text as it is, even if it looks like markup, and wraps it.
QString plainTip(const QString& text);

}  // namespace diptych

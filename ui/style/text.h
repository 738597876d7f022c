#pragma once

#include <QString>
#include <cstdint>
#include <filesystem>
#include <string>

// How names and numbers are put to people.
namespace diptych {

struct Description;

inline QString toQt(const std::string& text) { return QString::fromStdString(text); }
/// With `~` for the home folder, as people type it.
std::filesystem::path toPath(const QString& text);

/// "z-factor" becomes "Z factor".
QString titleOf(const std::string& name);
/// The last part of a path, or a sample's whole name.
QString shortName(const std::string& name);
/// That without its extensions or "sample:", to build other names on.
QString bareName(const std::string& name);
/// A message with a capital, unless it starts with the name of a file, and with the window's remedies for options.
QString sentence(const std::string& message);
/// Rounded to some significant digits, but never in its whole part, with a true minus sign.
QString numberText(double number, int digits = 4);
/// With a space between them, except before a degree or per cent sign.
QString withUnit(const QString& number, const std::string& unit);
/// Such as "slope (°)"; may be empty.
QString quantityText(const Description& data);
/// Such as "512 × 512 × 40, 3 channels".
QString sizeText(const Description& data);
QString bytesText(double bytes);
QString durationText(double seconds);
/// A tooltip that shows the text as it is, even if it looks like markup, and wraps it.
QString plainTip(const QString& text);

}  // namespace diptych

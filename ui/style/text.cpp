#include "ui/style/text.h"

#include <QDir>
#include <QLocale>
#include <algorithm>
#include <cmath>

#include "core/view/frame.h"

namespace diptych {

std::filesystem::path toPath(const QString& text) {
  return (text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text).toStdString();
}

QString titleOf(const std::string& name) {
  if (name == "crs") return "CRS";
  const QString words = toQt(name).replace('-', ' ');
  return words.left(1).toUpper() + words.mid(1);
}

QString shortName(const std::string& name) { return toQt(name).section('/', -1, -1, QString::SectionSkipEmpty); }

QString bareName(const std::string& name) {
  return shortName(name).remove("sample:").section('.', 0, 0, QString::SectionSkipEmpty);
}

QString sentence(const std::string& text) {
  const QString words = toQt(text);
  const bool isWord = std::ranges::all_of(words.section(' ', 0, 0), [](QChar letter) { return letter.isLetter(); });
  return isWord ? words.left(1).toUpper() + words.mid(1) : words;
}

QString numberText(double number, int digits) {
  const bool whole = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e10;
  const QString magnitude =
      QString::number(std::abs(number), whole ? 'f' : 'g', whole ? 0 : digits).replace("e-0", "e-");
  return number < 0 ? "−" + magnitude : magnitude;
}

QString gapBefore(const QString& unit) { return unit.isEmpty() || unit == "°" || unit == "%" ? "" : " "; }

QString withUnit(const QString& number, const std::string& unit) { return number + gapBefore(toQt(unit)) + toQt(unit); }

QString quantityText(const Description& data) {
  if (data.unit.empty() || data.quantity.empty()) return toQt(data.quantity + data.unit);
  return toQt(data.quantity + " (" + data.unit + ")");
}

QString sideName(const BySide<std::string>& layers, Side side) {
  if (!layers[side].empty()) return toQt(layers[side]);
  if (layers == BySide<std::string>{}) return side == Side::before ? "before" : "after";
  return side == Side::before ? inputLayer : "Result";
}

QString sideTitle(const BySide<std::string>& layers, Side side) {
  // The case of a layer's name is a part of it.
  const QString name = sideName(layers, side);
  return layers == BySide<std::string>{} ? titleOf(name.toStdString()) : name;
}

QString sizeText(const Description& data) {
  QString text = QString("%1 × %2").arg(data.grid.size[0]).arg(data.grid.size[1]);
  if (data.dimensions() == 3) text += QString(" × %1").arg(data.grid.size[2]);
  if (data.channels > 1) text += QString(", %1 channels").arg(data.channels);
  if (data.wavelengths > 1) text += QString(", %1 wavelengths").arg(data.wavelengths);
  if (data.frames > 1) text += QString(", %1 frames").arg(data.frames);
  return text;
}

QString bytesText(double bytes) {
  return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), bytes < 1e10 ? 1 : 0, QLocale::DataSizeSIFormat);
}

QString durationText(double seconds) {
  if (seconds < 1) return QString::number(seconds * 1000, 'f', seconds < 0.01 ? 1 : 0) + " ms";
  if (seconds < 90) return QString::number(seconds, 'f', seconds < 10 ? 1 : 0) + " s";
  return QString::number(seconds / 60, 'f', 0) + " min";
}

QString plainTip(const QString& text) {
  return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

}  // namespace diptych

#include "ui/style/text.h"

#include <QDir>
#include <QLocale>
#include <algorithm>
#include <cmath>

#include "core/data/description.h"

namespace diptych {

std::filesystem::path toPath(const QString& text) {
  return (text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text).toStdString();
}

QString titleOf(const std::string& name) {
  const QString words = toQt(name).replace('-', ' ');
  return words.left(1).toUpper() + words.mid(1);
}

QString shortName(const std::string& name) { return toQt(name).section('/', -1, -1, QString::SectionSkipEmpty); }

QString bareName(const std::string& name) {
  return shortName(name).remove("sample:").section('.', 0, 0, QString::SectionSkipEmpty);
}

QString sentence(const std::string& message) {
  constexpr std::array<std::pair<const char*, const char*>, 8> remedies{{
      {"folder, or pass --overwrite to start afresh", "folder, or tick Start afresh"},
      {"folder, or pass --overwrite", "folder, or tick Start afresh"},
      {", or pass --overwrite", ""},
      {"Pass --mosaic", "Tick that they are tiles of one map"},
      {"Pass --crs EPSG:4326", "Use File > Open again as, with the CRS EPSG:4326"},
      {"Pass --crs", "Give one with File > Open again as"},
      {"pass --exif ignore", "use File > Open again as"},
      {"with --kind", "with File > Open again as"},
  }};
  QString text = toQt(message);
  for (const auto& [option, remedy] : remedies) text.replace(option, remedy);
  const QString firstWord = text.section(' ', 0, 0);
  const bool isWord = std::ranges::all_of(firstWord, [](QChar letter) { return letter.isLetter(); });
  return isWord ? text.left(1).toUpper() + text.mid(1) : text;
}

QString numberText(double number, int digits) {
  const bool whole = std::abs(number) >= std::pow(10, digits - 1) && std::abs(number) < 1e10;
  const QString magnitude =
      QString::number(std::abs(number), whole ? 'f' : 'g', whole ? 0 : digits).replace("e-0", "e-");
  return number < 0 ? "−" + magnitude : magnitude;
}

QString withUnit(const QString& number, const std::string& unit) {
  return number + (unit.empty() || unit == "°" || unit == "%" ? "" : " ") + toQt(unit);
}

QString quantityText(const Description& data) {
  if (data.unit.empty() || data.quantity.empty()) return toQt(data.quantity + data.unit);
  return toQt(data.quantity + " (" + data.unit + ")");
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

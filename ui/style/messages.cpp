#include "ui/style/messages.h"

#include <QRegularExpression>
#include <QStringList>
#include <algorithm>

#include "kernels/runtime/error.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

std::string remedyText(const Remedy& remedy, About about) {
  const std::string openAgain = about == About::input ? "File > Open again as" : "Open again as in the layer's menu";
  switch (remedy.setting) {
    case Remedy::Setting::none: break;
    case Remedy::Setting::overwrite: return "Choose another name.";
    case Remedy::Setting::startAfresh: return "Choose another folder, or tick Start afresh.";
    case Remedy::Setting::mosaic: return "Tick that they are tiles of one map.";
    case Remedy::Setting::crs: return "Give one with " + openAgain + ".";
    case Remedy::Setting::crsInDegrees: return "Use " + openAgain + ", with the CRS EPSG:4326.";
    case Remedy::Setting::exif: return "If the labels were drawn on the picture as stored, use " + openAgain + ".";
    case Remedy::Setting::kind: return "Check the order of the steps, or say what the input is with " + openAgain + ".";
    case Remedy::Setting::labels: return "Open them with File > Open labels.";
    case Remedy::Setting::layers: return "Add a file with File > Add layer, or name an earlier step.";
  }
  return remedy.text;
}

/// Leaves of each quoted path the file's name, with as many folders as tell it from the others.
QString withShortPaths(QString text) {
  static const QRegularExpression quoted(R"((?<=^'|[ (]')/[^']+(?='(?:$|[ .,;:)])))");
  QStringList paths;
  for (const QRegularExpressionMatch& match : quoted.globalMatch(text)) paths << match.captured();
  for (const QString& path : paths) {
    const auto ending = [](const QString& whole, int parts) {
      return whole.section('/', -parts, -1, QString::SectionSkipEmpty);
    };
    int parts = 1;
    const auto looksAlike = [&](const QString& other) {
      return other != path && ending(other, parts) == ending(path, parts);
    };
    while (parts < path.count('/') && std::ranges::any_of(paths, looksAlike)) ++parts;
    if (!ending(path, parts).isEmpty()) text.replace("'" + path + "'", "'" + ending(path, parts) + "'");
  }
  return text;
}

}  // namespace

QString sentence(const Message& message, About about) {
  Message worded = message;
  worded.remedy.text = remedyText(message.remedy, about);
  return withShortPaths(sentence(worded.text()));
}

QString sentence(const std::exception& error, About about) {
  const auto* own = dynamic_cast<const Error*>(&error);
  return sentence(own != nullptr ? own->message() : Message{.cause = error.what()}, about);
}

QString sentences(const std::vector<Message>& messages, About about) {
  QStringList lines;
  for (const Message& message : messages) lines << sentence(message, about);
  return lines.join('\n');
}

}  // namespace diptych

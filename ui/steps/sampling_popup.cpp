#include "ui/steps/sampling_popup.h"

#include <QRegularExpression>
#include <charconv>
#include <cmath>

#include "core/data/text.h"
#include "kernels/runtime/error.h"
#include "ui/controls/widgets.h"
#include "ui/model/document.h"
#include "ui/steps/parameter_row.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

struct RecipeSetting {
  Parameter parameter;
  std::function<std::string(const Recipe&)> read;
  /// Throws a usage error.
  std::function<void(Recipe&, const std::string&)> write;
};

std::uint64_t parseWhole(const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != 0) throw usageError("'" + text + "' is not a whole number in range.");
  return number;
}

/// A comma alone is a decimal one here, so the fills of channels have a blank or a semicolon between them.
std::string withCommas(const std::string& typed) {
  const QStringList parts =
      toQt(typed).split(QRegularExpression(R"(,?\s+|\s*;\s*)"), Qt::SkipEmptyParts).replaceInStrings(",", ".");
  return typed == "auto" ? "" : parts.join(',').toStdString();
}

Parameter choice(const std::string& name, const std::string& help, const std::string& initial,
                 std::vector<std::string> choices) {
  return {.name = name, .type = ParameterType::choice, .help = help, .initial = initial, .choices = std::move(choices)};
}

Parameter text(const std::string& name, const std::string& help, const std::string& initial) {
  return {.name = name, .type = ParameterType::text, .help = help, .initial = initial};
}

std::vector<RecipeSetting> settings(bool withLabels) {
  using Text = const std::string&;
  std::vector<RecipeSetting> all{
      {choice("interpolation", "How geometric steps read between cells.", "linear", {"nearest", "linear", "cubic"}),
       [](const Recipe& r) { return toText(r.sampling.interpolation); },
       [](Recipe& r, Text value) { r.sampling.interpolation = parseInterpolation(value); }},
      {choice("border", "What lies beyond the edge.", "constant", {"constant", "nearest", "reflect", "mirror", "wrap"}),
       [](const Recipe& r) { return toText(r.sampling.border); },
       [](Recipe& r, Text value) { r.sampling.border = parseBorder(value); }},
      {text("fill",
            "The constant beyond the edge, or one for each channel as in 0; 5. By default 0 for pictures, the minimum "
            "for volumes, else nodata.",
            "auto"),
       [](const Recipe& r) {
         return fillText(r.sampling).empty() ? "auto" : join(split(fillText(r.sampling), ","), "; ");
       },
       [](Recipe& r, Text value) { setFill(r.sampling, withCommas(value)); }},
      {text("seed", "Chooses the series of random samples.", "0"),
       [](const Recipe& r) { return std::to_string(r.seed); },
       [](Recipe& r, Text value) { r.seed = parseWhole(value); }},
      {text("sample", "Which sample of the series.", "0"), [](const Recipe& r) { return std::to_string(r.sample); },
       [](Recipe& r, Text value) { r.sample = parseWhole(value); }},
      {text("key", "An input's relative name in a batch, to see the samples that the batch made of it.", ""),
       [](const Recipe& r) { return r.key; }, [](Recipe& r, Text value) { r.key = value; }}};
  if (!withLabels) return all;
  all.insert(
      all.begin() + 3,
      {{choice("labels", "The nearest label, or the one with the most weight around.", "nearest", {"nearest", "vote"}),
        [](const Recipe& r) { return toText(r.sampling.labelInterpolation); },
        [](Recipe& r, Text value) { r.sampling.labelInterpolation = parseLabelInterpolation(value); }},
       {text("label-fill", "The label beyond the edge.", "0"),
        [](const Recipe& r) { return std::to_string(r.sampling.labelFill); },
        [](Recipe& r, Text value) { r.sampling.labelFill = parseLabelFill(value); }}});
  return all;
}

}  // namespace

void showSamplingPopup(Document& document, QWidget* anchor) {
  auto* popup = new QFrame(anchor->window(), Qt::Popup);
  popup->setObjectName("popup");
  popup->setAttribute(Qt::WA_DeleteOnClose);
  popup->setFixedWidth(290);
  QVBoxLayout* column = makeColumn(popup, 4);
  column->setContentsMargins(12, 10, 6, 10);
  QLabel* error = makeNote("error");
  for (const RecipeSetting& setting : settings(document.inputs().labels.has_value())) {
    auto* row = new ParameterRow(setting.parameter);
    column->addWidget(row);
    const auto refresh = [&document, row, setting] { row->showValue(setting.read(document.recipe()), ""); };
    refresh();
    QObject::connect(&document, &Document::recipeChanged, row, refresh);
    QObject::connect(row, &ParameterRow::edited, row, [&document, error, setting](const std::string& value) {
      try {
        document.edit(
            [&](Edits& edits) { setting.write(edits.recipe, value.empty() ? setting.parameter.initial : value); });
        setNote(error, {});
      } catch (const Error& wrong) {
        setNote(error, sentence(wrong));
      }
    });
  }
  column->addWidget(error);
  popup->move(anchor->mapToGlobal(anchor->rect().bottomRight()) + QPoint(-popup->width(), 6));
  popup->show();
}

}  // namespace diptych

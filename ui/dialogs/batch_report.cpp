#include "ui/dialogs/batch_report.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QTextEdit>
#include <algorithm>

#include "core/batch/items.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/style/messages.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

void showReport(QWidget* window, const QString& counts, const std::vector<Message>& remarks) {
  FormDialog* dialog = ask(window, "Batch", counts, "Close");
  dialog->buttons()->button(QDialogButtonBox::Cancel)->hide();
  QStringList lines;
  // With their whole paths, since inputs in several subfolders may share a name.
  for (const Message& remark : remarks)
    lines << (remark.file.empty() ? "" : toQt(remark.file) + "\n") + sentence(remark);
  auto* list = new QTextEdit;
  list->setAccessibleName("Failures and warnings");
  list->setReadOnly(true);
  list->setPlainText(lines.join("\n\n"));
  dialog->form()->addRow(list);
  dialog->resize(720, 440);
}

}  // namespace

Notice runAndReport(const Batch& batch, const Job& job, QWidget* window) {
  std::vector<Message> remarks, warnings;
  const auto keepIn = [](std::vector<Message>& list) { return [&list](const Message& one) { list.push_back(one); }; };
  const BatchReport report = runBatch(batch, {.onWarning = keepIn(warnings), .onFailure = keepIn(remarks)}, job);
  const QString counts = QString("Batch done: %1 written, %2 already there, %3 failed.")
                             .arg(report.written)
                             .arg(report.alreadyThere)
                             .arg(report.failed);
  if (remarks.empty() && warnings.empty()) return {Notice::Level::news, counts};
  Notice notice{remarks.empty() ? Notice::Level::warning : Notice::Level::error};
  std::ranges::sort(remarks, {}, &Message::text);
  std::ranges::copy(warnings, std::back_inserter(remarks));
  constexpr std::ptrdiff_t mostInNotice = 2;
  const std::ptrdiff_t shown = std::min(std::ssize(remarks), mostInNotice);
  notice.text = counts + "\n" + sentences({remarks.begin(), remarks.begin() + shown});
  if (shown < std::ssize(remarks)) {
    notice.actionText = QString("Show all %1").arg(remarks.size());
    notice.action = [=] { showReport(window, counts, remarks); };
  }
  return notice;
}

Notice countInputs(const Batch& batch) {
  Warnings ignored;
  const std::vector<BatchItem> items = detail::findItems(batch, ignored);
  if (items.size() == 1 && !inputExists(items.front().input))
    return {Notice::Level::warning, "There is no " + shortName(items.front().input) + "."};
  Notice notice{Notice::Level::news, items.size() == 1 ? "1 input" : QString("%1 inputs").arg(items.size())};
  const auto noteLack = [&](const QString& what, const auto& lacksIt) {
    const std::int64_t count = std::ranges::count_if(items, lacksIt);
    if (count == 0) return;
    notice.level = Notice::Level::warning;
    notice.text += QString("; %1 without %2 will fail").arg(count).arg(what);
  };
  if (!batch.labelsFolder.empty()) noteLack("labels", [](const BatchItem& item) { return item.labels.empty(); });
  for (const auto& [name, file] : items.front().layers)
    noteLack("the layer " + toQt(name), [&](const BatchItem& item) { return item.layers.at(name).empty(); });
  notice.text += ".";
  return notice;
}

}  // namespace diptych

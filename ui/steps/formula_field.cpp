#include "ui/steps/formula_field.h"

#include <QAbstractItemView>
#include <QAbstractTextDocumentLayout>
#include <QCompleter>
#include <QKeyEvent>
#include <QMimeData>
#include <QStandardItemModel>
#include <algorithm>

#include "core/steps/layers/formula_text.h"
#include "ui/style/text.h"
#include "ui/style/theme.h"

namespace diptych {
namespace {

/// What a completion inserts. It shows its usage.
constexpr int insertedRole = Qt::UserRole;
constexpr int completionsWidth = 220;

bool isNameLetter(QChar letter) { return letter.isLetterOrNumber() || letter == '_'; }

}  // namespace

FormulaField::FormulaField(const QString& name)
    : words_(new QStandardItemModel(this)), completer_(new QCompleter(words_, this)) {
  setAccessibleName(name);
  setAcceptRichText(false);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setTabChangesFocus(true);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  document()->setDocumentMargin(2);
  connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this, [this](QSizeF size) {
    ensurePolished();
    setFixedHeight(qCeil(size.height()) + contentsMargins().top() + contentsMargins().bottom());
  });
  connect(this, &QTextEdit::textChanged, this, &FormulaField::markMistake);

  completer_->setWidget(this);
  completer_->setCompletionRole(insertedRole);
  completer_->setCaseSensitivity(Qt::CaseInsensitive);
  completer_->popup()->setObjectName("completions");
  connect(completer_, qOverload<const QModelIndex&>(&QCompleter::activated), this, &FormulaField::complete);
}

void FormulaField::showFormula(const std::string& formula, const std::vector<std::string>& layers) {
  const bool isTyping = toPlainText() != value_;
  value_ = toQt(formula);
  if (std::exchange(layers_, layers) != layers) {
    listWords();
    markMistake();
  }
  if (!isTyping && toPlainText() != value_) setPlainText(value_);
}

void FormulaField::enter() {
  const QString typed = toPlainText();
  if (std::exchange(value_, typed) != typed) Q_EMIT entered(typed.trimmed().toStdString());
}

void FormulaField::listWords() {
  words_->clear();
  const auto add = [this](const QString& shown, const QString& inserted, const QString& help) {
    auto* item = new QStandardItem(shown);
    item->setData(inserted, insertedRole);
    item->setToolTip(plainTip(help));
    words_->appendRow(item);
  };
  for (const std::string& layer : layers_) add(toQt(layer), toQt(layer), "A layer");
  for (const auto& [word, usage, help] : formulaWords()) {
    if (isNameLetter(toQt(word).front()))
      add(toQt(usage), toQt(usage.starts_with(word + "(") ? word + "(" : word), toQt(help));
  }
}

void FormulaField::markMistake() {
  const QByteArray bytes = toPlainText().toUtf8();
  const std::optional<FormulaMistake> mistake =
      bytes.trimmed().isEmpty() ? std::nullopt : findMistake(bytes.toStdString(), layers_);
  QList<ExtraSelection> marks;
  if (mistake) {
    const auto positionOf = [&](std::size_t offset) {
      return static_cast<int>(QString::fromUtf8(bytes.left(static_cast<qsizetype>(offset))).size());
    };
    // What is missing at the end is marked on the last letter.
    const int end = positionOf(mistake->offset + std::max<std::size_t>(mistake->length, 1));
    ExtraSelection& mark = marks.emplace_back(QTextCursor(document()));
    mark.cursor.setPosition(std::min(positionOf(mistake->offset), end - 1));
    mark.cursor.setPosition(end, QTextCursor::KeepAnchor);
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    mark.format.setUnderlineColor(themed(colour::error));
    mark.format.setBackground(themed(colour::error, 0.18));
  }
  setExtraSelections(marks);
}

QTextCursor FormulaField::wordBeingTyped() const {
  QTextCursor cursor = textCursor();
  const int end = cursor.position();
  int start = end;
  while (start > 0 && isNameLetter(document()->characterAt(start - 1))) --start;
  cursor.setPosition(start);
  cursor.setPosition(end, QTextCursor::KeepAnchor);
  return cursor;
}

void FormulaField::offerCompletions(bool evenForNothing) {
  const QString word = wordBeingTyped().selectedText();
  completer_->setCompletionPrefix(word);
  // After a whole name, such as the "a" that "abs" starts with too, Enter must enter the formula.
  const bool isWhole = !words_->match(words_->index(0, 0), insertedRole, word, 1, Qt::MatchExactly).isEmpty();
  if (completer_->completionCount() == 0 || (!evenForNothing && (word.isEmpty() || isWhole)))
    return completer_->popup()->hide();
  QRect below = cursorRect();
  below.setWidth(completionsWidth);
  completer_->complete(below.translated(0, 6));
  completer_->popup()->setCurrentIndex(completer_->completionModel()->index(0, 0));
}

void FormulaField::complete(const QModelIndex& word) {
  QTextCursor cursor = wordBeingTyped();
  cursor.insertText(word.data(insertedRole).toString());
  setTextCursor(cursor);
}

void FormulaField::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
  // The completer acts on what is left to it.
  if (completer_->popup()->isVisible() && (isEnter || key == Qt::Key_Tab || key == Qt::Key_Escape))
    return event->ignore();
  if (key == Qt::Key_Escape && toPlainText() != value_) return setPlainText(value_);
  if (key == Qt::Key_Space && event->modifiers() & Qt::ControlModifier) return offerCompletions(true);
  if (isEnter) {
    enter();
    // Undo should then mean the recipe's history, so the keyboard goes to the step. A mistake keeps it here.
    QWidget* step = parentWidget();
    while (step != nullptr && step->focusPolicy() != Qt::StrongFocus) step = step->parentWidget();
    if (step != nullptr && extraSelections().isEmpty()) step->setFocus();
    return;
  }
  const QString before = toPlainText();
  QTextEdit::keyPressEvent(event);
  if (toPlainText() != before || completer_->popup()->isVisible()) offerCompletions(false);
}

// Tab takes a completion while there is one.
bool FormulaField::focusNextPrevChild(bool next) {
  return !completer_->popup()->isVisible() && QTextEdit::focusNextPrevChild(next);
}

void FormulaField::focusOutEvent(QFocusEvent* event) {
  QTextEdit::focusOutEvent(event);
  // Not while the completions, a menu or another program merely borrow the keyboard.
  if (window()->focusWidget() != this) enter();
}

void FormulaField::insertFromMimeData(const QMimeData* source) { insertPlainText(source->text().replace('\n', ' ')); }

}  // namespace diptych

#pragma once

#include <QTextEdit>
#include <vector>

#include "ui/controls/typed_field.h"

class QCompleter;
class QStandardItemModel;

namespace diptych {

/// A field for a formula. It grows with its text, completes names, and underlines the first mistake.
class FormulaField : public QTextEdit, public TypedField {
  Q_OBJECT

 public:
  explicit FormulaField(const QString& name);

  /// Leaves the text alone while the user is typing.
  void showFormula(const std::string& formula, const std::vector<std::string>& layers);
  void enter() override;

 Q_SIGNALS:
  void entered(const std::string& formula);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  bool focusNextPrevChild(bool next) override;
  void focusOutEvent(QFocusEvent* event) override;
  void insertFromMimeData(const QMimeData* source) override;

 private:
  void listWords();
  void markMistake();
  /// Selects the part of a name that lies before the cursor.
  QTextCursor wordBeingTyped() const;
  void offerCompletions(bool evenForNothing);
  void complete(const QModelIndex& word);

  QString value_;
  std::vector<std::string> layers_;
  QStandardItemModel* words_;
  QCompleter* completer_;
};

}  // namespace diptych

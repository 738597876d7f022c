#include "ui/dialogs/form_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <algorithm>

#include "ui/controls/widgets.h"
#include "ui/dialogs/file_dialogs.h"

namespace diptych {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& verb)
    : QDialog(parent->window()),
      form_(new QFormLayout),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Cancel)),
      go_(buttons_->addButton(verb, QDialogButtonBox::AcceptRole)) {
  setWindowTitle(title);
  setAttribute(Qt::WA_DeleteOnClose);
  setMinimumWidth(520);
  form_->setHorizontalSpacing(14);
  form_->setVerticalSpacing(8);
  QVBoxLayout* column = makeColumn(this, 14);
  column->setContentsMargins(18, 18, 18, 14);
  column->addLayout(form_, 1);
  column->addWidget(buttons_);
  go_->setDefault(true);
  buttons_->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
  connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
  parentWidget()->installEventFilter(this);
}

// A window does not grow by itself for text that wraps.
bool FormDialog::event(QEvent* event) {
  if (event->type() == QEvent::LayoutRequest && isVisible())
    resize(width(), std::max(height(), heightForWidth(width())));
  return QDialog::event(event);
}

// The buttons were made first, so Qt would start there.
void FormDialog::showEvent(QShowEvent* event) {
  QDialog::showEvent(event);
  if (event->spontaneous()) return;
  for (QWidget* widget = nextInFocusChain(); widget != this; widget = widget->nextInFocusChain()) {
    const bool takesKeys = widget->isVisibleTo(this) && widget->isEnabled() && widget->focusPolicy() & Qt::TabFocus;
    if (takesKeys && widget->window() == this && !buttons_->isAncestorOf(widget)) return widget->setFocus();
  }
}

// A question at start-up can come before the window manager has placed the window that it belongs over.
bool FormDialog::eventFilter(QObject* watched, QEvent* event) {
  if (watched != parent()) return QDialog::eventFilter(watched, event);
  if (isVisible() && (event->type() == QEvent::Move || event->type() == QEvent::Resize)) {
    move(parentWidget()->frameGeometry().center() - rect().center());
  }
  return false;
}

FormDialog* ask(QWidget* parent, const QString& title, const QString& question, const QString& verb) {
  auto* dialog = new FormDialog(parent, title, verb);
  QLabel* text = makeLabel(question);
  text->setWordWrap(true);
  dialog->form()->addRow(text);
  dialog->open();
  return dialog;
}

QLineEdit* FormDialog::addTextRow(const QString& label, const QString& placeholder) {
  auto* field = new QLineEdit;
  field->setAccessibleName(label);
  field->setPlaceholderText(placeholder);
  form_->addRow(label, field);
  return field;
}

QLineEdit* FormDialog::addPathRow(const QString& label, QFileDialog::FileMode mode) {
  const auto field = std::make_shared<QLineEdit*>();
  return *field = addPathRow(label, [=, this] {
    askForFiles(this, label, mode, {}, [field](const QString& path) { (*field)->setText(path); });
  });
}

QLineEdit* FormDialog::addFileOrFolderRow(const QString& label) {
  auto* menu = new QMenu(this);
  QLineEdit* field = addPathRow(label, [menu] { menu->popup(QCursor::pos()); });
  for (const QFileDialog::FileMode mode : {QFileDialog::ExistingFile, QFileDialog::Directory}) {
    menu->addAction(mode == QFileDialog::Directory ? "A folder…" : "A file…", this, [=, this] {
      askForFiles(this, label, mode, {}, [field](const QString& path) { field->setText(path); });
    });
  }
  return field;
}

QLineEdit* FormDialog::addPathRow(const QString& label, const std::function<void()>& browse) {
  auto* field = new QLineEdit;
  field->setAccessibleName(label);
  QToolButton* button = makeIconButton("open", "Browse");
  connect(button, &QToolButton::clicked, this, browse);
  QHBoxLayout* row = makeRow();
  row->addWidget(field);
  row->addWidget(button);
  form_->addRow(label, row);
  return field;
}

}  // namespace diptych

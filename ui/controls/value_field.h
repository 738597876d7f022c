#pragma once

#include <QLineEdit>

#include "ui/controls/typed_field.h"

namespace diptych {

/// A field for a typed value, with its unit inside it.
class ValueField : public QLineEdit, public TypedField {
  Q_OBJECT

 public:
  enum class Content {
    text,
    number,  ///< Or a range or a keyword. A decimal comma is read as a point.
  };

  ValueField(const QString& name, Content content);

  void setUnit(const QString& unit);
  /// Does nothing while the user is typing.
  void setValue(const QString& value);
  void enter() override { Q_EMIT editingFinished(); }

 Q_SIGNALS:
  void entered(const std::string& value);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QString unit_, value_;
};

}  // namespace diptych

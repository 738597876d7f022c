#pragma once

#include <QWidget>
#include <functional>
#include <vector>

#include "core/recipe/parameter.h"

class QLabel;
class QMenu;
class QHBoxLayout;

namespace diptych {

class ValueField;

/// The controls for one parameter, made from its declaration. They read and write its value as text.
class ParameterRow : public QWidget {
  Q_OBJECT

 public:
  /// The title is by default made from the parameter's name.
  explicit ParameterRow(Parameter parameter, QString title = {});

  const Parameter& parameter() const { return parameter_; }
  /// An empty value stands for the default. `drawn` is what its ranges took, or what a search found.
  void showValue(const std::string& value, const std::string& drawn);

 Q_SIGNALS:
  /// An empty value asks for the default.
  void edited(const std::string& value);
  void draggingChanged(bool dragging);

 private:
  QHBoxLayout* addLine(const QString& label);
  void addNumber(int component, const QString& label);
  QWidget* makeChoice();
  ValueField* makeField();
  QWidget* makeOpenChoice();
  void addKeywords(QMenu* menu);
  QWidget* makeSwitch();
  void addText(QHBoxLayout* line);
  void finishLine(QHBoxLayout* line, bool withMenu);
  void fillMenu(QMenu* menu);
  int componentCount() const;
  void setComponent(int component, const std::string& text);
  void setRandom(bool random);
  void setPercentile(bool percentile);
  bool isPercentile() const { return parameter_.takesPercent && value_.ends_with('%'); }

  Parameter parameter_;
  std::string value_, drawn_;
  std::vector<QLabel*> labels_;
  std::vector<std::function<void()>> refreshers_;
};

/// True if two declarations would get the same controls.
bool looksTheSame(const Parameter& a, const Parameter& b);

}  // namespace diptych

#pragma once

#include <QWidget>

#include "core/view/figure_options.h"

class QCheckBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace diptych {

class ChoiceBox;
class Document;

/// The choices of a figure, as far as they apply to a document. Size, paper and type are kept for the next time.
class FigureForm : public QWidget {
  Q_OBJECT

 public:
  FigureForm(const Document& document, bool offersSolid, bool isZoomedIn);

  detail::FigureOptions options() const;
  /// "pdf", "svg" or "png".
  QString extension() const;
  void remember() const;

 Q_SIGNALS:
  void changed();

 private:
  ChoiceBox* addChoice(const QString& name, const QStringList& texts, int current);
  QSpinBox* addNumber(const QString& name, const QString& unit, int least, int most, int value);
  QCheckBox* makeSwitch(const QString& text, bool isOn);
  void addSides(const Document& document, detail::FigureSides chosen);
  void addViews(const Document& document, const std::vector<std::string>& chosen, bool offersSolid);
  void addParts(const Document& document, const detail::FigureParts& chosen);

  QFormLayout* form_;
  QLineEdit* title_;
  ChoiceBox *sides_ = nullptr, *area_ = nullptr, *paper_ = nullptr, *format_ = nullptr;
  QSpinBox *width_ = nullptr, *height_ = nullptr, *dpi_ = nullptr;
  std::vector<std::pair<std::string, QCheckBox*>> views_;
  std::vector<std::pair<bool detail::FigureParts::*, QCheckBox*>> parts_;
};

}  // namespace diptych

#pragma once

#include <QWidget>
#include <vector>

#include "core/workspace/branches.h"

class QLabel;

namespace diptych {

class ChoiceBox;

/// A labelled drop-down of the layers that a step can read. For a list there is one for each, and one to add to it.
class LayerPicker : public QWidget {
  Q_OBJECT

 public:
  /// `nothing` is the entry for no layer.
  LayerPicker(const QString& title, QString nothing, bool takesSeveral);

  /// A name that is not among the choices is still shown, so that the step's mistake can be seen.
  void showLayers(const std::vector<std::string>& names, std::vector<detail::LayerChoice> choices,
                  const Recipe& recipe);

 Q_SIGNALS:
  void picked(const std::vector<diptych::detail::LayerChoice>& layers);

 private:
  void addBox();
  void announce();

  QString nothing_;
  bool takesSeveral_;
  QLabel* label_;
  std::vector<ChoiceBox*> boxes_;
  std::vector<detail::LayerChoice> choices_;
};

}  // namespace diptych

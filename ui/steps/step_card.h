#pragma once

#include <QFrame>
#include <functional>
#include <vector>

#include "ui/steps/layer_controls.h"
#include "ui/steps/role_controls.h"

class QCheckBox;
class QLabel;
class QLayout;
class QToolButton;

namespace diptych {

class ParameterRow;
struct Step;
struct StepType;
struct Workbench;

/// Shows and edits the step at one position of the recipe.
class StepCard : public QFrame {
  Q_OBJECT

 public:
  StepCard(Workbench& workbench, std::size_t index);

  /// False once the step at its position needs other controls.
  bool stillFits() const;
  void refresh();
  /// To its title and a line of its values. What it has to warn of stays in sight.
  void setFolded(bool folded);

 Q_SIGNALS:
  /// The card is being dragged by its title to a height in its parent.
  void dragged(int y, bool dropped);
  void moveRequested(std::size_t to);
  void foldRequested(bool folded);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  const Step& step() const;
  std::vector<Parameter> offeredParameters() const;
  QLayout* makeHeader();
  void addRows();
  void addRow(const Parameter& parameter);
  /// Returns true if any is in sight.
  bool refreshRows(const StepOutcome& outcome);
  void refreshNotes(const StepOutcome& outcome);
  QString summary() const;
  void editStep(const std::function<void(Step&)>& change);
  void remove();
  void toggleShownResult();

  Workbench& workbench_;
  std::size_t index_;
  const StepType& type_;
  QCheckBox* enabled_ = nullptr;
  QWidget* body_;
  QToolButton *more_ = nullptr, *fold_ = nullptr;
  QLabel *name_, *remarks_, *unused_, *warnings_, *error_;
  LayerControl source_, naming_;
  std::vector<Parameter> parameters_;
  std::vector<ParameterRow*> rows_;
  std::vector<std::pair<Parameter, LayerControl>> layerControls_;
  std::vector<RoleControl> roleControls_;
  std::optional<QPoint> pressedAt_;
  bool dragging_ = false, folded_ = false;
};

}  // namespace diptych

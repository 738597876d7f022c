#pragma once

#include <QPointer>
#include <QScrollArea>
#include <set>
#include <string>
#include <vector>

class QLabel;
class QVBoxLayout;

namespace diptych {

class StepCard;
struct Workbench;

/// A card for each step of the recipe, in an order that dragging changes.
class StepList : public QScrollArea {
 public:
  explicit StepList(Workbench& workbench);

 private:
  void matchRecipe();
  void keepInSight();
  StepCard* makeCard(std::size_t index);
  void dragStep(std::size_t from, int y, bool dropped);
  void moveStep(std::size_t from, std::size_t to);

  Workbench& workbench_;
  QVBoxLayout* column_;
  QLabel* hint_;
  QWidget* dropLine_;
  std::vector<StepCard*> cards_;
  std::set<std::string> folded_;  ///< By the steps' ids, which outlast their cards.
  QPointer<QWidget> followed_;    ///< The card that was added or went wrong last, until the user turns elsewhere.
};

}  // namespace diptych

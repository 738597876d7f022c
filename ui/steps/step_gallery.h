#pragma once

#include <QFrame>
#include <vector>

#include "core/workspace/offers.h"

class QLabel;
class QLineEdit;

namespace diptych {

class ChoiceBox;
class TileList;
struct Workbench;

/// A popup that shows each step that could come next, applied to the user's data, and adds the chosen one.
class StepGallery : public QFrame {
 public:
  /// Opens below `anchor`, and deletes itself when closed.
  StepGallery(Workbench& workbench, QWidget* anchor);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;

 private:
  void listSources();
  void listOffers();
  void filter(const QString& words);
  void add(int tile);

  Workbench& workbench_;
  std::vector<Offer> offers_;
  std::vector<detail::Refusal> refusals_;
  std::vector<detail::LayerChoice> sources_;  ///< Of the entries of `source_` after its first.
  QLineEdit* search_;
  ChoiceBox* source_;
  TileList* tiles_;
  QLabel* help_;
};

}  // namespace diptych

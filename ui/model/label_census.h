#pragma once

#include <QObject>

#include "core/workspace/zones.h"

namespace diptych {

struct Workbench;

/// Counts and measures the labels on show, for as long as a widget that lists them is in sight.
class LabelCensus : public QObject {
  Q_OBJECT

 public:
  LabelCensus(Workbench& workbench, QObject* parent);

  /// The result if it is labels, or else the input's labels; null if neither is on show.
  const Description* labels() const;
  /// Null while it is being made, or cannot be.
  const std::shared_ptr<const detail::ZoneTable>& table() const { return table_; }
  /// Why there is none.
  const QString& status() const { return status_; }
  /// The table's frame, wavelength and channel that are on show.
  detail::GroupKey shownKey() const;

  void serve(QWidget* widget);
  /// In a volume the slices meet at it. A plane has no crosshair, and so is enlarged around it.
  void goTo(const detail::GroupRow& object);

 Q_SIGNALS:
  void changed();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void refresh();
  void forget();
  void measure();

  Workbench& workbench_;
  std::vector<QWidget*> served_;
  std::optional<Recipe> asked_;
  std::uint64_t serial_ = 0;
  std::shared_ptr<const detail::ZoneTable> table_;
  QString status_;
};

}  // namespace diptych

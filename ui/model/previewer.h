#pragma once

#include <QObject>
#include <memory>

#include "core/view/frame.h"

namespace diptych {

/// Of the deformed grid, in a view or a figure.
constexpr double gridLinesDown = 20;

class Document;
class Jobs;

/// Keeps a frame of the document up to date, for the slices that the views ask for.
class Previewer : public QObject {
  Q_OBJECT

 public:
  Previewer(Document& document, Jobs& jobs);

  void setSlices(std::vector<SliceRequest> slices);
  /// Takes the automatic contrast from what is visible now.
  void releaseContrast();

  /// What the next frame is to show. The views must have asked for their slices.
  FrameRequest currentRequest() const;
  /// The newest frame of the current inputs, which may be of an earlier recipe or camera; or null.
  const std::shared_ptr<const Frame>& frame() const { return frame_; }
  /// True if the frame is final and of things as they stand.
  bool isCurrent() const;
  /// True if it is of things as they stand and nothing is missing from it, though it may be approximate.
  bool isComplete() const;
  /// Why the newest request has no frame; empty unless it failed.
  const QString& failure() const { return failure_; }

 Q_SIGNALS:
  /// There is a new frame, or none, or a failure.
  void frameChanged();

 private:
  void refreshSoon();
  void refresh();
  void take(std::shared_ptr<const Frame> frame, std::uint64_t serial);

  Document& document_;
  Jobs& jobs_;
  std::vector<SliceRequest> slices_;
  std::map<std::string, Interval> heldRanges_;
  std::optional<FrameRequest> requested_;
  std::shared_ptr<const Frame> frame_;
  QString failure_;
  std::uint64_t requestedSerial_ = 0, shownSerial_ = 0;
  bool refreshQueued_ = false;
};

}  // namespace diptych

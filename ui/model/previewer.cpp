#include "ui/model/previewer.h"

#include "core/view/composite.h"
#include "ui/model/document.h"
#include "ui/model/jobs.h"

namespace diptych {

Previewer::Previewer(Document& document, Jobs& jobs) : document_(document), jobs_(jobs) {
  connect(&document, &Document::inputsChanged, this, [this] {
    jobs_.cancel(Channel::slices);
    heldRanges_.clear();
    requested_.reset();
    failure_.clear();
    frame_ = nullptr;
    shownSerial_ = ++requestedSerial_;  // Frames of the old inputs may still be on their way.
    Q_EMIT frameChanged();
  });
  connect(&document, &Document::recipeChanged, this, [this] {
    // Only the range of a file on the side of before does not depend on the steps.
    const std::string& before = document_.shownLayers().before;
    const bool isFile = before.empty() || document_.inputs().layers.contains(before);
    const std::string steady = isFile && frame_ ? frame_->legends.before.subject : "";
    std::erase_if(heldRanges_, [&](const auto& held) { return held.first.substr(0, held.first.rfind('#')) != steady; });
  });
  connect(&document, &Document::changed, this, &Previewer::refreshSoon);
  connect(&jobs, &Jobs::deviceChanged, this, [this] {
    requested_.reset();
    refreshSoon();
  });
}

void Previewer::setSlices(std::vector<SliceRequest> slices) {
  slices_ = std::move(slices);
  refreshSoon();
}

void Previewer::releaseContrast() {
  heldRanges_.clear();
  refreshSoon();
}

bool Previewer::isCurrent() const { return isComplete() && frame_->final; }

bool Previewer::isComplete() const {
  return frame_ && frame_->complete && shownSerial_ == requestedSerial_ &&
         (!refreshQueued_ || currentRequest() == requested_);
}

FrameRequest Previewer::currentRequest() const {
  const ViewSettings& view = document_.view();
  const bool comparable = document_.sidesAreComparable();
  const double height =
      std::ranges::max(slices_, {}, [](const SliceRequest& s) { return s.camera.height; }).camera.height;
  return {.recipe = document_.shownRecipe(),
          .slices = slices_,
          .compare = document_.compare(),
          .frame = view.frame,
          .wavelength = view.wavelength,
          .channel = view.channel,
          .labels = view.labelOpacity > 0 || document_.output().kind == Kind::labels,
          .gridSpacing = view.deformedGrid && comparable ? height / gridLinesDown : 0,
          .looks = document_.edits().looks,
          .heldRanges = heldRanges_,
          .layers = document_.shownLayers(),
          .linked = view.linked,
          .labelLook = view.labelLook};
}

// One change often comes as several signals, and they should make one request.
void Previewer::refreshSoon() {
  if (!std::exchange(refreshQueued_, true)) QMetaObject::invokeMethod(this, &Previewer::refresh, Qt::QueuedConnection);
}

void Previewer::refresh() {
  refreshQueued_ = false;
  if (!document_.isOpen() || slices_.empty()) return;
  const ViewSettings& view = document_.view();
  if (requested_ &&
      (requested_->channel != view.channel || requested_->layers.before != document_.shownLayers().before ||
       requested_->linked != view.linked)) {
    heldRanges_.clear();
  }
  const FrameRequest request = currentRequest();
  if (request == requested_) return;
  requested_ = request;
  failure_.clear();

  const std::uint64_t serial = ++requestedSerial_;
  const auto work = [this, request, serial, inputs = document_.inputs(), previous = frame_](
                        Engine& engine, const Job& job, const Send& send) {
    const auto show = [&](const std::shared_ptr<const Frame>& frame) { send([=, this] { take(frame, serial); }); };
    makeFrames(engine, inputs, request, previous, show, job);
  };
  jobs_.ask(Channel::slices, this, work, [this, serial](const QString& message) {
    if (serial != requestedSerial_) return;
    failure_ = message;
    Q_EMIT frameChanged();
  });
}

void Previewer::take(std::shared_ptr<const Frame> frame, std::uint64_t serial) {
  if (serial < shownSerial_) return;
  shownSerial_ = serial;
  frame_ = std::move(frame);
  if (isComplete()) {
    for (const Side side : bothSides) {
      // A huge file may never be exact between two pans, and its coarse copy has about the same range.
      if (side == Side::after && !frame_->final) continue;
      const Legend& legend = frame_->legends[side];
      const bool varies = legend.histogram.extent.high > legend.histogram.extent.low;
      if (varies && !legend.description.display.range) {
        heldRanges_.try_emplace(legend.subject, legend.automatic);
      }
      for (int c = 0; varies && c < std::ssize(legend.channelHistograms); ++c) {
        heldRanges_.try_emplace(detail::channelSubject(legend.subject, c),
                                automaticRange(legend.description, legend.channelHistograms[c]));
      }
    }
    requested_->heldRanges = heldRanges_;
  }
  Q_EMIT frameChanged();
}

}  // namespace diptych

#pragma once

#include "ui/model/document.h"
#include "ui/model/jobs.h"
#include "ui/model/notices.h"
#include "ui/model/pointer.h"
#include "ui/model/previewer.h"

namespace diptych {

/// The state that the widgets show and edit. It outlives them, and they know each other only through it.
struct Workbench {
  explicit Workbench(const EngineOptions& options = {}) : jobs(options), previewer(document, jobs) {}

  /// True when nothing is loading, computing or about to.
  bool isSettled() const {
    return jobs.isIdle() && (!document.isOpen() || previewer.isCurrent() || !previewer.failure().isEmpty());
  }

  Document document;
  Notices notices;
  Pointer pointer;
  Jobs jobs;
  Previewer previewer;
};

}  // namespace diptych

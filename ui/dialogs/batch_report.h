#pragma once

#include "core/batch/batch.h"
#include "ui/model/notices.h"

class QWidget;

namespace diptych {

/// Runs a batch, in the background, and words how it went. What a notice has no room for opens over `window`.
Notice runAndReport(const Batch& batch, const Job& job, QWidget* window);

/// Lists a batch's inputs, in the background, and says how many there are and how many lack a partner.
Notice countInputs(const Batch& batch);

}  // namespace diptych

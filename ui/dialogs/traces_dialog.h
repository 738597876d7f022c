#pragma once

#include "core/data/dataset.h"
#include "ui/dialogs/open_questions.h"

namespace diptych {

class Jobs;

/// True for an array whose file does not say what it is.
bool isBareArray(const Dataset& dataset);
/// True for such an array if it is shaped like traces: much longer in time than they are many, and finer than 8 bits.
bool mayBeTraces(const Dataset& dataset);

/// Asks how photoacoustic traces were recorded, beside their sinogram as the answers make it. Traces that are not
/// `bare` know their detectors and their rate.
void askAboutTraces(QWidget* parent, Jobs& jobs, const InputNames& names, bool bare, const OpenWith& open);

}  // namespace diptych

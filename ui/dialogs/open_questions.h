#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ui/style/messages.h"

class QWidget;

namespace diptych {

struct InputNames;
struct SeriesChoice;

using OpenWith = std::function<void(const InputNames&)>;

/// Asks for what a file does not say or says wrongly: its kind, CRS and nodata, and what else its format leaves open.
/// A layer has only those options that a command can give it.
void askHowToOpen(QWidget* parent, const InputNames& names, const OpenWith& open, About about = About::input);

/// Given `browse`, it also offers to step through the folder instead.
void askWhichSeries(QWidget* parent, const InputNames& names, const std::vector<SeriesChoice>& choices,
                    const OpenWith& open, const std::function<void()>& browse = {});

}  // namespace diptych

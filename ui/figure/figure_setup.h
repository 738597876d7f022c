#pragma once

#include "ui/figure/figure.h"

namespace diptych {

class Document;
struct Workbench;

/// One slice for each of the window's views, as they are before any zooming: for a previewer that has no window.
std::vector<SliceRequest> fittedSlices(const Document& document);

/// The names of the slice views that a figure can show.
std::vector<std::string> sliceViewsOf(const Document& document);
/// True if a view has been zoomed to a part of the data.
bool isZoomedIn(const Workbench& workbench);
/// Those that mean something for the data.
FigureParts possibleParts(const Document& document);
bool canShow(const Document& document, FigureSides sides);
/// Fills in what is left empty, as the window has it. Throws a usage error for what the document cannot give.
FigureOptions completed(FigureOptions options, const Document& document);

/// A figure of things as they stand, which is still to be computed. Throws a usage error.
Figure setUpFigure(const Workbench& workbench, const FigureOptions& options);

/// Gives a figure its frame and its keys, and crops its views to what is not nodata.
void computeFigure(Engine& engine, Figure& figure, const Job& job = {});

}  // namespace diptych

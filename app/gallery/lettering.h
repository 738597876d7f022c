#pragma once

#include <functional>
#include <string>

// A small alphabet of pen strokes, so that captions need no font and no toolkit.
namespace diptych {

/// In pixels, for letters whose line is `size` pixels high.
float textWidth(const std::string& text, float size);

/// Calls `ink(x, y, coverage)` for the pixels of a line of text that starts at `left` on a baseline. It has lower-case
/// letters, digits and the punctuation of a command line.
void drawText(const std::string& text, float left, float baseline, float size,
              const std::function<void(int, int, float)>& ink);

}  // namespace diptych

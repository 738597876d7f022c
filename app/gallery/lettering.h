#pragma once

#include <freetype/freetype.h>

#include <functional>
#include <memory>
#include <string>

// Captions through FreeType, in the font that lies in `fonts` beside the folder of the program.
namespace diptych {

/// Sizes are those of the font's em, in pixels. Not thread-safe.
class Font {
 public:
  /// Throws a file error if the font is missing.
  Font();

  float widthOf(const std::string& text, float size) const;
  /// Calls `ink(x, y, coverage)` for the pixels of a line of text that starts at `left` on a baseline.
  void draw(const std::string& text, int left, int baseline, float size,
            const std::function<void(int, int, float)>& ink) const;

 private:
  std::shared_ptr<FT_LibraryRec_> library_;
  std::shared_ptr<FT_FaceRec_> face_;
};

}  // namespace diptych

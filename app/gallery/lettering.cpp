#include "app/gallery/lettering.h"

#include <cmath>

#include "core/io/storage/file.h"

namespace diptych {
namespace {

constexpr int unitsPerPixel = 64;

/// Renders each letter into the face's slot, at a fraction of a pixel, and returns the line's width. Captions are the
/// names and settings of steps, which are ASCII.
float setLine(FT_Face face, const std::string& text, float size, const std::function<void(FT_GlyphSlot)>& use) {
  FT_Set_Char_Size(face, 0, std::lround(size * unitsPerPixel), 0, 0);
  FT_Vector pen{};
  for (const unsigned char letter : text) {
    FT_Set_Transform(face, nullptr, &pen);
    if (FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0) continue;
    use(face->glyph);
    pen.x += face->glyph->linearHoriAdvance * unitsPerPixel >> 16;
  }
  return static_cast<float>(pen.x) / unitsPerPixel;
}

}  // namespace

Font::Font() {
  const std::filesystem::path path =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "fonts/Ubuntu-R.ttf";
  FT_Library library = nullptr;
  FT_Face face = nullptr;
  if (FT_Init_FreeType(&library) == 0) library_.reset(library, FT_Done_FreeType);
  if (FT_New_Face(library, path.c_str(), 0, &face) != 0)
    throw fileError(path, "is the font of the captions, and cannot be read.", {"Install Diptych again."});
  face_.reset(face, FT_Done_Face);
}

float Font::widthOf(const std::string& text, float size) const {
  return setLine(face_.get(), text, size, [](FT_GlyphSlot) {});
}

void Font::draw(const std::string& text, int left, int baseline, float size,
                const std::function<void(int, int, float)>& ink) const {
  setLine(face_.get(), text, size, [&](FT_GlyphSlot glyph) {
    const FT_Bitmap& bitmap = glyph->bitmap;
    for (int y = 0; y < static_cast<int>(bitmap.rows); ++y) {
      for (int x = 0; x < static_cast<int>(bitmap.width); ++x)
        ink(left + glyph->bitmap_left + x, baseline - glyph->bitmap_top + y,
            bitmap.buffer[y * bitmap.pitch + x] / 255.0F);
    }
  });
}

}  // namespace diptych

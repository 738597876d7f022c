#include "app/gallery/sheet.h"

#include <algorithm>
#include <array>

#include "app/gallery/lettering.h"

namespace diptych {
namespace {

using Rgb = std::array<std::uint8_t, 3>;

constexpr Rgb paper{27, 29, 33}, card{40, 43, 49}, titleInk{240, 242, 246}, wordsInk{160, 168, 182};
constexpr int margin = 16, captionHeight = 62;
constexpr float titleSize = 17, wordsSize = 13;

struct Page {
  int width = 0, height = 0;
  std::vector<Rgb> pixels = std::vector(static_cast<std::size_t>(width) * height, paper);
  Font font;

  void paint(int x, int y, Rgb colour, float opacity) {
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    Rgb& pixel = pixels[y * width + x];
    for (int c = 0; c < 3; ++c) pixel[c] = std::lround(pixel[c] + (colour[c] - pixel[c]) * opacity);
  }

  /// Shrinks the text if it is wider than `room`.
  void write(const std::string& text, int left, int baseline, float size, int room, Rgb colour) {
    size *= std::min(1.0F, room / font.widthOf(text, size));
    font.draw(text, left, baseline, size, [&](int x, int y, float coverage) { paint(x, y, colour, coverage); });
  }
};

void drawEntry(Page& page, const SheetEntry& entry, int left, int top, int width, int height) {
  for (int i = 0; i < width * (height + captionHeight); ++i) page.paint(left + i % width, top + i / width, card, 1);
  const Thumbnail& picture = entry.picture;
  for (int i = 0; i < picture.width * picture.height; ++i) {
    const auto rgba = std::bit_cast<std::array<std::uint8_t, 4>>(picture.pixels[i]);
    page.paint(left + (width - picture.width) / 2 + i % picture.width,
               top + (height - picture.height) / 2 + i / picture.width, {rgba[0], rgba[1], rgba[2]}, rgba[3] / 255.0F);
  }

  constexpr int inset = 10;
  const int room = width - 2 * inset;
  std::array<std::string, 2> lines;
  for (const std::string& word : entry.words) {
    const bool fits = lines[1].empty() && (lines[0].empty() || page.font.widthOf(lines[0] + word, wordsSize) <= room);
    lines[fits ? 0 : 1] += word + " ";
  }
  page.write(entry.title, left + inset, top + height + 22, titleSize, room, titleInk);
  for (const int line : {0, 1})
    page.write(lines[line], left + inset, top + height + 39 + 15 * line, wordsSize, room, wordsInk);
}

}  // namespace

void writeSheet(const std::filesystem::path& path, const std::vector<SheetEntry>& entries,
                const WriteOptions& options) {
  int width = 200;
  int height = 1;
  for (const SheetEntry& entry : entries) {
    width = std::max(width, entry.picture.width);
    height = std::max(height, entry.picture.height);
  }
  const int count = static_cast<int>(entries.size());
  const int across = std::min(count, static_cast<int>(std::ceil(std::sqrt(1.3 * count))));
  const int pitchX = width + margin;
  const int pitchY = height + captionHeight + margin;
  Page page{margin + across * pitchX, margin + (count + across - 1) / across * pitchY};
  for (int i = 0; i < count; ++i)
    drawEntry(page, entries[i], margin + i % across * pitchX, margin + i / across * pitchY, width, height);

  const Description sheet{
      .grid = {.size = {page.width, page.height, 1}}, .channels = 3, .encoding = {.type = ValueType::uint8}};
  const OpenSink open = createSink(path, sheet, options);
  open.sink->write(sheet.whole(), reinterpret_cast<const std::byte*>(page.pixels.data()));
  open.sink->finish({});
  open.sink->commit();
}

}  // namespace diptych

#include "tests/io/support/tiffs.h"

namespace diptych::test {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

std::string bytesOfPart(const Page& page, int left, int top, int width, int height) {
  std::vector<std::uint16_t> part;
  for (int y = top; y < top + height; ++y) {
    for (int x = left; x < left + width; ++x)
      part.push_back(x < page.width && y < page.height ? page.values[y * page.width + x] : 0);
  }
  return page.bits == 16 ? bytesOfAll(part) : std::string(part.begin(), part.end());
}

void writeValues(TIFF* tiff, const Page& page) {
  const int side = page.tileSize;
  if (side > 0) {
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, side);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, side);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
  } else {
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 2);
  }
  int number = 0;
  for (int y = 0; y < page.height; y += side > 0 ? side : 2) {
    for (int x = 0; x < page.width; x += side > 0 ? side : page.width) {
      std::string bytes = side > 0 ? bytesOfPart(page, x, y, side, side)
                                   : bytesOfPart(page, 0, y, page.width, std::min(2, page.height - y));
      (side > 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number++, bytes.data(), std::ssize(bytes));
    }
  }
}

}  // namespace

void writePages(const std::filesystem::path& path, const std::vector<Page>& pages, const std::string& mode) {
  const Tiff file(TIFFOpen(path.c_str(), mode.c_str()), TIFFClose);
  for (const Page& page : pages) {
    const auto set = [&](int tag, auto... values) { TIFFSetField(file.get(), tag, values...); };
    set(TIFFTAG_IMAGEWIDTH, page.width);
    set(TIFFTAG_IMAGELENGTH, page.height);
    set(TIFFTAG_BITSPERSAMPLE, page.bits);
    set(TIFFTAG_PHOTOMETRIC, page.photometric);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ORIENTATION, page.orientation);
    set(TIFFTAG_XRESOLUTION, page.resolution);
    set(TIFFTAG_YRESOLUTION, page.resolution);
    set(TIFFTAG_RESOLUTIONUNIT, page.resolutionUnit);
    if (page.isPreview) set(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
    if (!page.description.empty()) set(TIFFTAG_IMAGEDESCRIPTION, page.description.c_str());
    std::vector<std::uint16_t> black(256), ramp(256);
    for (int i = 0; i < 256; ++i) ramp[i] = 257 * i;
    if (page.photometric == PHOTOMETRIC_PALETTE) set(TIFFTAG_COLORMAP, black.data(), ramp.data(), black.data());
    writeValues(file.get(), page);
    TIFFWriteDirectory(file.get());
  }
}

std::vector<Page> numberedPages(int count, const std::string& description) {
  std::vector<Page> pages(count);
  for (int i = 0; i < count; ++i) std::iota(pages[i].values.begin(), pages[i].values.end(), 100 * (i % 600));
  pages.front().description = description;
  return pages;
}

std::vector<int> tagOfEachPage(const std::filesystem::path& path, int tag) {
  const Tiff file(TIFFOpen(path.c_str(), "r"), TIFFClose);
  std::vector<int> values;
  do {
    std::uint16_t value = 0;
    TIFFGetFieldDefaulted(file.get(), tag, &value);
    values.push_back(value);
  } while (TIFFReadDirectory(file.get()) != 0);
  return values;
}

std::string descriptionOf(const std::filesystem::path& path) {
  const Tiff file(TIFFOpen(path.c_str(), "r"), TIFFClose);
  const char* text = "";
  TIFFGetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, &text);
  return text;
}

}  // namespace diptych::test

#include "core/io/microscopy/tiff_file.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

constexpr const char* lostText = "the text that describes it ends early";

int noteFailure(TIFF* /*tiff*/, void* complaint, const char* /*module*/, const char* format, va_list values) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  *static_cast<std::string*>(complaint) = text.data();
  return 1;
}

/// libtiff goes on without a tag that lies beyond the end, though the axes may be in it.
int noteLostText(TIFF* tiff, void* complaint, const char* module, const char* format, va_list values) {
  std::string warning;
  noteFailure(tiff, &warning, module, format, values);
  if (warning.starts_with("IO error") && warning.find("ImageDescription") != std::string::npos)
    *static_cast<std::string*>(complaint) = lostText;
  return 1;
}

template <class T>
T fieldOf(TIFF* tiff, std::uint32_t tag, T otherwise) {
  TIFFGetField(tiff, tag, &otherwise);
  return otherwise;
}

bool hasColourPalette(TIFF* tiff, int bits) {
  std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
  if (bits > 8 || TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) == 0) return false;
  return !std::equal(red, red + (1 << bits), green) || !std::equal(red, red + (1 << bits), blue);
}

PageForm formOf(TIFF* tiff) {
  PageForm form;
  form.width = fieldOf(tiff, TIFFTAG_IMAGEWIDTH, form.width);
  form.height = fieldOf(tiff, TIFFTAG_IMAGELENGTH, form.height);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &form.samples);
  TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &form.bits);
  form.format = fieldOf(tiff, TIFFTAG_SAMPLEFORMAT, form.format);
  if (form.format == SAMPLEFORMAT_VOID) form.format = SAMPLEFORMAT_UINT;
  form.photometric = fieldOf(tiff, TIFFTAG_PHOTOMETRIC, form.photometric);
  form.orientation = fieldOf(tiff, TIFFTAG_ORIENTATION, form.orientation);
  std::uint16_t count = 0, *extras = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &extras) != 0 && count > 0) {
    form.premultiplied = extras[count - 1] == EXTRASAMPLE_ASSOCALPHA;
    form.hasAlpha = form.premultiplied || extras[count - 1] == EXTRASAMPLE_UNASSALPHA;
  }
  if (form.photometric == PHOTOMETRIC_PALETTE) form.colourPalette = hasColourPalette(tiff, form.bits);
  form.needsRendering =
      form.bits == 8 && (form.photometric == PHOTOMETRIC_YCBCR || form.photometric == PHOTOMETRIC_CIELAB ||
                         (form.photometric == PHOTOMETRIC_SEPARATED && form.samples == 4));
  if (form.photometric == PHOTOMETRIC_YCBCR &&
      fieldOf<std::uint16_t>(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
    form.needsRendering = false;  // The decoder gives RGB itself.
    form.photometric = PHOTOMETRIC_RGB;
  }
  return form;
}

}  // namespace

TIFF* openTiffToWrite(const std::filesystem::path& path, const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  return TIFFOpenExt(path.c_str(), mode, options.get());
}

TiffFile::TiffFile(std::filesystem::path path) : path_(std::move(path)) {
  if (!isOne(path_)) throw fileError(path_, "is not a TIFF file.");
  open();
}

void TiffFile::open() {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);

  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteFailure, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), noteLostText, &complaint_);
  // No page yet, and of a page's strips only those that are read: a reader may want one tile of millions.
  tiff_ = TIFFOpenExt(path_.c_str(), "rhOm", options.get());
  check(tiff_ != nullptr);
}

TiffFile::~TiffFile() {
  if (tiff_ != nullptr) TIFFClose(tiff_);
}

bool TiffFile::isOne(const std::filesystem::path& path) {
  using namespace std::string_view_literals;
  constexpr std::array marks{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(marks, File(path).head(4)) > 0;
}

void TiffFile::check(bool succeeded) const {
  if (succeeded) return;
  if (complaint_.find("not configured") != std::string::npos ||
      complaint_.find("not implemented") != std::string::npos) {
    throw fileError(path_, "has a compression that cannot be read (" + complaint_ + ").",
                    {"Save it with LZW or Deflate."});
  }
  throw cutShortError(path_, complaint_);
}

void TiffFile::goTo(std::uint64_t directory) {
  if (TIFFCurrentDirOffset(tiff_) == directory) return;
  // Once libtiff has read a page, it walks all the others to number the next.
  if (TIFFCurrentDirOffset(tiff_) != 0) {
    TIFFClose(std::exchange(tiff_, nullptr));
    open();
  }
  check(TIFFSetSubDirectory(tiff_, directory) != 0);
}

TiffPage TiffFile::currentPage() const {
  TiffPage page{.directory = TIFFCurrentDirOffset(tiff_), .form = formOf(tiff_)};
  const PageForm& form = page.form;
  const auto type = fieldOf<std::uint32_t>(tiff_, TIFFTAG_SUBFILETYPE, 0);
  page.isPreview = (type & FILETYPE_REDUCEDIMAGE) != 0;
  page.isMask = (type & FILETYPE_MASK) != 0;
  const bool tiled = TIFFIsTiled(tiff_) != 0;
  page.chunkWidth = fieldOf(tiff_, TIFFTAG_TILEWIDTH, form.width);
  page.chunkHeight = tiled ? fieldOf(tiff_, TIFFTAG_TILELENGTH, form.height)
                           : std::min(fieldOf(tiff_, TIFFTAG_ROWSPERSTRIP, form.height), form.height);

  const std::uint32_t last = (tiled ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_)) - 1;
  const std::uint64_t start = TIFFGetStrileOffset(tiff_, 0), lastStart = TIFFGetStrileOffset(tiff_, last);
  if (lastStart >= TIFFGetSizeProc(tiff_)(TIFFClientdata(tiff_))) throw cutShortError(path_, "a page ends beyond it");
  const bool plain = !tiled && form.bits % 8 == 0 && !form.needsRendering &&
                     fieldOf<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, 1) == COMPRESSION_NONE;
  if (plain &&
      lastStart - start == std::uint64_t{last} * page.chunkHeight * form.width * form.samples * form.bits / 8) {
    page.plainValuesAt = start;
  }
  return page;
}

void TiffFile::readTags() {
  tags_.description = fieldOf<const char*>(tiff_, TIFFTAG_IMAGEDESCRIPTION, "");
  tags_.xResolution = fieldOf(tiff_, TIFFTAG_XRESOLUTION, 1.0F);
  tags_.yResolution = fieldOf(tiff_, TIFFTAG_YRESOLUTION, 1.0F);
  tags_.resolutionUnit = fieldOf(tiff_, TIFFTAG_RESOLUTIONUNIT, tags_.resolutionUnit);
  for (int i = 0; i < TIFFGetTagListCount(tiff_); ++i) {
    const std::uint32_t tag = TIFFGetTagListEntry(tiff_, i);
    std::uint32_t& count = tags_.otherCounts[tag];
    const TIFFField* field = TIFFFindField(tiff_, tag, TIFF_ANY);
    if (void* values = nullptr; field != nullptr && TIFFFieldIsAnonymous(field) != 0)
      TIFFGetField(tiff_, tag, &count, &values);
  }
}

std::vector<TiffPage> TiffFile::pages(std::size_t most) {
  std::vector<TiffPage> pages;
  do {
    check(TIFFReadDirectory(tiff_) != 0);
    if (pages.empty()) readTags();
    pages.push_back(currentPage());
    // libtiff takes a link that the file's end has cut off for the last.
    check(complaint_.find("directory link") == std::string::npos && complaint_ != lostText);
  } while (pages.size() < most && TIFFLastDirectory(tiff_) == 0);
  return pages;
}

}  // namespace diptych::detail

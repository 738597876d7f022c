#include <algorithm>

#include "core/io/image_reader.h"
#include "core/io/microscopy/imagej.h"
#include "core/io/microscopy/ome_set.h"
#include "core/io/microscopy/plain_pages.h"
#include "core/io/microscopy/readers.h"
#include "core/io/overrides.h"
#include "core/io/pictures/exif.h"
#include "core/io/series.h"
#include "core/io/storage/raw_array.h"
#include "core/io/terrain/gdal.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t gdalMetadataTag = 42112, gdalNodataTag = 42113;

std::vector<SeriesChoice> choicesAmong(const std::vector<std::vector<TiffPage>>& groups) {
  std::vector<SeriesChoice> choices;
  for (const std::vector<TiffPage>& pages : groups) {
    const PageForm& form = pages.front().form;
    choices.push_back({(pages.size() > 1 ? std::to_string(pages.size()) + " pages of " : "") +
                           std::to_string(form.width) + " x " + std::to_string(form.height) + ", " +
                           (form.samples > 1 ? std::to_string(form.samples) + " x " : "") + std::to_string(form.bits) +
                           " bits",
                       std::to_string(choices.size() + 1)});
  }
  return choices;
}

class TiffPagesReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    const Description& stored = stack_.description;
    const std::int64_t slices = region.size(zAxis),
                       planeBytes = region.size(xAxis) * region.size(yAxis) * stored.cellBytes();
    parallelFor(slices * region.size(frameAxis), 1, [&](std::int64_t first, std::int64_t last) {
      std::optional<TiffFile> file;
      std::vector<std::byte> unturned(orientation_ > 1 ? planeBytes : 0);
      for (std::int64_t i = first; i < last; ++i) {
        throwIfStopped(stop);
        const std::int64_t slice =
            (region.begin[frameAxis] + i / slices) * stored.grid.size[2] + region.begin[zAxis] + i % slices;
        if (unturned.empty()) {
          readSlice(file, slice, region, values + i * planeBytes);
          continue;
        }
        readSlice(file, slice, stored.whole(), unturned.data());
        turnUpright(orientation_, unturned.data(), stored.grid.size[0], stored.grid.size[1],
                    static_cast<int>(stored.cellBytes()), values + i * planeBytes);
      }
    });
  }

  std::vector<SeriesChoice> series() const override {
    if (!TiffFile::isOne(path())) return OmeSet(path()).images();
    TiffFile file(path());
    const std::vector<TiffPage> pages = file.pages();
    if (isOme(file.tags())) return OmeSet(path(), file.tags().description).images();
    return isImageJ(file.tags()) ? std::vector<SeriesChoice>{} : choicesAmong(groupPages(pages));
  }

 private:
  void readSlice(std::optional<TiffFile>& file, std::int64_t slice, const Region& region, std::byte* values) const {
    const Description& stored = stack_.description;
    const std::int64_t pages = std::ssize(stack_.planes) / (stored.grid.size[2] * stored.frames);
    const std::int64_t cells = region.size(xAxis) * region.size(yAxis), pageCell = stored.cellBytes() / pages;
    std::vector<std::byte> apart(pages > 1 ? cells * pageCell : 0);
    for (std::int64_t page = 0; page < pages; ++page) {
      const PageStack::Plane& plane = stack_.planes[slice * pages + page];
      if (!file || file->path() != stack_.files[plane.file]) file.emplace(stack_.files[plane.file]);
      readPage(*file, plane.page, plane.planesOn, stack_.meaning, region, pages > 1 ? apart.data() : values);
      for (std::int64_t cell = 0; cell < cells && pages > 1; ++cell) {
        std::memcpy(values + (cell * pages + page) * pageCell, &apart[cell * pageCell], pageCell);
      }
    }
  }

  /// A choice that was meant for other inputs of a batch does not stop a file with one image.
  std::size_t choose(const std::vector<SeriesChoice>& all) const {
    return all.size() == 1 ? 0 : chooseSeries(all, options().series, path());
  }

  PageStack findStack() const {
    const auto among = [&](const OmeSet& set) { return set.stack(choose(set.images())); };
    if (!TiffFile::isOne(path())) return among(OmeSet(path()));
    TiffFile file(path());
    const std::vector<TiffPage> pages = file.pages();
    if (isOme(file.tags())) return among(OmeSet(path(), file.tags().description));
    const auto groups = groupPages(pages);
    if (isImageJ(file.tags())) return imageJStack(file.tags(), groups.size() == 1 ? groups.front() : pages, path());

    const bool asIndices = options().kind == Kind::labels || options().kind == Kind::elevation;
    const std::size_t chosen = choose(choicesAmong(groups));
    PageStack stack = plainStack(chosen == 0 ? file.tags() : TiffTags{}, groups[chosen],
                                 asIndices ? PageMeaning::numbers : PageMeaning::shades, path());
    if (std::ranges::any_of(pages, &TiffPage::isMask))
      stack.warnings.add({path(), "has masks for its pages, which are not applied."});
    const auto& others = file.tags().otherCounts;
    if (chosen == 0 && (others.contains(gdalMetadataTag) || others.contains(gdalNodataTag)))
      addWhatGdalNoted(stack.description.encoding);
    return stack;
  }

  void addWhatGdalNoted(Encoding& encoding) const {
    const GdalDataset dataset = openWithGdal(fs::absolute(path()));
    if (!dataset) return;
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    int declared = 0;
    const std::optional<double> nodata = storedNodata(GDALGetRasterNoDataValue(band, &declared), encoding.type);
    encoding = {encoding.type, declared != 0 && nodata, declared != 0 ? nodata.value_or(0) : 0,
                GDALGetRasterScale(band, nullptr), GDALGetRasterOffset(band, nullptr)};
  }

  void warnOfShades(const PageForm& form, Warnings& warnings) const {
    if (form.premultiplied)
      warnings.add({path(), "has colours that are multiplied by their opacity; they are read as they are stored."});
    const bool unusual = form.photometric > PHOTOMETRIC_PALETTE && !form.needsRendering;
    const bool notInverted = form.photometric == PHOTOMETRIC_MINISWHITE && form.format != SAMPLEFORMAT_UINT &&
                             stack_.meaning == PageMeaning::shades;
    if (unusual)
      warnings.add({path(), "has channels that are neither grey nor RGB; they are read as they are stored."});
    if (notInverted)
      warnings.add({path(), "shows zero as white; its values are read as they are stored, so it looks inverted."});
  }

  Index blockOf(const TiffPage& page) const {
    const Description& data = stack_.description;
    const auto& size = data.grid.size;
    Index block = rawBlock(data);
    block[xAxis] = page.form.needsRendering ? size[0] : std::min<std::int64_t>(page.chunkWidth, size[0]);
    const std::int64_t rows = page.form.needsRendering ? size[1] : page.chunkHeight;
    block[yAxis] = std::min(size[1], divideUp(block[yAxis], rows) * rows);
    return block;
  }

  Header readHeader() override {
    stack_ = findStack();
    checkDescription(stack_.description, path());
    const TiffPage& first = stack_.planes.front().page;
    for (const PageStack::Plane& plane : stack_.planes) {
      constexpr double widestSmallTile = 8192;
      const TiffPage& page = plane.page;
      if (page.chunkWidth == 0 || page.chunkHeight == 0 || page.chunkWidth > page.form.width + widestSmallTile)
        throw cutShortError(path(), "its tiles have no usable size");
    }
    orientation_ = options().ignoreExif ? 1 : first.form.orientation;
    Header header{stack_.description, orientation_ > 1 ? Access::whole : Access::random, blockOf(first), stack_.files,
                  stack_.warnings};
    warnOfShades(first.form, header.warnings);
    Grid& grid = header.description.grid;
    if (orientation_ > 1) header.description.metadata[exifOrientationKey] = std::to_string(orientation_);
    if (isTransposed(orientation_)) {
      std::swap(grid.size[0], grid.size[1]);
      std::swap(grid.indexToWorld.axes[0].x, grid.indexToWorld.axes[1].y);
    }
    return header;
  }

  PageStack stack_;
  int orientation_ = 1;
};

}  // namespace

ReaderHandle newTiffPagesReader() { return makeImageIO<TiffPagesReader>(); }

bool needsTiffPagesReader(const fs::path& path) {
  if (!TiffFile::isOne(path)) return false;
  try {
    TiffFile file(path);
    const std::vector<TiffPage> pages = file.pages();
    const TiffTags& tags = file.tags();
    const PageForm& form = pages.front().form;
    const auto groups = groupPages(pages);
    if (!isOme(tags) && !isImageJ(tags) && groups.size() == 1 && groups.front().size() == 1 &&
        planesPromised(tags, form) <= 1 && groups.front().front().directory == pages.front().directory &&
        form.orientation == ORIENTATION_TOPLEFT && !form.premultiplied &&
        (form.photometric != PHOTOMETRIC_MINISWHITE || form.bits <= 8)) {
      return false;
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // A broken chain of pages is this reader's to report, unless the file is a map.
  }
  const GdalDataset dataset = openWithGdal(fs::absolute(path));
  GeoTransform transform;
  return !dataset || GDALGetGeoTransform(dataset.get(), transform.data()) != CE_None;
}

}  // namespace diptych::detail

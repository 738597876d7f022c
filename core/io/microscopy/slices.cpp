#include <algorithm>
#include <cstring>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/microscopy/ome_set.h"
#include "core/io/microscopy/page_stack.h"
#include "core/io/microscopy/readers.h"
#include "core/io/read_formats.h"
#include "core/io/storage/folder.h"
#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;

/// The runs of digits in a name, and the text around them.
struct NameParts {
  std::vector<std::string> texts{""};
  std::vector<double> numbers;

  explicit NameParts(const fs::path& path) {
    bool inNumber = false;
    for (const char letter : lowercase(stemOf(path))) {
      const bool isDigit = letter >= '0' && letter <= '9';
      if (isDigit && !inNumber) {
        numbers.push_back(0);
        texts.emplace_back();
      }
      if (isDigit) numbers.back() = numbers.back() * 10 + (letter - '0');
      if (!isDigit) texts.back() += letter;
      inNumber = isDigit;
    }
  }

  bool operator<(const NameParts& other) const {
    for (std::size_t i = 0; i < std::min(texts.size(), other.texts.size()); ++i) {
      if (texts[i] != other.texts[i]) return texts[i] < other.texts[i];
      if (i < std::min(numbers.size(), other.numbers.size()) && numbers[i] != other.numbers[i])
        return numbers[i] < other.numbers[i];
    }
    return numbers.size() < other.numbers.size();
  }
};

/// Slices differ in one number, by even steps.
void warnOfNames(const std::vector<fs::path>& slices, const fs::path& folder, Warnings& warnings) {
  std::vector<double> firstStep;
  for (std::size_t i = 1; i < slices.size(); ++i) {
    const NameParts before(slices[i - 1]), after(slices[i]);
    std::vector<double> step(before.texts == after.texts ? after.numbers.size() : 0);
    for (std::size_t k = 0; k < step.size(); ++k) step[k] = after.numbers[k] - before.numbers[k];
    if (i == 1) firstStep = step;
    if (step == firstStep && std::ranges::count(step, 0) < std::ssize(step)) continue;
    return warnings.add({folder,
                         "has '" + slices[i].filename().string() + "' after '" + slices[i - 1].filename().string() +
                             "', which breaks the numbering; all its pictures are stacked as even slices.",
                         {"Add what is missing, or give each stack a folder of its own."}});
  }
}

/// GDAL would list the folder for each TIFF.
Dataset openSlice(const fs::path& path, const OpenOptions& options) {
  return datasetOver(TiffFile::isOne(path) ? newTiffPagesReader() : readerFor(path), path, options);
}

/// Opens each slice anew when it is read, so that none stays in memory.
class SlicesReader final : public ImageReader {
 public:
  explicit SlicesReader(std::vector<fs::path> slices) : slices_(std::move(slices)) {}

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    const Region plane = region.with(zAxis, 0, 1);
    parallelFor(region.size(zAxis), 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t i = first; i < last; ++i) {
        open(region.begin[zAxis] + i).source->read(plane, values + i * plane.cells() * first_.cellBytes(), stop);
      }
    });
  }

 private:
  Dataset open(std::int64_t index) const {
    Dataset slice = openSlice(slices_[index], options());
    const Description& own = slice.description;
    if (own.whole() != first_.whole().with(zAxis, 0, 1).with(frameAxis, 0, 1))
      throw misfit(index, "is not one plane of the size of");
    if (own.channels != first_.channels || own.encoding != first_.encoding)
      throw misfit(index, "has other channels or another type than");
    if (!coincide(own.grid, first_.grid)) throw misfit(index, "has another spacing or place than");
    return slice;
  }

  Error misfit(std::int64_t index, const std::string& cause) const {
    return fileError(slices_[index],
                     (index == 0 ? "has several planes" : cause + " '" + slices_.front().filename().string() + "'") +
                         ", so it is no slice of a stack.",
                     {"Name one file, or use diptych batch."});
  }

  Header readHeader() override {
    const Dataset first = openSlice(slices_.front(), options());
    first_ = first.description;
    parallelFor(std::ssize(slices_), 16, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) open(i);
    });
    Header header{first_, Access::random, {first_.grid.size[0], first_.grid.size[1], 1, 1, 1}, slices_, first.warnings};
    Description& data = header.description;
    data.grid.size[2] = std::ssize(slices_);
    place(data, first_.grid.indexToWorld);
    if (first_.grid.space != Space::pixels) {
      header.warnings.add({path(), "does not say how far apart its slices are; they are taken as " +
                                       toText(data.grid.spacing().z, 5) + " mm apart."});
    }
    warnOfNames(slices_, path(), header.warnings);
    return header;
  }

  std::vector<fs::path> slices_;
  Description first_;
};

}  // namespace

std::vector<fs::path> slicesIn(const fs::path& folder) {
  const std::vector<fs::path> files = filesIn(folder);
  const std::vector<std::vector<std::string>> formats{{".tif", ".tiff"}, {".png"},         {".jpg", ".jpeg"},
                                                      {".bmp"},          {".pgm", ".ppm"}, {".jp2"}};
  std::vector<std::pair<NameParts, fs::path>> most;
  for (const std::vector<std::string>& extensions : formats) {
    decltype(most) named;
    for (const fs::path& file : files) {
      if (std::ranges::count(extensions, extensionOf(file)) > 0) named.emplace_back(NameParts(file), file);
    }
    if (named.size() > most.size()) most = std::move(named);
  }
  std::ranges::stable_sort(most, [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<fs::path> slices(most.size());
  std::ranges::transform(most, slices.begin(), [](const auto& entry) { return entry.second; });
  if (slices.size() < 2) return {};
  const bool isMap = !needsTiffPagesReader(slices.front()) &&
                     datasetOver(readerFor(slices.front()), slices.front(), {}).description.grid.space == Space::ground;
  return isMap ? std::vector<fs::path>{} : slices;
}

Dataset stackOf(const std::vector<fs::path>& slices, const fs::path& folder, const OpenOptions& options) {
  if (TiffFile::isOne(slices.front())) {
    // The files of an OME set say themselves how they go together.
    TiffFile file(slices.front());
    file.pages(1);
    if (isOme(file.tags())) {
      Dataset set = openSlice(slices.front(), options);
      if (std::ranges::count(set.files, slices[1]) > 0 ||
          OmeSet(slices.front(), file.tags().description).images().size() > 1)
        return set;
    }
  }
  return datasetOver(makeImageIO<SlicesReader>(slices), folder, options);
}

}  // namespace diptych::detail

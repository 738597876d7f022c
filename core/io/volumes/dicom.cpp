#include <itkGDCMImageIO.h>
#include <itkMetaDataObject.h>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/storage/folder.h"
#include "core/io/volumes/dicom_elements.h"
#include "core/io/volumes/dicom_series.h"
#include "kernels/runtime/parallel.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

/// Opens a file with ITK's GDCM class and passes that on.
template <class Action>
auto withGdcm(const fs::path& path, Action action) {
  try {
    const auto io = itk::GDCMImageIO::New();
    io->SetFileName(path.string());
    io->ReadImageInformation();
    return action(*io);
  } catch (const itk::ExceptionObject& failure) {
    throw cutShortError(path, causeOf(failure));
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    throw cutShortError(path);
  }
}

DicomImage describeImage(const fs::path& path) {
  return withGdcm(path, [&](itk::GDCMImageIO& io) {
    const auto tag = [&](const char* key) {
      std::string value;
      itk::ExposeMetaData(io.GetMetaDataDictionary(), key, value);
      return trimmed(value.substr(0, value.find('\0')));
    };
    const auto number = [&](const char* key) {
      const double value = toNumber(tag(key)).value_or(0);
      return std::isfinite(value) ? value : 0;
    };
    DicomImage image{.path = path,
                     .description = describeFromItk(io),
                     .seriesUid = tag("0020|000e"),
                     .seriesTitle = trimmed(tag("0008|0060") + " " + tag("0008|103e")),
                     .seriesNumber = number("0020|0011"),
                     .instanceNumber = number("0020|0013")};
    checkDescription(image.description, path);
    // GDCM takes 1 for a spacing that it cannot use.
    for (const std::string& spacing : split(tag("0028|0030"), "\\")) {
      if (!std::isnormal(toNumber(trimmed(spacing)).value_or(1))) throw badPlaceError(path);
    }
    image.description.kind = Kind::volume;
    image.description.grid.space = Space::patient;
    if (tag("0008|0060") == "CT") image.description.unit = "HU";
    return image;
  });
}

/// What is left of a slice that was cut before its mark. A short note has no zero byte.
bool endsWithinPreamble(const fs::path& path) {
  const std::string head = File(path).head(132);
  return head.empty() || (head.size() < 132 && head.find('\0') != std::string::npos);
}

std::vector<DicomImages> scanFolder(const fs::path& folder, Warnings& warnings) {
  const std::vector<fs::path> files = filesIn(folder);
  DicomImages images(files.size());
  std::vector<char> imageless(files.size());
  parallelFor(std::ssize(files), 4, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t i = first; i < last; ++i) {
      const bool isMarked = isDicom(files[i]);
      if (files[i].filename() == "DICOMDIR" || !(isMarked || endsWithinPreamble(files[i]))) continue;
      imageless[i] = !isMarked || !hasWholeImage(files[i]);
      if (!imageless[i]) images[i] = describeImage(files[i]);
    }
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (imageless[i]) warnings.add({files[i], "holds no image, and is left out."});
  }
  std::erase_if(images, [](const DicomImage& image) { return image.path.empty(); });
  return groupBySeries(std::move(images));
}

/// Its UID. Images of another size or orientation under the same one are "UID#2" and so on.
std::string idOf(const std::vector<DicomImages>& all, std::ptrdiff_t index) {
  const std::string& uid = all[index].front().seriesUid;
  const auto earlier = std::count_if(all.begin(), all.begin() + index,
                                     [&](const DicomImages& other) { return other.front().seriesUid == uid; });
  return earlier == 0 && !uid.empty() ? uid : uid + "#" + std::to_string(earlier + 1);
}

DicomImages chooseSeries(std::vector<DicomImages> all, const std::string& choice, const fs::path& folder) {
  if (all.empty()) throw fileError(folder, "holds no DICOM images.");
  if (all.size() == 1 && choice.empty()) return std::move(all.front());
  std::vector<std::string> offers;
  for (DicomImages& series : all) {
    const std::string number = std::to_string(offers.size() + 1);
    if (choice == number || choice == idOf(all, std::ssize(offers))) return std::move(series);
    offers.push_back(number + ": " + titleOf(series));
  }
  throw Error({folder,
               "holds " + std::to_string(all.size()) + " series.",
               {"Choose one with --series N:\n" + join(offers, "; ")}},
              ErrorCode::usage);
}

/// One file, or one series of a folder.
class DicomReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    const std::int64_t count = region.cells() * description().channels / std::ssize(images_);
    const ValueType type = description().encoding.type;
    parallelFor(std::ssize(images_), 1, [&](std::int64_t first, std::int64_t last) {
      for (std::int64_t i = first; i < last; ++i) {
        throwIfStopped(stop);
        readImage(images_[i], count, values + i * count * bytesOf(type));
      }
    });
  }

  std::vector<SeriesChoice> series() const override {
    if (!fs::is_directory(path())) return {};
    Warnings warnings;
    const std::vector<DicomImages> all = scanFolder(path(), warnings);
    std::vector<SeriesChoice> choices(all.size());
    for (std::ptrdiff_t i = 0; i < std::ssize(all); ++i) choices[i] = {titleOf(all[i]), idOf(all, i)};
    return choices;
  }

 private:
  void readImage(const DicomImage& image, std::int64_t count, std::byte* values) const {
    withGdcm(image.path, [&](itk::GDCMImageIO& io) {
      const ValueType stored = image.description.encoding.type;
      if (io.GetImageSizeInBytes() != count * bytesOf(stored)) throw fileError(image.path, "has changed.");
      selectAll(io);
      if (stored == description().encoding.type) return io.Read(values);
      withType(stored, [&]<class T>(T) {
        std::vector<T> slice(count);
        io.Read(slice.data());
        std::ranges::copy(slice, reinterpret_cast<float*>(values));
      });
    });
  }

  Header readHeader() override {
    Header header;
    if (fs::is_directory(path())) {
      images_ = chooseSeries(scanFolder(path(), header.warnings), options().series, path());
    } else {
      if (!hasWholeImage(path())) throw fileError(path(), "holds no image, or is cut short.");
      images_ = {describeImage(path())};
    }
    header.description = stackSlices(images_, path(), header.warnings);
    for (const DicomImage& image : images_) header.otherFiles.push_back(image.path);
    return header;
  }

  DicomImages images_;
};

}  // namespace

ReaderHandle newDicomReader() { return makeImageIO<DicomReader>(); }

}  // namespace diptych

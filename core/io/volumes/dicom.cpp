#include "core/io/dicom/stack_reader.h"
#include "core/io/dicom/study.h"
#include "core/io/image_reader.h"
#include "core/io/series.h"

namespace diptych {
namespace {

namespace dicom = detail::dicom;

/// One series of a file, a folder or a DICOMDIR.
class DicomReader final : public ImageReader {
 public:
  void readRegion(const Region& /*region*/, std::byte* values, std::stop_token stop) const override {
    dicom::readStack(stack_, values, options().memoryBytes, stop);
  }

  std::vector<SeriesChoice> series() const override {
    Warnings warnings;
    return dicom::choicesAmong(dicom::seriesIn(path(), warnings));
  }

 private:
  Header readHeader() override {
    Header header;
    std::vector<dicom::Series> all = dicom::seriesIn(path(), header.warnings);
    if (all.empty()) throw fileError(path(), "holds no DICOM images.");
    const bool isOneImage = all.size() == 1 && all.front().planes.front().image->path == path();
    dicom::Series& chosen =
        all[isOneImage ? 0 : detail::chooseSeries(dicom::choicesAmong(all), options().series, path())];

    std::set<const dicom::Image*> seen;
    for (const dicom::Plane& plane : chosen.planes) {
      if (!seen.insert(plane.image.get()).second) continue;
      dicom::requireDecodable(plane.image->pixels, plane.image->path);
      header.otherFiles.push_back(plane.image->path);
    }
    stack_ = dicom::stackOf(std::move(chosen), path(), options().resampleUneven, header.warnings);
    header.description = stack_.description;
    return header;
  }

  dicom::Stack stack_;
};

}  // namespace

ReaderHandle newDicomReader() { return makeImageIO<DicomReader>(); }

}  // namespace diptych

#include "core/io/image_writer.h"

#include <algorithm>
#include <cerrno>

#include "core/data/text.h"
#include "core/io/itk_factory.h"
#include "core/io/storage/staging.h"

namespace diptych {
namespace {

constexpr const char* georeferencingLost = "loses the georeferencing. Use .tif to keep it.";

void noteScanLost(const Description& description, WritePlan& plan) {
  if (description.kind == Kind::signals) {
    plan.losses.emplace_back(
        "holds the traces alone, without their detectors and sampling rate. Use .h5 to keep them.");
  } else if (description.wavelengthsNanometres.size() > 1) {
    plan.losses.emplace_back("does not record the wavelengths, which unmix needs. Use .h5 to keep them.");
  }
}

class StagedSink final : public Sink {
 public:
  StagedSink(WriterHandle writer, const std::filesystem::path& path, const WriteOptions& options, WritePlan plan,
             Description description)
      : staging_(path, options),
        writer_(std::move(writer)),
        plan_(std::move(plan)),
        description_(std::move(description)) {
    staging_.checkObsolete(plan_.obsoleteSideCars);
    writer_->SetFileName(staging_.path().string());
    guarded([&] { writer_->WriteImageInformation(); });
  }

  Index block() const override { return plan_.block; }
  void write(const Region& region, const std::byte* values) override {
    if (region.empty()) return;
    detail::selectRegion(*writer_, description_, region);
    guarded([&] { writer_->Write(values); });
  }
  void finish(std::stop_token stop) override {
    throwIfStopped(stop);
    guarded([&] { writer_->finish(stop); });
    staging_.check();
  }
  void commit() override { staging_.commit(plan_.obsoleteSideCars); }

 private:
  template <class Action>
  void guarded(Action action) const {
    try {
      action();
    } catch (const Error& error) {
      throw staging_.withFinalNames(error);
    } catch (const itk::ExceptionObject& failure) {
      if (errno == ENOSPC) throw systemError(staging_.target(), "written");
      throw fileError(staging_.target(), "cannot be written: " + staging_.withFinalNames(causeOf(failure)));
    }
  }

  Staging staging_;  // Outlives the writer, which may still touch its files as it closes.
  WriterHandle writer_;
  WritePlan plan_;
  Description description_;
};

}  // namespace

WritePlan ImageWriter::prepare(const Description& description, const WriteOptions& options) {
  description_ = description;
  // Names that the steps have outgrown.
  if (std::ssize(description.channelNames) != description.channels) description_.channelNames.clear();
  if (description.kind != Kind::labels) description_.labelNames.clear();
  options_ = options;
  WritePlan result = plan();
  description_.encoding = result.encoding;
  describeToItk(description_, *this);
  return result;
}

void ImageWriter::Write(const void* buffer) {
  writeRegion(regionOf(*this, description_), static_cast<const std::byte*>(buffer));
}

void WholeImageWriter::WriteImageInformation() {
  values_ = allocateScratch(description().whole().cells() * description().cellBytes(), options().memoryBytes);
}

void WholeImageWriter::writeRegion(const Region& region, const std::byte* values) {
  copyCells(region, description().cellBytes(), values, region, values_.get(), description().whole());
}

void WholeImageWriter::finish(std::stop_token stop) {
  encode(values_.get(), stop);
  values_.reset();
}

WritePlan planPlainNumbers(const Description& description) {
  const Encoding& given = description.encoding;
  WritePlan plan{.encoding = given};
  if (given.isScaled() || !isInteger(given.type)) {
    plan.encoding = {.type = given.type == ValueType::float64 ? given.type : ValueType::float32};
  } else if (given.hasNodata) {
    noteNodataLost(description, plan);
  }
  if (!description.grid.crs.wkt.empty()) plan.losses.emplace_back(georeferencingLost);
  noteScanLost(description, plan);
  return plan;
}

void noteNodataLost(const Description& description, WritePlan& plan) {
  const bool suitsGeoTiff =
      isOnePlane(description) && (description.grid.space == Space::ground || description.grid.space == Space::pixels);
  plan.losses.push_back("does not record that " + toText(description.encoding.nodata) + " is nodata. " +
                        (suitsGeoTiff ? "Use .tif to keep that." : "With --type float32 it is NaN."));
}

void notePlaceLost(const Grid& grid, WritePlan& plan) {
  // Heights from a plain picture stand on unit cells at the origin, which is no place.
  const bool placed = !grid.crs.wkt.empty() || grid.spacing() != Vec3{1, 1, 1} || grid.indexToWorld.origin.x != 0.5;
  if (grid.space == Space::ground && placed && std::ranges::count(plan.losses, georeferencingLost) == 0) {
    plan.losses.emplace_back(georeferencingLost);
  }
  if ((grid.space == Space::patient || grid.space == Space::scanner) && grid.indexToWorld != Affine{}) {
    plan.losses.emplace_back("loses the spacing and position. Use .nii.gz or .nrrd to keep them.");
  }
}

bool isOnePlane(const Description& description) {
  return description.grid.size[2] == 1 && description.frames == 1 && description.wavelengths == 1;
}

OpenSink sinkOver(const WriterHandle& writer, const std::filesystem::path& path, const Description& description,
                  const WriteOptions& options) {
  detail::registerWithItk();
  writer->SetFileName(path.string());
  const WritePlan plan = writer->prepare(description, options);
  OpenSink open{std::make_unique<StagedSink>(writer, path, options, plan, description), plan.encoding};
  for (const std::string& loss : plan.losses) open.warnings.add({path, loss});
  return open;
}

void detail::noteNamesLost(const Description& description, WritePlan& plan) {
  if (description.labelNames.empty() && description.channelNames.empty()) return;
  plan.losses.push_back(std::string("loses the names of the ") +
                        (description.labelNames.empty() ? "channels" : "labels") + ". Use .tif or .nrrd to keep them.");
}

}  // namespace diptych

#include "core/io/volumes/itk_reader.h"

#include <itkMetaDataObject.h>

#include "core/data/length_unit.h"
#include "core/io/notes.h"

namespace diptych::detail {

std::mutex& itkMutex() {
  static std::mutex mutex;
  return mutex;
}

void ItkReader::readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const {
  const RawLayout layout = denseLayout(description(), 0, false);
  const Bytes other = layout.isNative() ? nullptr : allocateScratch(layout.end, options().memoryBytes);
  try {
    const std::scoped_lock lock(itkMutex());
    selectAll(*io_);
    io_->Read(other ? other.get() : values);
  } catch (const itk::ExceptionObject& failure) {
    // MetaIO's reason is whatever errno happens to hold.
    const std::string cause = causeOf(failure);
    throw cutShortError(path(), cause.starts_with("Reason:") ? "" : cause);
  }
  if (other) readRaw(other.get(), path(), layout, region, values);
}

Description ItkReader::readItkHeader(const std::filesystem::path& file) const {
  try {
    const std::scoped_lock lock(itkMutex());
    io_->SetFileName(file.string());
    io_->ReadImageInformation();
  } catch (const itk::ExceptionObject& failure) {
    const std::string cause = causeOf(failure);
    throw fileError(path(), "has a header that is cut short, or that ITK cannot read" +
                                (cause.starts_with("Reason:") ? "" : " (" + cause + ")") + ".");
  }
  Description data = describeFromItk(*io_);
  checkDescription(data, path());
  classifyByGrid(data);
  return data;
}

void ItkReader::takeComponentsAsFrames(Description& data) {
  componentsAreFrames_ = true;
  data.frames = std::exchange(data.channels, 1);
  data.hasAlpha = false;
}

RawLayout ItkReader::denseLayout(const Description& data, std::int64_t offset, bool bigEndian) const {
  StoredType type = StoredType::of(data.encoding.type);
  type.bytes = static_cast<int>(io_->GetComponentSize());
  type.bigEndian = bigEndian;
  if (componentsAreFrames_) return {data, type, offset, {frameAxis, xAxis, yAxis, zAxis}};
  return {data, type, offset, {channelAxis, xAxis, yAxis, zAxis, wavelengthAxis, frameAxis}};
}

std::string ItkReader::item(const std::string& key) const {
  std::string value;
  itk::ExposeMetaData(io_->GetMetaDataDictionary(), key, value);
  return value;
}

std::string ItkReader::notes() const {
  std::string text;
  for (int piece = 0; !item(notesKey(piece)).empty(); ++piece) text += item(notesKey(piece)).substr(1);
  return text;
}

void measureIn(const std::string& unit, Header& header, const std::filesystem::path& path) {
  Description& data = header.description;
  const std::optional<double> millimetres = millimetresPerUnit(unit);
  if (!millimetres) header.warnings.add({path, "measures in '" + unit + "', which is taken as mm."});
  if (millimetres.value_or(1) < 1) data.metadata[lengthUnitKey] = unit;
  data.grid.indexToWorld = Affine::scaling(Vec3{1, 1, 1} * millimetres.value_or(1)) * data.grid.indexToWorld;
  classifyByGrid(data);
}

}  // namespace diptych::detail

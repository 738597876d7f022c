#include <itkMRCHeaderObject.h>
#include <itkMRCImageIO.h>

#include "core/data/length_unit.h"
#include "core/io/notes.h"
#include "core/io/volumes/itk_reader.h"
#include "core/io/volumes/itk_writer.h"
#include "core/io/volumes/more_formats.h"

namespace diptych::detail {
namespace {

using Fields = itk::MRCHeaderObject::Header;

constexpr int rgbMode = 16;
constexpr int headerBytes = 1024, spaceGroupAt = 88, deviationAt = 216, versionAt = 108, imodStampAt = 152,
              markAt = 208, stampAt = 212;
constexpr std::int32_t version2014 = 20140, imodStamp = 1146047817;

/// ITK takes every file for x, y and z in that order, with the origin of the electron microscopists.
Affine placeOf(const Fields& fields, const std::filesystem::path& path) {
  const std::array order{fields.mapc - 1, fields.mapr - 1, fields.maps - 1};
  if (!std::ranges::is_permutation(order, std::array{0, 1, 2})) throw badPlaceError(path);
  const Vec3 cell{fields.xlen / fields.mx, fields.ylen / fields.my, fields.zlen / fields.mz};
  const double inPlane = std::isnormal(cell.x) ? cell.x : 1;
  const auto angle = [](float degrees) { return (degrees == 0 ? 90 : degrees) * radiansPerDegree; };
  const auto cosine = [&](float degrees) { return degrees == 90 || degrees == 0 ? 0 : std::cos(angle(degrees)); };
  // A crystal's cell, with a along x and b in the plane of x and y.
  const double lean =
      (cosine(fields.alpha) - cosine(fields.beta) * cosine(fields.gamma)) / std::sin(angle(fields.gamma));
  const std::array<Vec3, 3> edges{
      {{1, 0, 0},
       {cosine(fields.gamma), std::sin(angle(fields.gamma)), 0},
       {cosine(fields.beta), lean, std::sqrt(1 - std::pow(cosine(fields.beta), 2) - lean * lean)}}};
  Affine place{.origin = {fields.xorg, fields.yorg, fields.zorg}};
  for (int i = 0; i < 3; ++i)
    place.axes[i] = edges[order[i]] * (std::isnormal(cell[order[i]]) ? cell[order[i]] : inPlane);
  if (place.origin == Vec3{}) place.origin = place({1.0 * fields.nxstart, 1.0 * fields.nystart, 1.0 * fields.nzstart});
  return place;
}

/// Bytes are signed since MRC2014, unless IMOD says otherwise.
bool hasSignedBytes(const File& file, const Fields& fields) {
  std::int32_t version = 0;
  std::array<std::int32_t, 2> imod{};
  file.read(versionAt, &version, sizeof version);
  file.read(imodStampAt, imod.data(), sizeof imod);
  if (imod[0] == imodStamp) return (imod[1] & 1) != 0;
  return fields.amin < 0 || (version >= version2014 && version < 30000 && fields.amax < 128);
}

/// ITK's class for the header is used alone, since its reader refuses half floats.
class MrcReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    readRaw(*file_, *layout_, region, values);
  }

 private:
  StoredType typeOf(const Fields& fields) const {
    const std::map<int, StoredType> modes{{0, {hasSignedBytes(*file_, fields) ? 'i' : 'u', 1}},
                                          {1, {'i', 2}},
                                          {2, {'f', 4}},
                                          {6, {'u', 2}},
                                          {12, {'f', 2}},
                                          {rgbMode, {'u', 1}}};
    if (!modes.contains(fields.mode))
      throw fileError(path(), "has values of MRC mode " + std::to_string(fields.mode) + ".",
                      {"Save it as plain real numbers."});
    return modes.at(fields.mode);
  }

  Header readHeader() override {
    Fields stored{};
    file_.emplace(path()).read(0, &stored, headerBytes);
    const auto object = itk::MRCHeaderObject::New();
    const Fields& fields = object->GetHeader();
    const bool hasAxes = std::ranges::all_of(std::array{stored.mapc, stored.mapr, stored.maps}, [](std::uint32_t axis) {
      return axis % (1U << 24) < 4 && axis >> 24 < 4 && axis != 0;
    });
    if (!hasAxes || !object->SetHeader(&stored)) throw fileError(path(), "is not an MRC file, despite its name.");
    StoredType type = typeOf(fields);
    type.bigEndian = object->IsOriginalHeaderBigEndian();
    Header header{.description = {.grid = {.size = {fields.nx, fields.ny, fields.nz}},
                                  .channels = fields.mode == rgbMode ? 3 : 1,
                                  .encoding = {.type = *type.valueType()}},
                  .access = Access::random};
    Description& data = header.description;
    constexpr int stackOfVolumes = 401;
    if (fields.ispg >= stackOfVolumes && fields.mz > 0 && fields.nz % fields.mz == 0) {
      data.frames = fields.nz / fields.mz;
      data.grid.size[2] = fields.mz;
    }
    data.grid.indexToWorld = placeOf(fields, path());
    // Programs that know no spacing write 0 or 1.
    if (data.grid.spacing() != Vec3{1, 1, 1}) measureIn("\u00C5", header, path());
    classifyByGrid(data);
    checkDescription(data, path());
    layout_.emplace(data, type, std::int64_t{headerBytes} + std::max(fields.next, 0),
                    std::vector<int>{channelAxis, xAxis, yAxis, zAxis, frameAxis});
    file_->requireSize(layout_->end);
    header.block = rawBlock(data);
    return header;
  }

  std::optional<File> file_;
  std::optional<RawLayout> layout_;
};

class MrcWriter final : public WholeImageWriter {
  WritePlan plan() override {
    if (description().channels > 1) throw unsuitable("can hold one channel only. Pick one, or use .ome.tif or .nrrd.");
    WritePlan plan = planBareVolume(description(), path());
    // Programs disagree on whether bytes are signed.
    ValueType& type = plan.encoding.type;
    if (bytesOf(type) == 1) type = ValueType::int16;
    if (bytesOf(type) > 2 && type != ValueType::float32) {
      plan.losses.push_back("holds " + toText(type) + " values as float32, with seven digits. Use .nrrd to keep them.");
      type = ValueType::float32;
    }
    return plan;
  }

  void encode(std::byte* values, std::stop_token /*stop*/) override {
    Description data = description();
    Affine& place = data.grid.indexToWorld;
    if (place != Affine{}) place = Affine::scaling(Vec3{1, 1, 1} * (1 / *millimetresPerUnit("angstrom"))) * place;
    writeWithItk(*itk::MRCImageIO::New(), path(), data, values);
    // ITK leaves out what makes a file MRC2014.
    File file(path(), File::Mode::update);
    const std::int32_t spaceGroup = data.dimensions() == 3 ? 1 : 0;
    const float unknown = -1;
    file.write(deviationAt, &unknown, sizeof unknown);
    file.write(spaceGroupAt, &spaceGroup, sizeof spaceGroup);
    file.write(versionAt, &version2014, sizeof version2014);
    file.write(markAt, "MAP ", 4);
    file.write(stampAt, "DD\0", 4);
    file.close();
    requireReadable(*newMrcReader(), path());
  }
};

}  // namespace

ReaderHandle newMrcReader() { return makeImageIO<MrcReader>(); }
WriterHandle newMrcWriter() { return makeImageIO<MrcWriter>(); }

}  // namespace diptych::detail

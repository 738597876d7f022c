#include "tests/io/support/volumes.h"

#include <itkGDCMImageIO.h>
#include <itkGiplImageIO.h>
#include <itkJPEG2000ImageIO.h>
#include <itkMGHImageIO.h>
#include <itkMINCImageIO.h>
#include <itkMRCImageIO.h>
#include <itkMetaImageIO.h>
#include <itkNiftiImageIO.h>
#include <itkNrrdImageIO.h>
#include <itkTIFFImageIO.h>
#include <itkVTKImageIO.h>

#include <map>

namespace diptych::test {
namespace {

itk::ImageIOBase::Pointer ioFor(const std::filesystem::path& path) {
  const std::string extension = path.extension();
  itk::ImageIOBase::Pointer io = itk::GDCMImageIO::New();
  if (extension == ".nii" || extension == ".gz" || extension == ".hdr") io = itk::NiftiImageIO::New();
  if (extension == ".nrrd" || extension == ".nhdr") io = itk::NrrdImageIO::New();
  if (extension == ".mha" || extension == ".mhd") io = itk::MetaImageIO::New();
  if (extension == ".tif") io = itk::TIFFImageIO::New();
  if (extension == ".mgz" || extension == ".mgh") io = itk::MGHImageIO::New();
  if (extension == ".mnc") io = itk::MINCImageIO::New();
  if (extension == ".vtk") io = itk::VTKImageIO::New();
  if (extension == ".mrc") io = itk::MRCImageIO::New();
  if (extension == ".gipl") io = itk::GiplImageIO::New();
  if (extension == ".jp2") io = itk::JPEG2000ImageIO::New();
  io->SetFileName(path.string());
  return io;
}

void selectEverything(itk::ImageIOBase& io) {
  itk::ImageIORegion all(io.GetNumberOfDimensions());
  for (unsigned axis = 0; axis < io.GetNumberOfDimensions(); ++axis) all.SetSize(axis, io.GetDimensions(axis));
  io.SetIORegion(all);
}

}  // namespace

Volume readVolume(const std::filesystem::path& path) {
  const itk::ImageIOBase::Pointer io = ioFor(path);
  io->ReadImageInformation();
  Volume volume{.components = static_cast<int>(io->GetNumberOfComponents()),
                .type = itk::ImageIOBase::GetComponentTypeAsString(io->GetComponentType())};
  const unsigned spatial = std::min(io->GetNumberOfDimensions(), 3U);
  for (unsigned i = 0; i < io->GetNumberOfDimensions(); ++i) volume.size.push_back(io->GetDimensions(i));
  for (unsigned i = 0; i < spatial; ++i) {
    volume.indexToWorld.origin[i] = io->GetOrigin(i);
    for (unsigned j = 0; j < spatial; ++j) volume.indexToWorld.axes[i][j] = io->GetDirection(i)[j] * io->GetSpacing(i);
  }
  const std::map<std::string, ValueType> types{
      {"unsigned_char", ValueType::uint8}, {"unsigned_short", ValueType::uint16},
      {"short", ValueType::int16},         {"unsigned_int", ValueType::uint32},
      {"int", ValueType::int32},           {"float", ValueType::float32},
      {"double", ValueType::float64}};
  selectEverything(*io);
  withType(types.at(volume.type), [&]<class T>(T) {
    std::vector<T> stored(io->GetImageSizeInComponents());
    io->Read(stored.data());
    volume.values.assign(stored.begin(), stored.end());
  });
  return volume;
}

void writeVolume(const std::filesystem::path& path, const Volume& volume, bool compressed) {
  const itk::ImageIOBase::Pointer io = ioFor(path);
  const unsigned count = volume.size.size();
  io->SetNumberOfDimensions(count);
  for (unsigned i = 0; i < count; ++i) {
    const double spacing = i < 3 ? length(volume.indexToWorld.axes[i]) : 1;
    std::vector<double> direction(count);
    for (unsigned j = 0; j < count; ++j)
      direction[j] = i < 3 && j < 3 ? volume.indexToWorld.axes[i][j] / spacing : i == j;
    io->SetDimensions(i, volume.size[i]);
    io->SetSpacing(i, spacing);
    io->SetOrigin(i, i < 3 ? volume.indexToWorld.origin[i] : 0);
    io->SetDirection(i, direction);
  }
  io->SetComponentType(itk::ImageIOBase::GetComponentTypeFromString(volume.type));
  io->SetNumberOfComponents(volume.components);
  io->SetPixelType(volume.components > 1 ? itk::IOPixelEnum::VECTOR : itk::IOPixelEnum::SCALAR);
  io->SetUseCompression(compressed);
  selectEverything(*io);
  withType(volume.type == "short"            ? ValueType::int16
           : volume.type == "unsigned_short" ? ValueType::uint16
                                             : ValueType::float32,
           [&]<class T>(T) { io->Write(std::vector<T>(volume.values.begin(), volume.values.end()).data()); });
}

Affine awkwardPlace() {
  return Affine::translation({-12, 30, 7}) * Affine::rotation(2, 25) * Affine::rotation(0, -40) *
         Affine::scaling({0.8, -1.25, 2.5});
}

double largestDifference(const Affine& a, const Affine& b) {
  double largest = length(a.origin - b.origin);
  for (int axis = 0; axis < 3; ++axis) largest = std::max(largest, length(a.axes[axis] - b.axes[axis]));
  return largest;
}

void expectSpacing(const Dataset& dataset, Vec3 millimetres) {
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(dataset.description.grid.spacing()[axis] / millimetres[axis], 1, 1e-6) << dataset.name << axis;
}

Values firstCellOf(const Dataset& dataset, std::int64_t slice, std::int64_t frame) {
  return valuesOf(dataset, Region{}.with(zAxis, slice, slice + 1).with(frameAxis, frame, frame + 1));
}

}  // namespace diptych::test

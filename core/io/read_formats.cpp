#include "core/io/read_formats.h"

#include <algorithm>
#include <ranges>

#include "core/io/arrays/hdf5_arrays.h"
#include "core/io/microscopy/readers.h"
#include "core/io/storage/file.h"
#include "core/io/volumes/dicom_series.h"
#include "core/io/volumes/more_formats.h"
#include "core/io/volumes/nifti_header.h"

namespace diptych::detail {

const std::vector<ReadFormat>& readFormats() {
  static const std::vector<ReadFormat> formats = [] {
    std::vector<ReadFormat> all{
        {{"TIFF and GeoTIFF", {".tif", ".tiff"}}, newGdalReader},
        {{"OME-TIFF", {".ome", ".btf", ".tf8"}}, newTiffPagesReader},
        {{"PNG", {".png"}}, newPngReader, "\x89PNG"},
        {{"JPEG", {".jpg", ".jpeg", ".jfif", ".jpe"}}, newJpegReader, "\xFF\xD8\xFF"},
        {{"JPEG 2000", {".jp2", ".j2k"}}, newJpeg2000Reader},
        {{"NIfTI", {".nii", ".nii.gz"}}, newNiftiReader},
        {{"Analyze and NIfTI pairs", {".img", ".hdr", ".img.gz", ".hdr.gz"}}, newNiftiReader, "", isNiftiPair},
        {{"MGH", {".mgz", ".mgh", ".mgh.gz"}}, newMghReader},
        {{"MINC", {".mnc"}}, newMincReader, "\x89HDF"},
        {{"VTK", {".vtk"}}, newVtkReader},
        {{"MRC", {".mrc", ".mrcs", ".rec", ".map", ".st", ".ali"}}, newMrcReader},
        {{"GIPL", {".gipl", ".gipl.gz"}}, newGiplReader},
        {{"NRRD", {".nrrd", ".nhdr"}}, newNrrdReader, "NRRD000"},
        {{"MetaImage", {".mha", ".mhd"}}, newMetaImageReader},
        {{"DICOM", {".dcm"}}, newDicomReader},
        {{"IPASC, PATATO and other HDF5", {".hdf5", ".h5"}}, newHdf5Reader, "\x89HDF"},
        {{"iThera MSOT", {".msot"}}, newMsotReader},
        {{"MATLAB", {".mat"}}, newHdf5Reader, "", isMatlabHdf5},
        {{"MATLAB", {".mat"}}, newMatlabReader, "MATLAB 5"},
        {{"NumPy array", {".npy"}}, newNpyReader, "\x93NUMPY"},
    };
    std::ranges::copy(rasterFormats(), std::back_inserter(all));
    return all;
  }();
  return formats;
}

ReaderHandle readerFor(const std::filesystem::path& path) {
  const std::string head = File(path).head(256);
  if (head.empty()) throw fileError(path, "is empty.");
  if (isDicom(path)) return newDicomReader();
  if (needsTiffPagesReader(path)) return newTiffPagesReader();
  const auto isMarked = [&](const ReadFormat& read) {
    return !read.signature.empty() && head.starts_with(read.signature);
  };
  const auto named = std::ranges::find_if(readFormats(), [&](const ReadFormat& read) {
    return std::ranges::count(read.format.extensions, extensionOf(path)) > 0 && (!read.claims || read.claims(path));
  });
  // The values of a pair may start with any bytes, and MINC is HDF5 too.
  if (named != readFormats().end() && (isMarked(*named) || named->claims)) return named->newReader();
  for (const ReadFormat& read : readFormats() | std::views::reverse) {
    if (isMarked(read)) return read.newReader();
  }
  if (named != readFormats().end()) return named->newReader();
  return newGdalReader();  // Elevation models go by many extensions, and GDAL knows them by their content.
}

}  // namespace diptych::detail

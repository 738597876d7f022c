#include "core/io/read_formats.h"

#include <algorithm>

#include "core/io/storage/file.h"
#include "core/io/volumes/dicom_series.h"

namespace diptych::detail {

const std::vector<ReadFormat>& readFormats() {
  static const std::vector<ReadFormat> formats = [] {
    std::vector<ReadFormat> all{
        {{"TIFF and GeoTIFF", {".tif", ".tiff"}}, newGdalReader},
        {{"PNG", {".png"}}, newPngReader, "\x89PNG"},
        {{"JPEG", {".jpg", ".jpeg"}}, newJpegReader, "\xFF\xD8\xFF"},
        {{"NIfTI", {".nii", ".nii.gz"}}, newNiftiReader},
        {{"NRRD", {".nrrd", ".nhdr"}}, newNrrdReader, "NRRD000"},
        {{"MetaImage", {".mha", ".mhd"}}, newMetaImageReader},
        {{"DICOM", {".dcm"}}, newDicomReader},
        {{"IPASC and PATATO", {".hdf5", ".h5"}}, newHdf5Reader, "\x89HDF"},
        {{"iThera MSOT", {".msot"}}, newMsotReader},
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
  for (const ReadFormat& read : readFormats()) {
    if (!read.signature.empty() && head.starts_with(read.signature)) return read.newReader();
  }
  for (const ReadFormat& read : readFormats()) {
    if (std::ranges::count(read.format.extensions, extensionOf(path)) > 0 && (!read.claims || read.claims(path)))
      return read.newReader();
  }
  return newGdalReader();  // Elevation models go by many extensions, and GDAL knows them by their content.
}

}  // namespace diptych::detail

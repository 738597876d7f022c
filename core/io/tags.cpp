#include "core/io/tags.h"

#include <cpl_string.h>

#include "core/data/text.h"
#include "core/io/dicom/attributes.h"
#include "core/io/dicom/study.h"
#include "core/io/storage/file.h"
#include "core/io/storage/gzip.h"
#include "core/io/storage/text_file.h"
#include "core/io/terrain/gdal.h"
#include "core/io/volumes/nifti_fields.h"
#include "core/io/volumes/nifti_header.h"

namespace diptych::detail {
namespace {

std::vector<Tag> niftiTags(const std::string& bytes, const std::filesystem::path& file) {
  using namespace nifti;
  const Fields fields = fieldsOf(bytes, file);
  std::vector<Tag> tags;
  const auto add = [&](const char* name, const nifti::Field& field, int count = 1) {
    std::vector<std::string> numbers(count);
    for (int i = 0; i < count; ++i) numbers[i] = toText(fields.get(field, i), 7);
    tags.push_back({name, join(numbers, " ")});
  };
  const std::string text = bytes.substr(fields.offsetOf(descrip), descripBytes);
  tags.push_back({"descrip", text.substr(0, text.find('\0'))});
  add("dim", dim, 8);
  add("pixdim", pixdim, 8);
  add("datatype", datatype);
  add("scl_slope", sclSlope);
  add("scl_inter", sclInter);
  add("xyzt_units", xyztUnits);
  add("toffset", toffset);
  add("intent_code", intentCode);
  add("qform_code", qformCode);
  add("quatern, qoffset", quatern, 6);
  add("sform_code", sformCode);
  add("srow", srow, 12);
  return tags;
}

/// Lines of "name: value", "name:=value" or "name = value", up to the values.
std::vector<Tag> headerLines(const std::filesystem::path& file) {
  constexpr std::int64_t longest = 1 << 20;
  const std::string head = File(file).head(longest);
  std::vector<Tag> tags;
  for (const std::string_view line : linesOf(head)) {
    if (line.empty() && !tags.empty()) break;
    const std::size_t end = line.find_first_of(":="), start = line.find_first_not_of(":=", end);
    if (line.starts_with('#') || start == std::string::npos) continue;
    tags.push_back({trimmed(line.substr(0, end)), trimmed(line.substr(start))});
    if (tags.back().name == "ElementDataFile") break;
  }
  return tags;
}

std::vector<Tag> gdalTags(const std::filesystem::path& file) {
  const GdalDataset dataset = openWithGdal(file);
  std::vector<Tag> tags;
  if (!dataset) return tags;
  for (const char* domain : {"", "EXIF", "IMAGE_STRUCTURE"}) {
    const CPLStringList items(GDALGetMetadata(dataset.get(), domain));
    for (const std::string_view item : items) {
      const std::size_t equals = item.find('=');
      if (equals != std::string::npos)
        tags.push_back({std::string(item.substr(0, equals)), std::string(item.substr(equals + 1))});
    }
  }
  return tags;
}

}  // namespace

std::vector<Tag> tagsOf(const std::filesystem::path& file) {
  const std::string extension = extensionOf(file);
  if (extension == ".nii") return niftiTags(File(file).head(NiftiHeader::longest), file);
  if (extension == ".nii.gz") return niftiTags(gunzipHead(file, NiftiHeader::longest), file);
  if (extension == ".nrrd" || extension == ".nhdr" || extension == ".mha" || extension == ".mhd")
    return headerLines(file);
  return dicom::suggestsDicom(file) ? dicom::attributesOf(file) : gdalTags(file);
}

}  // namespace diptych::detail

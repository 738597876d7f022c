#include "core/io/volumes/dicom_elements.h"

#include "core/io/dicom/pixels.h"

namespace diptych {

bool hasWholeImage(const std::filesystem::path& path) {
  const detail::dicom::FileBody body(path);
  return findPixels(body, body.parse()).has_value();
}

}  // namespace diptych

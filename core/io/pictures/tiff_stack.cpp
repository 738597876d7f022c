#include "core/io/pictures/tiff_stack.h"

#include "core/io/microscopy/imagej.h"
#include "core/io/microscopy/readers.h"

namespace diptych {

bool TiffStack::isOne(const GdalRaster& first) {
  return first.description().grid.space == Space::pixels &&
         (first.pages().size() > 1 || detail::isImageJ({.description = first.tag("TIFFTAG_IMAGEDESCRIPTION")}));
}

TiffStack::TiffStack(const GdalRaster& /*first*/, const std::filesystem::path& path, bool asIndices)
    : stack_(datasetOver(detail::newTiffPagesReader(), path,
                         {.kind = asIndices ? std::optional(Kind::labels) : std::nullopt})) {}

void TiffStack::read(std::byte* values, const std::stop_token& stop) const {
  stack_.source->read(description().whole(), values, stop);
}

std::string tiffStackText(const Description& description) {
  return detail::imageJText(description, description.wavelengths);
}

}  // namespace diptych

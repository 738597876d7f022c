#pragma once

#include "core/io/microscopy/page_stack.h"

namespace diptych::detail {

bool isImageJ(const TiffTags& tags);
PageStack imageJStack(const TiffTags& tags, const std::vector<TiffPage>& pages, const std::filesystem::path& path);

/// The text that describes a stack with so many pages to a slice, with lines of our own for what ImageJ has no key for.
std::string imageJText(const Description& description, std::int64_t channelPages);
/// The millimetres in the unit of that text, to which the resolution refers too.
double imageJUnitMillimetres(const Description& description);

}  // namespace diptych::detail

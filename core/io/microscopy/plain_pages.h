#pragma once

#include "core/io/microscopy/page_stack.h"

namespace diptych::detail {

/// The pages that are images of their own, with those that are stored alike together.
std::vector<std::vector<TiffPage>> groupPages(const std::vector<TiffPage>& pages);

/// Pages that neither ImageJ nor OME describes.
PageStack plainStack(const TiffTags& tags, const std::vector<TiffPage>& pages, PageMeaning meaning,
                     const std::filesystem::path& path);
/// How many planes a file with one page says that it holds.
std::int64_t planesPromised(const TiffTags& tags, const PageForm& form);

}  // namespace diptych::detail

#pragma once

#include <pugixml.hpp>

#include "core/io/microscopy/page_stack.h"

namespace diptych::detail {

/// Adds the spacing, the times and the names of an Image element to a stack that has its planes.
void readOmeFields(pugi::xml_node image, PageStack& stack);

/// OME-XML for one file whose pages are channels, then slices, then frames, with so many channels in a page.
std::string omeText(const Description& description, int samples);

}  // namespace diptych::detail

#pragma once

#include <pugixml.hpp>

#include "core/io/microscopy/page_stack.h"
#include "core/io/open.h"

namespace diptych::detail {

bool isOme(const TiffTags& tags);

/// The images that OME-XML describes, in one TIFF or in several beside one another.
class OmeSet {
 public:
  /// From any file of the set, and the XML in it.
  OmeSet(const std::filesystem::path& path, const std::string& xml);
  /// From the XML alone, in a ".companion.ome".
  explicit OmeSet(const std::filesystem::path& path);

  std::vector<SeriesChoice> images() const;
  PageStack stack(std::size_t image) const;

 private:
  void parse(const std::string& xml);
  std::filesystem::path fileOf(pugi::xml_node tiffData) const;
  std::vector<PageStack::Plane> findPlanes(pugi::xml_node pixels, const PlaneOrder& order, int samples,
                                           PageStack& stack) const;

  std::filesystem::path path_;  ///< Of the file that holds the XML.
  pugi::xml_document document_;
  std::vector<pugi::xml_node> images_;
  bool namesOneFile_ = false;
};

}  // namespace diptych::detail

#include "core/io/side_cars.h"

#include <algorithm>
#include <array>

#include "core/data/text.h"
#include "core/io/storage/file.h"

namespace diptych::detail {

bool isSideCar(const std::filesystem::path& path) {
  constexpr std::array endings{".aux.xml", ".aux", ".hdr", ".hdr.gz", ".ige", ".jgw", ".mgrd", ".msk",          ".ovr",
                               ".pgw",     ".prj", ".rrd", ".sgrd",   ".stx", ".tfw", ".wld",  ".companion.ome"};
  const std::string name = lowercase(path.filename());
  if (std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); })) return true;
  const std::string stem = path.parent_path() / stemOf(path);
  std::error_code ignored;
  return (name.ends_with(".raw") || name.ends_with(".zraw") || name.ends_with(".raw.gz")) &&
         (stem.ends_with(".nhdr") || std::filesystem::exists(stem + ".mhd", ignored) ||
          std::filesystem::exists(stem + ".nhdr", ignored));
}

}  // namespace diptych::detail

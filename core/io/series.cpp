#include "core/io/series.h"

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {

std::size_t chooseSeries(const std::vector<SeriesChoice>& all, const std::string& choice,
                         const std::filesystem::path& path) {
  if (all.size() == 1 && choice.empty()) return 0;
  std::vector<std::string> offers;
  for (const SeriesChoice& series : all) {
    const std::string number = std::to_string(offers.size() + 1);
    if (!choice.empty() && (choice == number || choice == series.id)) return offers.size();
    offers.push_back(number + ": " + series.title);
  }
  throw Error(
      {path,
       "holds " + std::to_string(all.size()) + " series" + (choice.empty() ? "." : ", and none is '" + choice + "'."),
       {"Choose one with --series N:\n" + join(offers, "; ")}},
      ErrorCode::usage);
}

}  // namespace diptych::detail

#include "core/steps/choice_titles.h"

#include <cctype>
#include <map>

#include "core/data/text.h"

namespace diptych::detail {

std::string titleOfChoice(const std::string& choice) {
  static const std::map<std::string, std::string> titles{{"center", "Centre"},
                                                         {"das", "Delay and sum"},
                                                         {"dmas", "Delay, multiply and sum"},
                                                         {"fill-holes", "Fill holes"},
                                                         {"gray", "Grey"},
                                                         {"least-squares", "Least squares"},
                                                         {"max", "Maximum"},
                                                         {"min", "Minimum"},
                                                         {"rgb", "RGB"},
                                                         {"sdmas", "Signed delay, multiply and sum"},
                                                         {"zevenbergen-thorne", "Zevenbergen–Thorne"}};
  if (const auto found = titles.find(choice); found != titles.end()) return found->second;
  const bool namesAxes = choice.find_first_not_of("xyz,") == std::string::npos;
  if (namesAxes) return join(split(choice, ","), ", ");
  return static_cast<char>(std::toupper(static_cast<unsigned char>(choice.front()))) + choice.substr(1);
}

}  // namespace diptych::detail

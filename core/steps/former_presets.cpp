#include "core/steps/former_presets.h"

#include <map>

#include "core/steps/presets.h"
#include "core/steps/words.h"

namespace diptych::detail {

Recipe formerPreset(const std::string& name) {
  const std::string patches =
      "object-crop size=128 foreground=0.33 rotate x=-30..30 y=-30..30 z=-30..30 p=0.2 scale factor=0.7..1.4 p=0.2 "
      "noise sigma=0..0.1 p=0.1 blur sigma=0.5..1 unit=cells p=0.2 brightness factor=0.75..1.25 p=0.15 "
      "contrast factor=0.75..1.25 p=0.15 low-resolution factor=0.5..1 p=0.25 gamma value=0.7..1.5 invert=true p=0.1 "
      "gamma value=0.7..1.5 p=0.3 flip axes=x p=0.5 flip axes=y p=0.5 flip axes=z p=0.5";
  const std::map<std::string, std::string> words{
      {"imagenet",
       "channels to=rgb resized-crop size=224,224 flip axes=x p=0.5 "
       "normalize mean=123.675,116.28,103.53 std=58.395,57.12,57.375"},
      {"nnunet", "normalize " + patches},
      {"nnunet-ct", "resample spacing=1.5 clip low=-1000 high=1000 normalize mean=0 std=400 " + patches}};
  return words.contains(name) ? recipeOf(words.at(name)) : findPreset(name).recipe;
}

}  // namespace diptych::detail

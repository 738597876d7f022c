#include "core/steps/presets.h"

#include <algorithm>

#include "core/data/text.h"
#include "core/io/photoacoustic/time_axis.h"
#include "core/steps/photoacoustic/detector_array.h"
#include "core/steps/words.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// After nnU-Net v2. The crop moves the frame only, so a turned patch is filled with real data.
constexpr const char* nnunetAugmentation =
    "object-crop size=128 foreground=0.33 around=cell fill=0 "
    "rotate x=-30..30 y=-30..30 z=-30..30 thick=plane p=0.2 scale factor=0.7..1.4 of-view=true thick=plane p=0.2 "
    "noise sigma=0..0.1 p=0.1 blur sigma=0.5..1 unit=cells each-axis=true draw=channel p-channel=0.5 p=0.2 "
    "brightness factor=0.75..1.25 draw=channel p=0.15 contrast factor=0.75..1.25 keep=range draw=channel p=0.15 "
    "low-resolution factor=0.5..1 thick=plane draw=channel p-channel=0.5 p=0.25 "
    "gamma value=0.7..1.5 invert=true keep=statistics balanced=true draw=channel p=0.1 "
    "gamma value=0.7..1.5 keep=statistics balanced=true draw=channel p=0.3 "
    "flip axes=x p=0.5 flip axes=y p=0.5 flip axes=z p=0.5";

constexpr const char* countObjects =
    "channels pick=0 median threshold morphology operation=fill-holes split components min-size=20";

std::vector<Preset> makePresets() {
  return {
      {"relief", "A shaded map in colour", Kind::elevation, recipeOf("color-relief shade=0.75")},
      {"imagenet", "The usual augmentation for training on photographs", Kind::picture,
       recipeOf("channels to=rgb resized-crop size=224,224 filter=triangle flip axes=x p=0.5 "
                "normalize mean=123.675,116.28,103.53 std=58.395,57.12,57.375 white=255")},
      {"nnunet", "Augmented patches of a volume with labels, after nnU-Net", Kind::volume,
       recipeOf(std::string("normalize ") + nnunetAugmentation)},
      {"nnunet-ct", "The same for CT, on a common spacing and with fixed constants", Kind::volume,
       recipeOf(std::string("resample spacing=1.5 clip low=-1000 high=1000 normalize mean=0 std=400 ") +
                nnunetAugmentation)},
      {"count-objects", "Finds and numbers the bright objects of the first channel, such as nuclei", Kind::volume,
       recipeOf(countObjects)},
      {"patato", "PATATO's default reconstruction", Kind::signals,
       recipeOf("patato-preprocess backproject speed=file lookup=floor pixels=333,333,1 fov=24.975,24.975,0 "
                "center=0,0,0 plane=array")},
  };
}

/// A line array sees the edges of absorbers as oscillations in depth; one that surrounds them can fill them in.
Recipe reconstructionFor(const Acquisition& acquisition) {
  const std::string speed = acquisition.speedMetresPerSecond ? "" : " speed=auto";
  const std::string energy = acquisition.pulseEnergies.empty() ? "" : "correct-energy ";
  if (lineOf(acquisition))
    return recipeOf(energy + "bandpass backproject f-number=0.7 apodization=hann" + speed + " envelope");
  if (!acquisition.impulseResponse.empty()) return recipeOf("patato-preprocess backproject" + speed);
  return recipeOf(energy + "remove-mean ubp-filter backproject" + speed);
}

}  // namespace

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all = makePresets();
  return all;
}

const Preset& findPreset(const std::string& name) {
  const auto found = std::ranges::find(presets(), name, &Preset::name);
  if (found != presets().end()) return *found;
  std::vector<std::string> names(presets().size());
  std::ranges::transform(presets(), names.begin(), &Preset::name);
  throw usageError("unknown preset '" + name + "'; use one of " + join(names, ", ") + "." + suggestion(name, names));
}

Recipe startingRecipe(const Description& input) {
  if (input.kind == Kind::elevation && input.channels == 1 && input.holdsHeights()) return recipeOf("hillshade");
  if (input.kind == Kind::signals && input.acquisition) return reconstructionFor(*input.acquisition);
  if (detail::isRasterScan(input)) return recipeOf("remove-mean envelope project");
  // A sample opens with steps that show it off; the user's own pictures and volumes open as they are.
  if (!input.metadata.contains("synthetic")) return {};
  if (input.metadata.contains("nuclei")) return recipeOf(countObjects);
  if (input.kind == Kind::picture) return recipeOf("water amplitude=6,6 wavelength=160,160 hue angle=40");
  return input.kind == Kind::volume ? recipeOf("rotate z=-25..25 elastic sigma=16 strength=3") : Recipe{};
}

}  // namespace diptych

#include "core/steps/terrain/carried_contours.h"

#include <algorithm>

#include "core/steps/layers/names.h"

namespace diptych::detail {
namespace {

/// The step's record has what it measured or drew filled in, so that it does the same to other values.
std::shared_ptr<const Contours> moved(const Contours& contours, const StepContext& step, const Branch& before,
                                      const LayerTable& layers, const Random& random, std::int64_t coarseness) {
  Sampling sampling{.border = step.chain.sampling().border};
  sampling.fill = NAN;
  Branch heights{Chain(contours.heights, nullptr, sampling, nullptr, {}), before.placing};
  const bool isRewritten = step.record().size() != 1 || step.record().front().op != step.arguments.step().op;
  for (const Step& recorded : step.record()) {
    const StepType& type = findStepType(recorded.op);
    // Cells that a step has counted itself are coarse already.
    const Arguments arguments(type, recorded, heights.chain.description(), random, isRewritten ? 1 : coarseness);
    StepOutcome ignored;
    StepContext context(heights, layers, arguments, random, ignored);
    context.beginStage(std::to_string(arguments.key().value()));
    type.build(context);
  }
  return contoursOf(heights.chain, contours.levels);
}

}  // namespace

void setContours(Chain& chain, std::shared_ptr<const Contours> contours) {
  PassPtr image = chain.image();
  if (image->encoding.isScaled()) image = plainFloats(image);
  Pass same = *image;
  same.description.encoding = chain.description().encoding;
  same.description.contours = std::move(contours);
  chain.continueFrom(std::make_shared<Pass>(std::move(same)));
}

std::shared_ptr<const Contours> contoursOf(const Chain& chain, const ContourLevels& levels) {
  Pass heights = *chain.image();
  heights.description.encoding = heights.encoding;
  heights.description.contours = nullptr;
  return std::make_shared<Contours>(levels, std::make_shared<Pass>(std::move(heights)), chain.description().unit);
}

void carryContours(const StepType& type, StepContext& step, const Branch& before, const LayerTable& layers,
                   const Random& random, std::int64_t coarseness) {
  const std::shared_ptr<const Contours> own = step.chain.description().contours;
  std::shared_ptr<const Contours> contours = step.input.contours;
  const auto fits = [&](const Contours& lines) {
    return coincide(lines.heights->description.grid, step.chain.description().grid);
  };
  if (own && own != contours && fits(*own)) return;
  if (type.family == "geometry") {
    if (contours) contours = moved(*contours, step, before, layers, random, coarseness);
  } else if (!contours && std::ranges::any_of(layers.entries(), [](const LayerTable::Entry& entry) {
               return entry.branch.chain.description().contours != nullptr;
             })) {
    for (const std::string& name : layersUsedBy(step.arguments.step())) {
      if (!contours && !name.empty()) contours = layers.find(name, before).chain.description().contours;
    }
  }
  if (contours && !fits(*contours)) {
    step.warn("contours on another grid cannot follow it, and are left out; put contours after it.");
    contours = nullptr;
  }
  if (contours != own) setContours(step.chain, contours);
}

}  // namespace diptych::detail

#include <algorithm>

#include "core/steps/geometry/geometry.h"

namespace diptych {
namespace {

/// As torchvision's RandomResizedCrop draws it: ten tries, and then the largest centred box of an allowed shape.
CellBox drawBox(Vec3 whole, Interval area, Interval ratio, Random random) {
  for (int attempt = 0; attempt < 10; ++attempt) {
    const double cells = whole.x * whole.y * random.uniform(area.low, area.high);
    const double shape = std::exp(random.uniform(std::log(ratio.low), std::log(ratio.high)));
    const Vec3 size{std::round(std::sqrt(cells * shape)), std::round(std::sqrt(cells / shape)), 1};
    if (size.x < 1 || size.y < 1 || size.x > whole.x || size.y > whole.y) continue;
    return {{1. * random.whole(0, whole.x - size.x), 1. * random.whole(0, whole.y - size.y), 0}, size};
  }
  const Vec3 size{std::clamp(std::round(whole.y * ratio.high), 1., whole.x),
                  std::clamp(std::round(whole.x / ratio.low), 1., whole.y), 1};
  return {{std::floor((whole.x - size.x) / 2), std::floor((whole.y - size.y) / 2), 0}, size};
}

void build(StepContext& step) {
  const Arguments& given = step.arguments;
  const Vec3 size = given.perAxis("size", 2, 1);
  const CellBox box = drawBox(sizeOf(step.input.grid), given.range("area"), given.range("ratio"), step.random());
  addCrop(step, box);
  addResize(step, size);
  Step resize{"resize", {{"size", toText(size, 2)}}};
  if (given.isGiven("filter")) resize.values["filter"] = given.text("filter");
  step.recordAs({cropStepFor(box, 2), resize});
}

}  // namespace

StepType resizedCropStep() {
  return {.name = "resized-crop",
          .title = "Random resized crop",
          .family = "geometry",
          .help = "A random part of a picture, resized to one size",
          .kinds = movableKinds(),
          .parameters = {sizeParameter("The size of the result; one number is a square"),
                         {.name = "area",
                          .help = "The part's share of the picture",
                          .initial = "0.08..1",
                          .slider = {0.01, 1},
                          .limits = {1e-6, 1}},
                         {.name = "ratio",
                          .help = "Its width over its height, drawn evenly on a logarithmic scale",
                          .initial = "0.75..1.33",
                          .slider = {0.25, 4},
                          .limits = {1e-3, 1e3},
                          .logarithmic = true},
                         filterParameter()},
          .telling = always({{"size", "224,224"}}),
          .objection = [](const Description& input) -> std::string {
            return input.dimensions() == 2 ? "" : "it takes 2D data; for a volume use crop and resize.";
          },
          .build = build};
}

}  // namespace diptych

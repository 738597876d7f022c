#include "core/view/thumbnail.h"

#include <algorithm>
#include <cmath>

#include "core/data/colour_map.h"
#include "core/view/frame.h"

namespace diptych {
namespace {

constexpr double labelOpacity = 0.3, resultOpacity = 0.6;

Camera cameraFor(const Description& data, int width, int height, bool whole) {
  const Camera fitted = fittedCamera(data, mainPlane(data.grid), width, height);
  if (whole || data.grid.space != Space::ground) return fitted;
  // Relief is lost when it is shrunk much.
  constexpr double mostCellsPerPixel = 3;
  const double cellsPerPixel = length(fitted.right) / data.grid.spacing().x;
  return fitted.zoomed(std::max(1.0, cellsPerPixel / mostCellsPerPixel), {width / 2.0, height / 2.0});
}

void draw(const Picture& picture, const Camera& camera, double opacity, Thumbnail& thumbnail) {
  if (picture.width == 0) return;
  const Affine toPicture =
      Affine{{picture.row * (1.0 / picture.width), picture.column * (1.0 / picture.height), camera.normal()},
             picture.corner}
          .inverse();
  for (int y = 0; y < thumbnail.height; ++y) {
    for (int x = 0; x < thumbnail.width; ++x) {
      const Vec3 at = toPicture(camera.toWorld({x + 0.5, y + 0.5}));
      if (!(at.x >= 0 && at.x < picture.width && at.y >= 0 && at.y < picture.height)) continue;
      const std::uint32_t pixel = picture.pixels[static_cast<std::int64_t>(at.y) * picture.width + std::int64_t(at.x)];
      std::uint32_t& target = thumbnail.pixels[static_cast<std::size_t>(y) * thumbnail.width + x];
      if (pixel >> 24 != 0) target = blend(target, pixel, opacity);
    }
  }
}

}  // namespace

Thumbnail makeThumbnail(Engine& engine, const Inputs& inputs, const Recipe& recipe, int width, int height,
                        const Job& job) {
  return detail::thumbnailLike({}, engine, inputs, recipe, width, height, job);
}

Thumbnail detail::thumbnailLike(const FrameRequest& like, Engine& engine, const Inputs& inputs, const Recipe& recipe,
                                int width, int height, const Job& job, bool whole) {
  constexpr std::int64_t mostExactCells = 1 << 24;
  const Grid& grid = inputs.image.description.grid;
  const bool coarseWillDo = grid.size[0] * grid.size[1] > mostExactCells;

  // The input is computed too, because a result that shares its contrast is judged against it.
  const Camera onInput = cameraFor(inputs.image.description, width, height, whole);
  std::shared_ptr<const Frame> frame;
  const auto lookAt = [&](const Description& output) {
    const FrameRequest request{
        .recipe = recipe,
        .slices = {{cameraFor(output, width, height, whole), {false, true}}, {onInput, {true, false}}},
        .frame = like.frame,
        .wavelength = like.wavelength,
        .channel = like.channel,
        .labels = true,
        .looks = like.looks,
        .labelLook = like.labelLook};
    std::stop_source content;
    Job quick = job;
    quick.superseded = content.get_token();
    const auto keep = [&](std::shared_ptr<const Frame> shown) {
      frame = std::move(shown);
      if (frame->complete && coarseWillDo) content.request_stop();
    };
    makeFrames(engine, inputs, request, nullptr, keep, quick);
  };
  const Description expected = outline(inputs, recipe).output;
  lookAt(expected);
  // Where a step puts its result may depend on the values.
  if (const Description found = frame->legends.after.description; found.grid != expected.grid) lookAt(found);

  Thumbnail thumbnail{width, height, std::vector<std::uint32_t>(static_cast<std::size_t>(width) * height)};
  const Panel& panel = frame->slices[0].after;
  draw(*panel.picture, frame->request.slices[0].camera, 1, thumbnail);
  const double opacity = expected.kind == Kind::labels ? resultOpacity : labelOpacity;
  if (panel.labels) draw(*panel.labels, frame->request.slices[0].camera, opacity, thumbnail);
  return thumbnail;
}

}  // namespace diptych
